import { type ConditionPrinter, isTested, type Plainer } from "../../syntax/conditions.ts";
import type { Printer } from "../../syntax/language.ts";
import { at, negator, type Printed } from "../../syntax/negation.ts";
import type { Scopes } from "../../syntax/scopes.ts";
import type { Compare, Expression, Source } from "../../syntax/tree.ts";
import { booleanValue, knownType } from "../../syntax/values.ts";
import { commentsIn, contains, textOf, ungrouped } from "../../syntax/walk.ts";

/** How tightly an expression holds together, loosest first. `??` cannot stand beside `||` or `&&` without brackets. */
const BINDING = { bare: 0, conditional: 1, coalesce: 2, or: 3, and: 4, not: 5, tight: 6 } as const;
type Strength = (typeof BINDING)[keyof typeof BINDING];

const OPPOSITES: Record<string, string> = {
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};
const SYMBOLS = { and: "&&", or: "||" } as const;

type ExpressionPrinter = Pick<Printer, "negation" | "operand" | "conjunction"> & ConditionPrinter;

/** Prints each expression on one line, with the parentheses that its new place needs. */
export function expressionPrinter(source: Source, scopes: Scopes): ExpressionPrinter {
  function flat(node: Expression): string {
    const text = textOf(source, node);
    // A line break may end a comment or a statement, or be part of a string.
    const mustStay =
      source.verbatim.some((string) => contains(node, string)) ||
      commentsIn(source, node).length > 0 ||
      /[{<]\s*\n/.test(text) ||
      /\{[^}]*\n/.test(text);
    return mustStay ? text : text.replace(/([([]?)[ \t]*\r?\n\s*([)\].]?)/g, (_, open, close) => open + close || " ");
  }

  function plain(node: Expression): Printed {
    const inner = ungrouped(node);
    return { text: flat(inner), strength: strengthOf(inner), isAwkward: false };
  }

  function opposite({ operators: [operator = ""], operands }: Compare): string | undefined {
    // NaN and undefined are neither `<` nor `>=`.
    const isOrdered = operands.every((operand) => knownType(operand, scopes) === "int");
    return /[<>]/.test(operator) && !isOrdered ? undefined : OPPOSITES[operator];
  }

  function denied(node: Expression): Printed {
    const printed = plain(node);
    // These two have no opposite of their own, and are always denied this way.
    const isUsual = node.kind === "compare" && /^in/.test(node.operators.join());
    const isAwkward = printed.strength < BINDING.tight && !isUsual;
    return { text: `!${at(BINDING.tight, printed)}`, strength: BINDING.tight, isAwkward };
  }

  const negation = negator({ binding: BINDING, symbols: SYMBOLS, flat, plain, opposite, denied });

  function isBoolean(node: Expression): boolean {
    return knownType(node, scopes) === "bool";
  }

  function plainer(node: Expression): Plainer | undefined {
    if (node.kind === "conditional") {
      const [test, ifTrue, ifFalse] = node.children as Expression[];
      const sense = booleanValue(ifTrue);
      const text = test && sense !== undefined && booleanValue(ifFalse) === !sense && asBoolean(test, sense);
      return text ? { text, why: "The choice only spelt out the truth of its condition." } : undefined;
    }
    if (node.kind !== "not") return undefined;
    const inner = ungrouped(node.operand);
    if (inner.kind !== "not" && inner.kind !== "compare" && inner.kind !== "logical") return undefined;
    const printed = negation(inner);
    const { parent } = node;
    const isFree = /^(if|loop|group|jump|assign|conditional)$/.test(parent?.kind ?? "");
    const text = at(isFree ? BINDING.coalesce : parent?.kind === "logical" ? BINDING.not : BINDING.tight, printed);
    if (printed.isAwkward || (inner.kind === "compare" && !opposite(inner))) return undefined;
    if (inner.kind === "compare") return { text, why: "The comparison now says its own opposite, with no `!`." };
    if (!isTested(node)) return undefined;
    if (inner.kind === "not") return { text, why: "The two negations cancelled each other." };
    const deniesDenials = inner.operands.every((each) => isNegative(ungrouped(each)));
    return deniesDenials ? { text, why: "The condition denied only denials, and now says what holds." } : undefined;
  }

  function asBoolean(test: Expression, sense: boolean): string | undefined {
    if (sense && isBoolean(test)) return at(BINDING.conditional, plain(test));
    if (sense)
      return scopes.isBuiltin("Boolean", test) ? `Boolean(${at(BINDING.conditional, plain(test))})` : undefined;
    const node = ungrouped(test);
    if (node.kind === "not") return asBoolean(node.operand, true);
    const denied = negation(node);
    // Inside `&&` or `||`, a cancelled `!` lets the value itself through.
    const leaks = (part: Expression): boolean =>
      part.kind === "not"
        ? !isBoolean(part.operand)
        : part.kind === "logical" && part.operands.map(ungrouped).some(leaks);
    return denied.isAwkward || leaks(node) ? undefined : denied.text;
  }

  const joined = (operator: "and" | "or", tests: Expression[]): string =>
    tests
      .map((test) =>
        at(
          ungrouped(test).kind === "logical" && strengthOf(ungrouped(test)) !== BINDING[operator]
            ? BINDING.tight
            : BINDING[operator],
          plain(test),
        ),
      )
      .join(` ${SYMBOLS[operator]} `);

  return {
    negation(test) {
      const printed = negation(test);
      return { text: at(BINDING.conditional, printed), isAwkward: printed.isAwkward };
    },
    operand: (node, place) => at(BINDING[place], plain(node)),
    conjunction: (tests) => joined("and", tests),
    disjunction: (tests) => joined("or", tests),
    choice: (test, ifTrue, ifFalse) =>
      `${at(BINDING.coalesce, plain(test))} ? ${at(BINDING.coalesce, plain(ifTrue))} : ${at(BINDING.coalesce, plain(ifFalse))}`,
    asBoolean,
    plainer,
    // An assignment inside a test reads worse than the loop that it would replace.
    boundTest: () => undefined,
  };
}

function strengthOf(node: Expression): Strength {
  switch (node.kind) {
    case "bind":
    case "spread":
      return BINDING.bare;
    case "suspend":
      return node.form === "yield" ? BINDING.bare : BINDING.not;
    case "lambda":
    case "conditional":
      return BINDING.conditional;
    case "logical":
      return BINDING[node.operator];
    case "compare":
      return BINDING.not;
    case "expression":
      if (node.operator === ",") return BINDING.bare;
      if (node.operator === "=>") return BINDING.conditional;
      if (node.operator === "??") return BINDING.coalesce;
      return /^(TSNonNull|Tagged|JSX)/.test(node.operator ?? "") ? BINDING.tight : BINDING.not;
    default:
      return BINDING.tight;
  }
}

function isNegative(node: Expression): boolean {
  return node.kind === "not" || (node.kind === "compare" && node.operators.join().startsWith("!"));
}
