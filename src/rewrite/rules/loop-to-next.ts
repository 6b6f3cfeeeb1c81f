import { referencesIn } from "../../languages/syntax/data-flow.ts";
import type { Expression, Loop } from "../../languages/syntax/tree.ts";
import { findAll, only, siblings } from "../../languages/syntax/walk.ts";
import { fits, type PythonRule, type PythonSite } from "../rule.ts";
import type { Edit } from "../types.ts";
import { assignInstead } from "./fill.ts";
import { asGenerator } from "./generator.ts";
import { initialiser, type Pipeline } from "./pipeline.ts";
import { assigned, isAvailable, isBare, localOf, returned } from "./shapes.ts";

export const loopToNext: PythonRule = {
  name: "loop-to-next",
  family: "readability",
  summary: "A loop that only finds the first match becomes `next`.",
  example: {
    before: `def find(users, name):
    for user in users:
        if user.name == name:
            return user
    return None
`,
    after: `def find(users, name):
    return next((user for user in users if user.name == name), None)
`,
  },
  propose(node, site) {
    const pipeline = node.kind === "loop" ? asGenerator(node, site) : undefined;
    if (node.kind !== "loop" || pipeline?.stages.length !== 2 || "loop" in (pipeline.stages[1] ?? {})) return;
    const edits = site.scopes.isBuiltin("next", node) && search(node, pipeline, site);
    return edits ? { why: "The loop only looked for the first match, which `next` says directly.", edits } : undefined;
  },
};

function search(loop: Loop, { stages, innermost }: Pipeline, site: PythonSite): Edit[] | undefined {
  const { print } = site;
  const first = (found: Expression, fallback: Expression, lead: string): string | undefined => {
    // A search that gives a constant is a question for `any`. The fallback is now evaluated before the search.
    if (findAll(found, "name").length === 0 || !isAvailable(fallback, loop, site)) return;
    if (findAll(found, "slice").length > 0) return;
    const code = print.firstOf(found, stages, fallback);
    // Over several lines, the loop reads better.
    return fits(lead + code, loop, site) ? code : undefined;
  };

  const [next] = siblings(loop).after;
  const [found, fallback] = [returned(only(innermost)), returned(next)];
  if (found && fallback && next) {
    const value = isBare(loop, next, site) && first(found, fallback, "return ");
    return value ? [print.replace(loop, next, print.jump("return", value))] : undefined;
  }

  const [set, stop, ...more] = innermost;
  const given = assigned(set);
  const variable = localOf(given?.target, site);
  const start = initialiser(loop, variable, site);
  if (!given || !variable || start?.value?.kind !== "literal") return;
  if (stop?.kind !== "jump" || stop.form !== "break" || more.length > 0) return;
  const value = referencesIn(loop, variable).length === 1 && first(given.value, start.value, `${variable.name} = `);
  return value ? assignInstead(start, loop, variable, value, site) : undefined;
}
