import type { Value, ValueKind } from "../../../probing/inputs.ts";
import type { Py } from "../tree.ts";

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
