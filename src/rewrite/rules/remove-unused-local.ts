import { tailExit } from "../../languages/syntax/control-flow.ts";
import { isBoundBefore, isPrivateLocal } from "../../languages/syntax/data-flow.ts";
import type { Name, Variables } from "../../languages/syntax/tree.ts";
import { builtinCalled, isPure, knownType } from "../../languages/syntax/values.ts";
import { findAll, only, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, type Candidate, type Rule, type Site } from "../rule.ts";
import { isFrameInspected, isPlainAssign, type PlainAssign, removal } from "./branches.ts";
import { localOf } from "./shapes.ts";

export const removeUnusedLocal: Rule = {
  name: "remove-unused-local",
  family: "readability",
  languages: BOTH,
  summary: "Removes a variable that nothing reads. A call that gave it its value stays.",
  example: {
    before: `def show(rows):
    count = 0
    for row in rows:
        if row:
            draw(row)
`,
    after: `def show(rows):
    for row in rows:
        if row:
            draw(row)
`,
  },
  propose(node, site) {
    if (site.source.hasBraces) return node.kind === "variables" ? unusedDeclaration(node, site) : undefined;
    if (!isPlainAssign(node)) return;
    const variable = localOf(node.targets[0], site);
    if (!variable || /^(_|dummy|unused|ignore)/.test(variable.name)) return;
    // `held = None` after `held = open()` is there to let go of the file.
    const isOnlySet = variable.references.every(
      ({ parent, use }) => use === "write" && isPlainAssign(parent) && (parent === node || isInert(parent, site)),
    );
    if (!isOnlySet || isFrameInspected(node, site)) return;
    // A library may look a variable up by a name in a string, as in `query("a > @limit")`.
    if (findAll(variable.scope.node, "literal").some(({ text }) => text.includes(`@${variable.name}`))) return;
    const why = `Nothing read \`${variable.name}\`.`;
    if (isInert(node, site)) {
      const edit = removal(node, node, site);
      return edit && { why, edits: [edit] };
    }
    if (node.value.kind !== "call" || !mayBeReleased(node, site)) return;
    // A bare `int(text)` reads as a check, but a bare `len(rows)` as a mistake.
    if (knownType(node.value, site.scopes) && !/^(int|float)$/.test(builtinCalled(node.value, site.scopes) ?? ""))
      return;
    if (site.source.text.slice(node.start, node.end).includes("\n")) return;
    return { why, gain: 20, edits: [{ start: node.start, end: node.value.start, text: "" }] };
  },
};

function unusedDeclaration(node: Variables, site: Site): Candidate | undefined {
  const declarator = only(node.declarators);
  if (!isPlainAssign(declarator) || node.keyword === "using") return;
  const variable = localOf(declarator.targets[0], site);
  // JSX calls `h` or `React` without naming it.
  if (!variable || /^(_|h$|React$)/.test(variable.name) || !isInert(declarator, site)) return;
  // Its spelling is counted, since a type may mention it too.
  const words = textOf(site.source, variable.scope.node).match(/[\p{ID_Continue}$]+/gu) ?? [];
  const edit = only(words.filter((word) => word === variable.name)) && removal(node, node, site);
  return edit ? { why: `Nothing read \`${variable.name}\`.`, edits: [edit] } : undefined;
}

/** Reading a global may raise, and `x = unicode` is written to find that out. */
function isInert(assign: PlainAssign, { scopes }: Site): boolean {
  const isSteady = (name: Name): boolean => {
    const variable = scopes.bindingOf(name);
    // A variable that is set again would let go of the object that this one keeps alive.
    const isSetOnce = variable?.references.filter(({ use }) => use !== "read").length === 1;
    return isPrivateLocal(variable) && isSetOnce && isBoundBefore(assign, variable);
  };
  return isPure(assign.value, scopes) && findAll(assign.value, "name").every(isSteady);
}

/** A variable keeps its object alive, and a temporary file or a lock lasts only that long. */
function mayBeReleased(assign: PlainAssign, { scopes }: Site): boolean {
  const isLast = assign.parent?.parent?.kind === "function" && tailExit(assign) === "return";
  return isLast || /^(bool|int|float|str)$/.test(knownType(assign.value, scopes) ?? "");
}
