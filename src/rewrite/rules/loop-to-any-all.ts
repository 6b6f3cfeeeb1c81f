import { referencesIn } from "../../languages/syntax/data-flow.ts";
import { standsAlone } from "../../languages/syntax/passage.ts";
import type { Loop, Statement } from "../../languages/syntax/tree.ts";
import { booleanValue } from "../../languages/syntax/values.ts";
import { only, siblings } from "../../languages/syntax/walk.ts";
import type { Candidate, PythonRule, PythonSite } from "../rule.ts";
import { assignInstead } from "./fill.ts";
import { asGenerator } from "./generator.ts";
import { initialiser, isDigestible } from "./pipeline.ts";
import { returned } from "./shapes.ts";

/** Spells the search, given the answer that a match leads to. */
type Search = (onMatch: boolean) => string | undefined;

const WHY = "The loop only searched for one match, which `any` or `all` says directly.";

export const loopToAnyAll: PythonRule = {
  name: "loop-to-any-all",
  family: "readability",
  summary: "A loop that stops at the first match to answer yes or no becomes `any` or `all`.",
  example: {
    before: `def is_ready(tasks):
    for task in tasks:
        if not task.done:
            return False
    return True
`,
    after: `def is_ready(tasks):
    return all(task.done for task in tasks)
`,
  },
  propose(node, site) {
    if (node.kind !== "loop") return;
    const pipeline = asGenerator(node, site);
    const last = pipeline?.stages.at(-1);
    if (!pipeline || !last || !("keep" in last)) return;
    const stages = pipeline.stages.slice(0, -1);
    const search: Search = (onMatch) => {
      const code = site.print.quantifier(last.keep, stages, !onMatch);
      return code && isDigestible(code, node, site) ? code : undefined;
    };
    // A `break` leaves only the inner of two loops.
    const isSingle = stages.filter((stage) => "loop" in stage).length === 1;
    return (
      returning(node, pipeline.innermost, search, site) ??
      (isSingle ? flagging(node, pipeline.innermost, search, site) : undefined)
    );
  },
};

function returning(
  loop: Loop,
  innermost: Statement[],
  search: Search,
  { source, print }: PythonSite,
): Candidate | undefined {
  const [next] = siblings(loop).after;
  const onMatch = booleanReturned(only(innermost));
  if (!next || onMatch === undefined || booleanReturned(next) !== !onMatch || !standsAlone(source, next)) return;
  const value = search(onMatch);
  return value ? { why: WHY, edits: [print.replace(loop, next, print.jump("return", value))] } : undefined;
}

function flagging(
  loop: Loop,
  [set, stop, ...more]: Statement[],
  search: Search,
  site: PythonSite,
): Candidate | undefined {
  // Without the `break`, the loop would test the items that `any` skips.
  if (
    set?.kind !== "assign" ||
    set.operator !== "=" ||
    stop?.kind !== "jump" ||
    stop.form !== "break" ||
    more.length > 0
  )
    return;
  const [target, onMatch] = [only(set.targets), booleanValue(set.value)];
  const flag = target?.kind === "name" ? site.scopes.bindingOf(target) : undefined;
  const start = initialiser(loop, flag, site);
  if (!flag || !start || onMatch === undefined || booleanValue(start.value) !== !onMatch) return;
  const value = referencesIn(loop, flag).length === 1 && search(onMatch);
  return value ? { why: WHY, edits: assignInstead(start, loop, flag, value, site) } : undefined;
}

function booleanReturned(statement: Statement | undefined): boolean | undefined {
  return booleanValue(returned(statement));
}
