import type { Node, Range, Source } from "../../languages/syntax/tree.ts";
import { textOf, walk } from "../../languages/syntax/walk.ts";

/** Text to put in place of a range. The result always parses. */
export interface Fault extends Range {
  text: string;
}

const swaps: Record<string, string> = {
  "+": "-",
  "-": "+",
  "*": "/",
  "/": "*",
  "//": "/",
  "%": "//",
  "**": "*",
  "<<": ">>",
  ">>": "<<",
  "&": "|",
  "|": "&",
  "^": "&",
  "+=": "-=",
  "-=": "+=",
  "*=": "/=",
  "/=": "*=",
  "<": "<=",
  "<=": "<",
  ">": ">=",
  ">=": ">",
  "==": "!=",
  "!=": "==",
  is: "is not",
  "is not": "is",
  in: "not in",
  "not in": "in",
  and: "or",
  or: "and",
};

/** Every small fault that could be seeded into a Python source. */
export function possibleFaults(source: Source): Fault[] {
  const faults: Fault[] = [];
  walk(source.root, (node) => {
    if (isInert(node)) return false;
    faults.push(...faultsAt(source, node));
    // Inside an f-string, a fault's own quotes could end the string.
    return node.kind !== "literal";
  });
  return faults;
}

/** Docstrings and annotations do not run, and a pattern is no expression. */
function isInert(node: Node): boolean {
  const { parent } = node;
  if (node.kind === "evaluate") return node.value.kind === "literal";
  if (parent?.kind === "assign") return parent.annotation === node;
  if (parent?.kind === "case") return parent.head[0] === node;
  if (parent?.kind !== "function" || node.kind === "block") return false;
  return !parent.parameters.some(({ fallback }) => fallback === node);
}

function faultsAt(source: Source, node: Node): Fault[] {
  const instead = ({ start, end }: Range, text: string): Fault[] => [{ start, end, text }];
  const negated = (test: Range): Fault[] => instead(test, `not (${textOf(source, test)})`);
  switch (node.kind) {
    case "compare":
    case "logical":
      return swapped(source, node.operands);
    case "expression":
      return node.children.length === 2 ? swapped(source, node.children) : [];
    case "assign":
      return node.value && node.operator !== "=" ? swapped(source, [...node.targets, node.value]) : [];
    case "if":
      return negated(node.test);
    case "loop":
    case "clause":
      return node.target ? [] : negated(node.head);
    case "not":
      return instead(node, `(${textOf(source, node.operand)})`);
    case "evaluate":
      return node.value.kind === "call" ? instead(node, "pass") : [];
    case "literal":
      return otherConstant(textOf(source, node)).flatMap((text) => instead(node, text));
    default:
      return [];
  }
}

function swapped(source: Source, operands: Range[]): Fault[] {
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

function otherConstant(text: string): string[] {
  if (text === "True" || text === "False") return [text === "True" ? "False" : "True"];
  if (/^\d+$/.test(text)) return [String(BigInt(text) + 1n)];
  if (/^\d+\.\d+$/.test(text)) return [text.replace(/^\d+/, (whole) => String(BigInt(whole) + 1n))];
  return /^[bru]*["']/i.test(text) && !text.includes("\n") ? [text.replace(/"""|'''|["']/, "$&X")] : [];
}
