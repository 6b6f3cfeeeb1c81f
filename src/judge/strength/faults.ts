import type { Node, Range, Source } from "../../languages/syntax/tree.ts";
import { textOf, walk } from "../../languages/syntax/walk.ts";
import { type Spelling, spellings } from "./spellings.ts";

/** Text to put in place of a range. */
export interface Fault extends Range {
  text: string;
}

/** Every small fault that could be seeded into a source. */
export function possibleFaults(source: Source, language: keyof typeof spellings): Fault[] {
  const faults: Fault[] = [];
  walk(source.root, (node) => {
    if (isInert(node)) return false;
    faults.push(...faultsAt(source, node, spellings[language]));
    // Inside an f-string, a fault's own quotes could end the string.
    return node.kind !== "literal";
  });
  return faults;
}

/** Docstrings and annotations do not run, a pattern is no expression, and a broken import tests nothing. */
function isInert(node: Node): boolean {
  const { parent } = node;
  if (node.kind === "import") return true;
  if (node.kind === "call" && node.callee.kind === "name" && node.callee.name === "require") return true;
  if (node.kind === "evaluate") return node.value.kind === "literal";
  if (parent?.kind === "assign") return parent.annotation === node;
  if (parent?.kind === "case") return parent.head[0] === node;
  if (parent?.kind !== "function" || node.kind === "block") return false;
  return !parent.parameters.some(({ fallback }) => fallback === node);
}

function faultsAt(source: Source, node: Node, { swaps, negation, nothing, opposites }: Spelling): Fault[] {
  const instead = ({ start, end }: Range, text: string): Fault[] => [{ start, end, text }];
  const negated = (test: Range): Fault[] => instead(test, `${negation}(${textOf(source, test)})`);
  switch (node.kind) {
    case "compare":
    case "logical":
      return swapped(source, swaps, node.operands);
    case "expression":
      return node.children.length === 2 ? swapped(source, swaps, node.children) : [];
    case "assign":
      return node.value && node.operator !== "=" ? swapped(source, swaps, [...node.targets, node.value]) : [];
    case "if":
      return negated(node.test);
    case "loop":
    case "clause":
      // `for (;;)` has no test to negate.
      return node.target || node.head.start === node.head.end ? [] : negated(node.head);
    case "not":
      return instead(node, `(${textOf(source, node.operand)})`);
    case "evaluate":
      return node.value.kind === "call" ? instead(node, nothing) : [];
    case "literal":
      return otherConstant(textOf(source, node), opposites).flatMap((text) => instead(node, text));
    default:
      return [];
  }
}

function swapped(source: Source, swaps: Spelling["swaps"], operands: Range[]): Fault[] {
  return operands.slice(1).flatMap((right, index) => {
    const left = operands[index] as Range;
    const between = source.text.slice(left.end, right.start);
    const operator = between.trim();
    const start = left.end + between.indexOf(operator);
    return Object.hasOwn(swaps, operator)
      ? { start, end: start + operator.length, text: swaps[operator] as string }
      : [];
  });
}

function otherConstant(text: string, opposites: Spelling["opposites"]): string[] {
  if (opposites.includes(text)) return opposites.filter((other) => other !== text);
  if (/^\d+$/.test(text)) return [String(BigInt(text) + 1n)];
  if (/^\d+\.\d+$/.test(text)) return [text.replace(/^\d+/, (whole) => String(BigInt(whole) + 1n))];
  return /^[bru]*["'`]/i.test(text) && !text.includes("\n") ? [text.replace(/"""|'''|["'`]/, "$&X")] : [];
}
