import { termsOf } from "../../languages/syntax/conditions.ts";
import { indentAt, lineStart, newlineOf } from "../../languages/syntax/lines.ts";
import { fullEnd } from "../../languages/syntax/passage.ts";
import type { Block, Expression, If } from "../../languages/syntax/tree.ts";
import { commentsIn, enclosing, isChained, only, siblings, some, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, type Rule, type Site } from "../rule.ts";
import { isFrameInspected, speaksToTools } from "./branches.ts";

const FEWEST_TERMS = 4;
/** A comment that states the condition and nothing else, such as "Check whether the order is overdue". */
const STATEMENT =
  /^\W*(?:(?:check|see|test|determine) (?:if|whether)|if) (?:the |this |an? )?((?:[a-z]+ ){1,2}(?:is|are|has|have|needs)) (?:an? )?([a-z]+(?: [a-z]+)?)[.:?]?$/i;

export const nameCondition: Rule = {
  name: "name-condition",
  family: "readability",
  languages: BOTH,
  summary: "A long condition that mixes `and` with `or` gets a variable, named from the comment that states it.",
  example: {
    before: `def chase(order):
    # Check whether the order is overdue.
    if order.sent and not order.paid and (order.age > 30 or order.flagged):
        remind(order)
`,
    after: `def chase(order):
    # Check whether the order is overdue.
    order_is_overdue = (
        order.sent and not order.paid and (order.age > 30 or order.flagged)
    )
    if order_is_overdue:
        remind(order)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || isChained(node) || !isTangled(node.test) || speaksToTools(node.test, site)) return;
    const { source, print } = site;
    const [home, name] = [enclosing(node).at(-1), nameFromComment(node, site)];
    if (!name || home?.kind !== "function" || textOf(source, home).includes(name)) return;
    if (node.body.isBare || isFrameInspected(node, site) || commentsIn(source, node.body.header).length > 0) return;
    const lines = [
      ...print.assignment([name], print.operand(node.test, "conditional"), "const"),
      ...print.branch(name, []).slice(0, 1),
    ];
    const text = lines.map((line) => indentAt(source.text, node.start) + line.text).join(newlineOf(source.text));
    return {
      why: `The long condition now has a name, \`${name}\`.`,
      gain: 40,
      edits: [{ start: lineStart(source.text, node.start), end: node.body.header.end, text }],
    };
  },
};

function isTangled(test: Expression): boolean {
  const uses = (operator: string): boolean =>
    some(test, (node) => node.kind === "logical" && node.operator === operator);
  return termsOf(test).length >= FEWEST_TERMS && uses("and") && uses("or");
}

function nameFromComment(node: If, { source }: Site): string | undefined {
  const previous = siblings(node).before.at(-1);
  const start = previous ? fullEnd(source, previous) : (node.parent as Block).header.end;
  const comment = only(commentsIn(source, { start, end: node.start }));
  // A check that ends in `raise` tests the opposite of what its comment wishes for.
  if (!comment || node.body.statements.some((each) => each.kind === "jump")) return;
  const said = STATEMENT.exec(textOf(source, comment))?.slice(1).join(" ").toLowerCase();
  return said?.replace(/ (.)/g, (_, first) => (source.hasBraces ? first.toUpperCase() : `_${first}`));
}
