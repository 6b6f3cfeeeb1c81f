import type { Assurance, Value } from "../../languages/probing/inputs.ts";
import { groupBy, uniqueBy } from "../../run/collections.ts";
import { isNumeric, keyOf } from "./values.ts";

/** Whether a value goes against what the docs promise of it. Code that checks the promise, and says so in `complaint`, may be given it. */
export function breaksAssurance(value: Value, complaint: string | undefined): boolean {
  return (value.shape?.assurances ?? []).some((assurance) => {
    const isAboutOrder = assurance === "sorted" || assurance === "distinct";
    if (complaint !== undefined && (!isAboutOrder || /sort|order|ascend|duplicate|unique/i.test(complaint)))
      return false;
    return keyOf(honoured(value, assurance)) !== keyOf(value) || isWronglyEmpty(value, assurance);
  });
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
  if (assurance === "finite" && kind === "code" && /nan|inf/i.test(String(value.atom)))
    return { ...value, kind: "float", atom: 1 };
  if (!items || (kind !== "list" && kind !== "stream")) return value;
  if (assurance === "sorted") return { ...value, items: sortedWhicheverWay(items) };
  if (assurance !== "distinct") return value;
  // Pairs are told apart by what comes first.
  return {
    ...value,
    items: uniqueBy(items, (item) => keyOf(item.kind === "tuple" ? (item.items?.[0] ?? item) : item)),
  };
}

/** The docs may mean any field of a record, so each is put in order by itself. */
function sortedWhicheverWay(items: Value[]): Value[] {
  if (!items.every(({ kind }) => kind === "map" || kind === "made")) return items.toSorted(inOrder);
  const nameOf = (field: Value): unknown => field.name ?? field.items?.[0]?.atom;
  const columns = groupBy(
    items.flatMap((item) => item.items ?? []),
    nameOf,
  );
  for (const column of columns.values()) column.sort(inOrder);
  return items.map((item) => ({
    ...item,
    items: item.items?.map((field) => columns.get(nameOf(field))?.shift() ?? field),
  }));
}

function inOrder(one: Value, other: Value): number {
  const [left, right] = [one, other].map((value) => (isNumeric(value) ? Number(value.atom) : (value.atom ?? 0)));
  const byItems = one.items?.map((item, index) => inOrder(item, other.items?.[index] ?? item)).find(Boolean);
  return byItems ?? (left === right ? 0 : (left ?? 0) < (right ?? 0) ? -1 : 1);
}
