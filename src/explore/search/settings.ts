import type { Outline, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { circumstancesOf, isFunction, partsOf, wordsOf } from "./circumstances.ts";
import { importOf } from "./meanings.ts";

const SETS_UP_LOGGING: RegExp = /\.(setLevel|setFormatter|(add|remove)(Handler|Filter)|(basic|dict|file)Config)\(\)$/;
const SETS: RegExp =
  /(^|\.)(set(?!attr|Timeout|Interval|Immediate)\w*|(un)?register\w*|install\w*|signal|(dis|en)able|simplefilter|filterwarnings|configure|(add|record|track|remember|incr|enqueue|subscribe|reset)\w*|append|push|put|update|clear)\(\)$|\.[^(]*$/;
const GLOBAL: RegExp = /^(globalThis|global|process)\./;
/** These are compared, or are no behaviour. */
const NEEDS_NO_CARE: RegExp =
  /\b(environ|env|random|decimal|getcontext|std(in|out|err)|argv|sys\.(path|modules|setrecursionlimit)|prototype)\b/;
/** The functions of these change only what they are given. */
const KEEPS_NOTHING: RegExp = /^(operator|functools|lodash)\b/;
/** A caller can tell whether it ran, unlike a bare `return`. */
const SHOWS: RegExp = /"type":"(Raise|ThrowStatement)"|"(value|argument)":\{/;
const VARIABLE: RegExp = /(?<!"(?:property|key)":\{[^{}]*)"(?:id|name)":"([\w$]+)"/g;
const MORE_THAN_NAMES: RegExp = /"type":"(?!(Expr|Call|Name|ExpressionStatement|CallExpression|Identifier)")/;

interface Setting {
  statement: Statement;
  /** Two settings do the same if they share one. */
  keys: string[];
}

/**
 * The statements of each version that set something in a library or another module, and that the other version does not
 * run in the same words under the same conditions. Nothing that is compared would show what they did.
 */
export function changedSettings(versions: Outline[]): Statement[][] {
  const [before = [], after = []] = versions.map((outline, index) => settingsIn(outline, versions[1 - index]));
  const unmatched = (own: Setting[], other: Setting[]): Statement[] => {
    const known = new Set(other.flatMap(({ keys }) => keys));
    return own.flatMap(({ statement, keys }) => (keys.some((key) => known.has(key)) ? [] : statement));
  };
  return [unmatched(before, after), unmatched(after, before)];
}

function settingsIn({ statements }: Outline, other?: Outline): Setting[] {
  const own = statements.filter(({ file, scope, wasThere, dead }) => !dead && (!file || (scope && !wasThere)));
  const imported = new Map<string, string>();
  for (const each of own)
    for (const name of Object.keys(each.binds)) {
      const [source, taken] = importOf(each, name) ?? [];
      if (taken) imported.set(name, source || taken);
    }
  // The lines of a function that moved to another file are counted like any others.
  const moved = new Set(own.flatMap(({ file, scope }) => (file ? scope : [])));
  const isSetting = (statement: Statement, body: Statement[]): boolean => {
    const { target = "", reads } = statement;
    if (moved.has(target.replace(/^.*\.|\(\)$/g, ""))) return false;
    if (SETS_UP_LOGGING.test(target)) return true;
    const [root = ""] = target.split(/[.(]/);
    if (!(imported.has(root) || GLOBAL.test(target)) || !SETS.test(target) || NEEDS_NO_CARE.test(target)) return false;
    const isHarmless = target.endsWith("()") && KEEPS_NOTHING.test(imported.get(root) ?? "");
    const source = isHarmless ? statement : declarationOf(root, statement, body);
    const names = isHarmless ? reads : (source?.reads ?? []);
    return !source || names.some((name) => name === "require" || (name !== root && imported.has(name)));
  };
  const bodyOf = ({ file, scope }: Statement): string => `${file} ${scope}`;
  const bodies = groupBy(own, bodyOf);
  return [...bodies.values()].flatMap((body) =>
    body.flatMap((statement, index) => {
      if (!isSetting(statement, body)) return [];
      const isNew = !other?.statements.some(({ scope }) => scope === statement.scope);
      const calls = isNew && !body.slice(0, index).some(isReturn) ? plainCallsOf(body, own) : [];
      if (calls.length === 0) return { statement, keys: keysOf(statement, body) };
      // An extracted helper is read as if it stood where it is called.
      return calls.map((call) => {
        const caller: Statement[] = bodies.get(bodyOf(call)) ?? [];
        const copy = placedAt(call, body);
        const whole = [...caller.slice(0, caller.indexOf(call)), ...copy.filter((each) => !isFunction(each))];
        return { statement, keys: keysOf(copy[index] as Statement, whole) };
      });
    }),
  );
}

/** With every condition on the way to it, and without those whose other outcome shows anyway. */
function keysOf(setting: Statement, body: Statement[]): string[] {
  return [true, false].map((isWhole) => {
    const found = circumstancesOf(setting, body, ({ signature }) => isWhole || !SHOWS.test(signature));
    const locals = [...new Set(found.map(({ statement }) => statement.target ?? ""))].filter((name) =>
      declarationOf(name, setting, body),
    );
    const unnamed = (whole: string, name: string): string =>
      locals.includes(name) ? `${locals.indexOf(name)}` : whole;
    return found.map(wordsOf).join().replace(VARIABLE, unnamed);
  });
}

/** The statement that makes a variable of the function, if it always runs before `user`. */
function declarationOf(name: string, user: Statement, body: Statement[]): Statement | undefined {
  const earlier = body.slice(0, body.indexOf(user));
  const index = earlier.findIndex(({ target, reads }) => target === name || reads.includes(name));
  const first = earlier[index];
  if (!first?.scope || first.target !== name || !/"type":"(Assign|VariableDeclaration)"/.test(first.signature))
    return undefined;
  const mentions = [...first.signature.matchAll(VARIABLE)].filter(([, each]) => each === name);
  const isInItsBlock = [...earlier.slice(index), user].every(
    (each) =>
      each.depth > first.depth || (each.depth === first.depth && partsOf(each).branch === partsOf(first).branch),
  );
  return mentions.length === 1 && isInItsBlock ? first : undefined;
}

/** All uses of a function, if each is a call that passes variables named as its parameters are. */
function plainCallsOf(body: Statement[], all: Statement[]): Statement[] {
  const name = body[0]?.scope ?? "";
  const header = all.find((each) => isFunction(each) && (each.defines ?? each.scope) === name);
  if (!header || /"decorator_list":\[\{|"async":true|"generator":true|Async|\*$/.test(header.signature)) return [];
  const parameters = parametersOf(header);
  const free = body.flatMap(({ reads }) => reads).filter((each) => !parameters.includes(each));
  // There, such a name would mean the caller's variable.
  const hidesAny = ({ scope }: Statement): boolean =>
    all.some((each) =>
      isFunction(each)
        ? (each.defines ?? each.scope) === scope && parametersOf(each).some((one) => free.includes(one))
        : scope !== "" && each.scope === scope && free.includes(each.target ?? ""),
    );
  const uses = all.filter(
    (each) => each.reads.includes(name) && !isFunction(each) && (each.scope || each.target === `${name}()`),
  );
  const isPlain = (use: Statement): boolean =>
    use.target === `${name}()` &&
    !hidesAny(use) &&
    !MORE_THAN_NAMES.test(partsOf(use).code) &&
    use.reads.filter((each) => each !== name).join() === parameters.join();
  return uses.every(isPlain) ? uses : [];
}

function parametersOf({ defines, signature, reads, scope }: Statement): string[] {
  if (!defines) return reads.filter((each) => each !== scope);
  return [...signature.matchAll(/"arg":"(\w+)"/g)].map(([, each = ""]) => each);
}

function placedAt(call: Statement, body: Statement[]): Statement[] {
  const top = body.find((each) => !isFunction(each))?.depth ?? 0;
  return body.map((each) => ({
    ...each,
    depth: each.depth - top + call.depth,
    signature: each.depth === top ? `${partsOf(call).branch} ${partsOf(each).code}` : each.signature,
  }));
}

function isReturn({ signature }: Statement): boolean {
  return /"type":"Return(Statement)?"/.test(signature);
}
