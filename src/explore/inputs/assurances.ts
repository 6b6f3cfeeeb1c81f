import type { Assurance, Value } from "../../languages/probing/inputs.ts";
import { isNumeric, keyOf } from "./values.ts";

/** Whether a value goes against what the docs promise of it. */
export function breaksAssurance(value: Value): boolean {
  return (
    value.shape?.assurances?.some(
      (assurance) => keyOf(honoured(value, assurance)) !== keyOf(value) || isWronglyEmpty(value, assurance),
    ) ?? false
  );
}

export function withAssurances(value: Value): Value {
  return value.shape?.assurances?.reduce(honoured, value) ?? value;
}

function isWronglyEmpty({ items, atom }: Value, assurance: Assurance): boolean {
  return assurance === "non-empty" && (items?.length === 0 || atom === "");
}

function honoured(value: Value, assurance: Assurance): Value {
  const { items, kind } = value;
  if (assurance === "positive" || assurance === "non-negative") {
    if (kind === "list" && items) return { ...value, items: items.map((item) => honoured(item, assurance)) };
    const amount = Number(value.atom);
    if (!isNumeric(value) || amount > 0 || (amount === 0 && assurance === "non-negative")) return value;
    return { ...value, atom: kind === "decimal" ? String(-amount || 1) : -amount || 1 };
  }
  if (!items || (kind !== "list" && kind !== "stream")) return value;
  if (assurance === "sorted") return { ...value, items: items.toSorted(inOrder) };
  return assurance === "distinct"
    ? { ...value, items: [...new Map(items.map((item) => [keyOf(item), item])).values()] }
    : value;
}

function inOrder(one: Value, other: Value): number {
  const [left, right] = [one, other].map((value) => (isNumeric(value) ? Number(value.atom) : (value.atom ?? 0)));
  const byItems = one.items?.map((item, index) => inOrder(item, other.items?.[index] ?? item)).find(Boolean);
  return byItems ?? (left === right ? 0 : (left ?? 0) < (right ?? 0) ? -1 : 1);
}
