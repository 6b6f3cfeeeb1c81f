import { soleWrite } from "../../languages/syntax/data-flow.ts";
import { lineEnd, lineStart, widthOf } from "../../languages/syntax/lines.ts";
import type { Expression } from "../../languages/syntax/tree.ts";
import { commentsIn, contains, enclosing, functionsIn } from "../../languages/syntax/walk.ts";
import { BOTH, type Rule, type Site } from "../rule.ts";

export const simplifyCondition: Rule = {
  name: "simplify-condition",
  family: "readability",
  languages: BOTH,
  summary: "Says a condition more plainly: fewer negations, one test for several alternatives, a range for two bounds.",
  example: {
    before: `def show(value, hidden):
    if not value in hidden:
        if isinstance(value, int) or isinstance(value, float):
            plot(value)
        note(value)
`,
    after: `def show(value, hidden):
    if value not in hidden:
        if isinstance(value, (int, float)):
            plot(value)
        note(value)
`,
  },
  propose(node, site) {
    if (!/^(not|logical|compare|conditional)$/.test(node.kind)) return;
    const { source, print } = site;
    const plainer = print.plainer(node as Expression, (type) => isDefined(type, site));
    if (!plainer || commentsIn(source, node).length > 0) return;
    // `f"{not a in b = }"` prints its own spelling.
    if (enclosing(node).some(({ kind }) => kind === "literal")) return;
    const { parent } = node;
    const isAlone = node.kind === "logical" && !/ (and|or) /.test(plainer.text);
    const dropsBrackets = isAlone && parent?.kind === "group" && /^(if|loop|logical)$/.test(parent.parent?.kind ?? "");
    const { start, end } = dropsBrackets && commentsIn(source, parent).length === 0 ? parent : node;
    const [before, after] = [
      source.text.slice(lineStart(source.text, start), start),
      source.text.slice(end, lineEnd(source.text, end)),
    ];
    const text = `${/\w$/.test(before) ? " " : ""}${plainer.text}${/^\w/.test(after) ? " " : ""}`;
    if (text.includes("\n") || widthOf(before + text + after) > site.lineLength) return;
    return { why: plainer.why, gain: 20, edits: [{ start, end, text }] };
  },
};

/** Whether the name has its value whenever this function runs: a built-in, or a class or an import above it. */
function isDefined(type: Expression, { scopes, source, file, prefix }: Site): boolean {
  if (type.kind !== "name") return false;
  if (scopes.isBuiltin(type.name, type)) return type.name !== "WindowsError";
  if ((scopes.bindingOf(type)?.scope.kind ?? "module") !== "module") return false;
  const definition = soleWrite(file.scopes.module.bindings.get(type.name))?.parent;
  if (!definition || definition.parent !== file.source.root || !/^(class|import)$/.test(definition.kind)) return false;
  const scope = functionsIn(source.root, prefix).find(({ node }) => contains(node, type))?.scope;
  const home = functionsIn(file.source.root).find((each) => each.scope === scope);
  return !!home && definition.start < home.node.start;
}
