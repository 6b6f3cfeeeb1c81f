import type { Outline, Statement } from "../../languages/probing/specimen.ts";

const METADATA: RegExp = /^(__(version|version_info|author|email|license|copyright|date)__|VERSION|version)$/;
const PARAMETER: RegExp = /(?:[^,'"([{]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\})+/g;

/** Whether a public name's new look suits every caller of the old: only optional parameters were added, or a release's number went up. */
export function onlyGrows(name: string, before: string, after: string): boolean {
  if (METADATA.test(name)) return !/missing/.test(after) && !/^.(function|class)/.test(before);
  const [old, now] = [before, after].map((look) => /^.(function|method|class)\((.*)\)((?: < .*)?).$/s.exec(look));
  if (!old || !now || old[1] !== now[1] || old[3] !== now[3]) return false;
  const [was = [], is = []] = [old, now].map((look) => look[2]?.match(PARAMETER)?.map((each) => each.trim()) ?? []);
  const byPlace = (all: string[]): string[] => all.filter((each) => !/^(keyword |\*\*$)/.test(each));
  const added = is.filter((each) => !was.includes(each));
  return (
    byPlace(was).every((each, index) => byPlace(is)[index] === each) &&
    was.every((each) => is.includes(each)) &&
    added.length > 0 &&
    is.length === was.length + added.length &&
    added.every((each) => /^(keyword )?\p{ID_Continue}+=|^\*\*?$/u.test(each))
  );
}

/** An `if` or a conditional that asks first about a new parameter, which no old caller passes, and the statements under it. */
export interface Guard {
  test: Statement;
  /** Whether it asks about nothing else. */
  isAlone: boolean;
  under: Statement[];
}

/** `isPassed` tells whether another changed file may call a function. */
export function newGuards(
  original: Outline,
  candidate: Outline,
  changed: ReadonlySet<Statement>,
  isPassed: (name: string) => boolean,
): Guard[] {
  const before = parametersIn(original);
  return [...parametersIn(candidate)].flatMap(([scope, parameters]) => {
    const old = before.get(scope);
    const added = old ? parameters.filter((name) => !old.includes(name)) : [];
    if (!old || added.length === 0 || parameters.length !== old.length + added.length) return [];
    const name = scope.split(".").findLast((part) => !/^(__init__|constructor)$/.test(part)) ?? "";
    if (isPassed(name) || [...changed].some((each) => each.scope && each.reads.includes(name))) return [];
    const body = candidate.statements.filter((each) => each.scope === scope && !each.file);
    const untouched = new Set(added);
    return body.flatMap((test, index): Guard[] => {
      const [, assigned = ""] =
        /(?:"targets?":\[?\{"id"|"AssignmentExpression".*?"left":\{[^}]*?"name"):"([^"]+)"/.exec(test.signature) ?? [];
      untouched.delete(assigned);
      const condition = conditionOf(test);
      const asked = [...condition.matchAll(/"(?:id|name)":"([^"]+)"/g)].map(([, name = ""]) => name);
      const isAlone = asked.every((name) => untouched.has(name) || name === "undefined");
      if (!untouched.has(asked[0] ?? "")) return [];
      // In `limit < size and ...`, old callers decide the first operand too.
      if (
        !isAlone &&
        (!/"(And|&&)"/.test(condition) ||
          /"(Or|\|\||Lt|LtE|Gt|GtE|[<>]=?)"/.test(condition.split(`"${asked[1]}"`)[0] ?? ""))
      )
        return [];
      const end = body.findIndex((each, at) => at > index && each.depth <= test.depth);
      return [{ test, isAlone, under: body.slice(index + 1, end < 0 ? undefined : end) }];
    });
  });
}

/** The signature of a statement's condition, if it has just one. */
function conditionOf({ signature }: Statement): string {
  const [, rest = "", second] = signature.split('"test":');
  let depth = 0;
  for (const { 0: token, index } of second === undefined ? rest.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g) : []) {
    depth += Number(token === "{") - Number(token === "}");
    if (depth === 0) return rest.slice(0, index);
  }
  return "";
}

function parametersIn({ statements }: Outline): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { defines, scope, signature, depth, reads, file } of statements) {
    if (file) continue;
    if (defines && !scope)
      found.set(
        defines,
        [...signature.matchAll(/"arg":"([^"]+)"/g)].map(([, name = ""]) => name),
      );
    else if (scope && depth === 0 && signature.startsWith("function ")) found.set(scope, reads);
  }
  return found;
}
