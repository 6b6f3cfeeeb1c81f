import { alwaysLeaves } from "../../languages/syntax/control-flow.ts";
import { isPrivateLocal } from "../../languages/syntax/data-flow.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Statement } from "../../languages/syntax/tree.ts";
import { siblings, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, type Rule } from "../rule.ts";
import {
  allBranches,
  isBareDeclaration,
  isFrameInspected,
  isPlainAssign,
  type PlainAssign,
  removal,
} from "./branches.ts";

export const returnFromBranches: Rule = {
  name: "return-from-branches",
  family: "readability",
  languages: BOTH,
  summary: "Branches that set a variable only for it to be returned now return the value themselves.",
  example: {
    before: `def postage(weight):
    if weight > 20:
        price = freight(weight)
    elif weight > 2:
        price = 9
    else:
        price = 4
    return price
`,
    after: `def postage(weight):
    if weight > 20:
        return freight(weight)
    elif weight > 2:
        return 9
    else:
        return 4
`,
  },
  propose(node, site) {
    if (node.kind !== "jump" || node.form !== "return" || node.value?.kind !== "name") return;
    const [variable, choice] = [site.scopes.bindingOf(node.value), siblings(node).before.at(-1)];
    if (!isPrivateLocal(variable) || choice?.kind !== "if") return;
    const settings = finalSettings(choice, variable);
    // Any other mention, such as a read in a `finally`, still needs the variable.
    if (
      !settings ||
      settings.length < 2 ||
      variable.references.filter((name) => !isBareDeclaration(name)).length !== settings.length + 1
    )
      return;
    const dropped = removal(node, node, site);
    if (!dropped || isFrameInspected(node, site)) return;
    // Lines set under a bracket would lose their alignment, and `return yield` does not parse.
    if (settings.some(({ value }) => value.kind === "suspend" || /[^([{\s]\s*\n/.test(firstLine(value)))) return;
    return {
      why: `\`${variable.name}\` only carried each branch's value to the \`return\`.`,
      edits: [...settings.map(({ start, value }) => ({ start, end: value.start, text: "return " })), dropped],
    };

    function firstLine(value: PlainAssign["value"]): string {
      return /^.*\r?\n?/.exec(textOf(site.source, value))?.[0] ?? "";
    }
  },
};

/** The assignments that end every path through this statement, if they do. */
function finalSettings(statement: Statement | undefined, variable: Binding): PlainAssign[] | undefined {
  if (alwaysLeaves(statement)) return [];
  if (isPlainAssign(statement))
    return variable.references.some((name) => name === statement.targets[0]) ? [statement] : undefined;
  const branches = statement?.kind === "if" ? allBranches(statement) : undefined;
  const found = branches?.map(({ statements }) => finalSettings(statements.at(-1), variable));
  return found?.every((each) => each !== undefined) ? found.flat() : undefined;
}
