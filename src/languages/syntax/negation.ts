import type { Condition } from "./language.ts";
import type { Compare, Expression } from "./tree.ts";
import { ungrouped } from "./walk.ts";

/** An expression on one line, and how tightly it holds together. */
export interface Printed extends Condition {
  strength: number;
}

/** How a language spells the opposite of a test. */
interface Spelling {
  binding: Record<"and" | "or" | "not", number>;
  symbols: Record<"and" | "or", string>;
  flat(node: Expression): string;
  plain(node: Expression): Printed;
  /** The operator that says the opposite, if one surely does. */
  opposite(node: Compare): string | undefined;
  /** With the language's `not` before it. */
  denied(node: Expression): Printed;
}

/** Cancels a `not`, flips a comparison, or passes through `and` and `or` where every operand reads well that way. */
export function negator({ binding, symbols, flat, plain, opposite, denied }: Spelling): (test: Expression) => Printed {
  return function negation(test: Expression): Printed {
    const node = ungrouped(test);
    if (node.kind === "not") return plain(node.operand);
    const flipped = node.kind === "compare" && opposite(node);
    if (flipped) return { text: node.operands.map(flat).join(` ${flipped} `), strength: binding.not, isAwkward: false };
    if (node.kind !== "logical") return denied(node);
    const operator = node.operator === "and" ? "or" : "and";
    const operands = node.operands.map(negation);
    if (operands.some(({ isAwkward }) => isAwkward)) return denied(node);
    const text = operands.map((operand) => at(binding.not, operand)).join(` ${symbols[operator]} `);
    return { text, strength: binding[operator], isAwkward: false };
  };
}

/** In brackets, if it binds more loosely than its place needs. */
export function at(strength: number, printed: Printed): string {
  return printed.strength < strength ? `(${printed.text})` : printed.text;
}
