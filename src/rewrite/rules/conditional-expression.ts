import { termsOf } from "../../languages/syntax/conditions.ts";
import { isBoundBefore } from "../../languages/syntax/data-flow.ts";
import type { Expression, Node, Statement } from "../../languages/syntax/tree.ts";
import { booleanValue, knownType } from "../../languages/syntax/values.ts";
import { isChained, only, some, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, fits, type Rule, type Site } from "../rule.ts";
import { deliveryOf, hasComments, isSame, speaksToTools } from "./branches.ts";
import { isBareTuple, localOf } from "./shapes.ts";

/** Beyond this many characters, the eye loses the `if` in the middle. */
const LONGEST_VALUE = 36;

/** A statement, cut round the one value in which it may differ from its twin. */
interface Slot {
  lead: string;
  value: Expression;
  tail: string;
}

export const conditionalExpression: Rule = {
  name: "conditional-expression",
  family: "readability",
  languages: BOTH,
  summary: "An `if` and `else` that only pick one of two short values become one expression.",
  example: {
    before: `def show(rows):
    for row in rows:
        if row.total < 0:
            colour = "red"
        else:
            colour = "black"
        draw(row, colour)
`,
    after: `def show(rows):
    for row in rows:
        colour = "red" if row.total < 0 else "black"
        draw(row, colour)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || isChained(node) || node.otherwise?.kind !== "block") return;
    const [one, other] = [node.body, node.otherwise].map(({ statements }) => slotIn(only(statements), site));
    if (!one || one.lead !== other?.lead || one.tail !== other.tail || hasComments(node, node, site)) return;
    const { test } = node;
    if (speaksToTools(test, site) || termsOf(test).length > 2 || some(test, isIntricate)) return;
    if (![one, other].every(({ value }) => isShort(value, site))) return;
    if ([one, other].every(({ value }) => booleanValue(value) !== undefined)) return;
    // `a + b if c else a + d` invites the reader to group it wrongly.
    if ([one, other].every(({ value }) => value.kind === "expression" && value.children.length > 1)) return;
    if (test.kind !== "name" && isSame(test, one.value, site)) return;
    const text = one.lead + choice(test, one.value, other.value, site) + one.tail;
    if (!fits(text, node, site)) return;
    return {
      why: "The branches differed only in one value, so the choice is now one expression.",
      edits: [site.print.replace(node, node, site.print.statement(text))],
    };
  },
};

function choice(test: Expression, ifTrue: Expression, ifFalse: Expression, site: Site): string {
  if (test.kind === "not") return choice(test.operand, ifFalse, ifTrue, site);
  const isFallback = test.kind === "name" && isSame(test, ifTrue, site);
  return isFallback ? site.print.disjunction([test, ifFalse]) : site.print.choice(test, ifTrue, ifFalse);
}

function slotIn(statement: Statement | undefined, site: Site): Slot | undefined {
  const delivery = deliveryOf(statement, site);
  if (delivery) return delivery.target?.kind === "collection" ? undefined : { ...delivery, tail: "" };
  const [receiver, value] = (statement && receiverAndValue(statement, site)) ?? [];
  // The receiver is now read before the test, which must have no way to change it.
  const variable = localOf(receiver, site);
  if (!statement || !value || !variable || !isBoundBefore(statement, variable)) return;
  const { text } = site.source;
  return {
    lead: text.slice(statement.start, value.start),
    value,
    tail: text.slice(value.end, statement.end).replace(/;$/, ""),
  };
}

/** The two parts of `total += value`, `write(value)` or, for a built-in collection, `items.append(value)`. */
function receiverAndValue(statement: Statement, { scopes }: Site): (Expression | undefined)[] | undefined {
  if (statement.kind === "assign" && statement.operator !== "=") return [statement.targets[0], statement.value];
  if (statement.kind !== "evaluate" || statement.value.kind !== "call" || statement.value.isOptional) return;
  const { callee, args } = statement.value;
  const isBuiltIn = callee.kind === "member" && /^(list|set)$/.test(knownType(callee.object, scopes) ?? "");
  return [isBuiltIn ? callee.object : callee, only(args)];
}

function isShort(value: Expression, { source }: Site): boolean {
  const text = textOf(source, value);
  if (text.length > LONGEST_VALUE || text.includes("\n") || some(value, isIntricate)) return false;
  return !isBareTuple(value) && !/^(logical|compare|not|spread|keyword)$/.test(value.kind);
}

function isIntricate({ kind }: Node): boolean {
  return /^(conditional|lambda|comprehension|bind|suspend|function|class)$/.test(kind);
}
