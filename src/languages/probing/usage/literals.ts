import type { Value, ValueKind } from "../inputs.ts";
import type { Py } from "./tree.ts";

const ATOMS: Record<string, ValueKind> = {
  str: "text",
  bytes: "bytes",
  int: "int",
  float: "float",
  bool: "bool",
  NoneType: "none",
};

/** The value of a constant, or of a negated number. */
export function literalValue(node: Py | undefined): Value | undefined {
  if (node?.type === "UnaryOp" && node.op === "USub") {
    const inner = literalValue(node.operand);
    return typeof inner?.atom === "number" ? { kind: inner.kind, atom: -inner.atom } : undefined;
  }
  const kind = node?.type === "Constant" ? ATOMS[node.kind ?? ""] : undefined;
  return kind && (node?.literal === undefined ? { kind } : { kind, atom: node.literal });
}

/** Source for an integer that is written out or computed from literals, and is too large for a number here. */
export function largeInteger(node: Py | undefined): string | undefined {
  const value = integerOf(node);
  return value !== undefined && (value > 2n ** 53n || value < -(2n ** 53n)) ? String(value) : undefined;
}

function integerOf(node: Py | undefined): bigint | undefined {
  if (node?.type === "Constant")
    return /^(int|large)$/.test(node.kind ?? "") && /^\d+$/.test(String(node.literal))
      ? BigInt(String(node.literal))
      : undefined;
  const left = node?.type === "BinOp" ? integerOf(node.left) : undefined;
  const right = left === undefined ? undefined : integerOf(node?.right);
  if (left === undefined || right === undefined) return undefined;
  if (node?.op === "Sub") return left - right;
  if (right < 0n || right > 512n) return undefined;
  return node?.op === "Pow" ? left ** right : node?.op === "LShift" ? left << right : undefined;
}
