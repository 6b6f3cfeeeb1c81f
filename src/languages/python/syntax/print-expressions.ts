import type { PythonPrinter, Stage } from "../../syntax/language.ts";
import { at, negator, type Printed } from "../../syntax/negation.ts";
import type { Scopes } from "../../syntax/scopes.ts";
import type { Compare, Expression, Source } from "../../syntax/tree.ts";
import { knownType } from "../../syntax/values.ts";
import { contains, ungrouped } from "../../syntax/walk.ts";

/** How tightly an expression holds together, loosest first. */
const BINDING = { bare: 0, conditional: 1, or: 2, and: 3, not: 4, tight: 5 } as const;
type Strength = (typeof BINDING)[keyof typeof BINDING];

const PAIRS = [
  ["is", "is not"],
  ["in", "not in"],
  ["==", "!="],
  ["<", ">="],
  [">", "<="],
] as const;
const OPPOSITES = new Map<string, string>(
  PAIRS.flatMap(([one, other]) => [
    [one, other],
    [other, one],
  ]),
);

type ExpressionPrinter = Pick<PythonPrinter, "negation" | "operand" | "conjunction" | "comprehension" | "quantifier">;

/** Prints each expression on one line, with the parentheses that its new place needs. */
export function expressionPrinter(source: Source, scopes: Scopes): ExpressionPrinter {
  function flat(node: Expression): string {
    const text = source.text.slice(node.start, node.end);
    if (source.verbatim.some((string) => contains(node, string))) return text;
    return text.replace(/([([{]?)[ \t]*\\?\r?\n\s*([)\]}]?)/g, (_, open, close) =>
      open || close ? open + close : " ",
    );
  }

  function plain(node: Expression): Printed {
    const inner = ungrouped(node);
    return { text: flat(inner), strength: strengthOf(inner, source), isAwkward: false };
  }

  function opposite({ operators: [operator = "", ...more], operands }: Compare): string | undefined {
    if (more.length > 0) return undefined;
    const types = operands.map((operand) => knownType(operand, scopes));
    // A class may define `==` and `!=` apart; NaN and sets are neither `<` nor `>=`.
    if (operator.endsWith("=") && !types.every(Boolean)) return undefined;
    if (/[<>]/.test(operator) && !types.every((type) => type === "int")) return undefined;
    return OPPOSITES.get(operator);
  }

  function denied(node: Expression): Printed {
    const printed = plain(node);
    return {
      text: `not ${at(BINDING.tight, printed)}`,
      strength: BINDING.not,
      isAwkward: printed.strength < BINDING.tight,
    };
  }

  const negation = negator({ binding: BINDING, symbols: { and: "and", or: "or" }, flat, plain, opposite, denied });

  function clauses(stages: Stage[]): string {
    const printed = stages.map((stage, index) => {
      if ("loop" in stage)
        return `for ${flat(stage.loop.target as Expression)} in ${at(BINDING.or, plain(stage.loop.head))}`;
      const [joinsPrevious, joinsNext] = [stages[index - 1], stages[index + 1]].map(
        (each) => each && !("loop" in each),
      );
      const test = "keep" in stage ? plain(stage.keep) : negation(stage.skip);
      return `${joinsPrevious ? "and" : "if"} ${at(joinsPrevious || joinsNext ? BINDING.and : BINDING.or, test)}`;
    });
    return printed.join(" ");
  }

  return {
    negation(test) {
      const printed = negation(test);
      return { text: at(BINDING.conditional, printed), isAwkward: printed.isAwkward };
    },
    operand: (node, place) => at(BINDING[place], plain(node)),
    conjunction: (tests) => tests.map((test) => at(BINDING.and, plain(test))).join(" and "),
    comprehension(type, element, stages) {
      const parts = element.map((part) => at(part.kind === "lambda" ? BINDING.or : BINDING.conditional, plain(part)));
      const inside = `${parts.join(": ")} ${clauses(stages)}`;
      return type === "list" ? `[${inside}]` : `{${inside}}`;
    },
    quantifier(test, stages, negated) {
      const [asWritten, reversed] = [plain(test), negation(test)];
      const readsAsAll = negated && isNegative(ungrouped(test));
      const name = readsAsAll ? "all" : "any";
      if (!scopes.isBuiltin(name, test)) return undefined;
      const call = `${name}(${at(BINDING.conditional, readsAsAll ? reversed : asWritten)} ${clauses(stages)})`;
      return negated === readsAsAll ? call : `not ${call}`;
    },
  };
}

function strengthOf(node: Expression, { text }: Source): Strength {
  switch (node.kind) {
    case "bind":
    case "spread":
      return BINDING.bare;
    case "suspend":
      return node.form === "yield" ? BINDING.bare : BINDING.tight;
    case "collection":
      // `(a), (b)` starts with a parenthesis too.
      return node.type === "tuple" && (text[node.start] !== "(" || node.children[0]?.start === node.start)
        ? BINDING.bare
        : BINDING.tight;
    case "lambda":
    case "conditional":
      return BINDING.conditional;
    case "logical":
      return BINDING[node.operator];
    case "not":
    case "compare":
      return BINDING.not;
    default:
      return BINDING.tight;
  }
}

function isNegative(node: Expression): boolean {
  return node.kind === "not" || (node.kind === "compare" && /^(not in|is not)$/.test(node.operators.join()));
}
