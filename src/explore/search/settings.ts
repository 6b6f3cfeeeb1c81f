import type { Outline, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { importOf } from "./meanings.ts";

const SETS_UP_LOGGING: RegExp = /\.(setLevel|setFormatter|(add|remove)(Handler|Filter)|(basic|dict|file)Config)\(\)$/;
const SETS: RegExp =
  /(^|\.)(set(?!attr|Timeout|Interval|Immediate)\w*|(un)?register\w*|install\w*|signal|(dis|en)able|simplefilter|filterwarnings|configure|(add|record|track|remember|incr|enqueue|subscribe|reset)\w*|append|push|put|update|clear)\(\)$|\.[^(]*$/;
const GLOBAL: RegExp = /^(globalThis|global|process)\./;
/** These are compared, or are no behaviour. */
const NEEDS_NO_CARE: RegExp =
  /\b(environ|env|random|decimal|getcontext|std(in|out|err)|argv|sys\.(path|modules|setrecursionlimit)|prototype)\b/;

/**
 * The statements of each version that set something in a library or another module, and that the other version does not
 * run in the same words under the same conditions. Nothing that is compared would show what they did.
 */
export function changedSettings(versions: Outline[]): Statement[][] {
  const [before = [], after = []] = versions.map(settingsIn);
  const unmatched = (own: [string, Statement][], other: [string, Statement][]): Statement[] =>
    own.flatMap(([key, statement]) => (other.some(([each]) => each === key) ? [] : statement));
  return [unmatched(before, after), unmatched(after, before)];
}

function settingsIn({ statements }: Outline): [key: string, setting: Statement][] {
  const own = statements.filter(({ file, scope, wasThere, dead }) => !dead && (!file || (scope && !wasThere)));
  const imported = new Set(own.flatMap((each) => Object.keys(each.binds).filter((name) => importOf(each, name))));
  // The lines of a function that moved to another file are counted like any others.
  const moved = new Set(own.flatMap(({ file, scope }) => (file ? scope : [])));
  const isSetting = ({ target = "" }: Statement): boolean => {
    if (moved.has(target.replace(/^.*\.|\(\)$/g, ""))) return false;
    const isForeign = imported.has(target.split(/[.(]/)[0] ?? "") || GLOBAL.test(target);
    return SETS_UP_LOGGING.test(target) || (isForeign && SETS.test(target) && !NEEDS_NO_CARE.test(target));
  };
  return [...groupBy(own, ({ file, scope }) => `${file} ${scope}`).values()].flatMap((body) =>
    body.filter(isSetting).map((setting): [string, Statement] => [keyOf(setting, body), setting]),
  );
}

/** The statement, the conditions around it, and those that set the variables that any of them reads. */
function keyOf(setting: Statement, body: Statement[]): string {
  const found = new Set([setting]);
  for (const statement of found) {
    const earlier = body.slice(0, body.indexOf(statement));
    const header = earlier.findLast(({ depth }) => depth < statement.depth);
    if (header && !header.signature.startsWith("function ")) found.add(header);
    for (const each of earlier) if (each.target && statement.reads.includes(each.target)) found.add(each);
  }
  return [...found].map(({ signature }) => signature.replace(/"kind":"(const|let|var)"/, "")).join();
}
