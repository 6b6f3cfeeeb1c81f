import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../run/errors.ts";
import type { Filter, ItemChanges } from "../skills/types.ts";

/** An object with an `id`, in a top-level list of an artifact. */
interface Item {
  id: string;
  list: string;
  fields: Record<string, unknown>;
}

export function itemsOf(data: unknown): Item[] {
  return topLevel(data).flatMap(([list, value]) =>
    (Array.isArray(value) ? value : []).filter(isItem).map(({ id, ...fields }) => ({ id: String(id), list, fields })),
  );
}

/** A field that holds a list matches by any of its elements. */
export function matches({ id, fields }: Item, filter: Filter): boolean {
  return Object.entries(filter).every(([field, wanted]) =>
    [field === "id" ? id : fields[field]].flat().some((value) => value !== undefined && wanted.includes(String(value))),
  );
}

/** The filter with one more `field=value`. */
export function withCondition(filter: Filter, text: string): Filter {
  const [, field, value] = /^\s*([^=]*[^=\s])\s*=\s*(.*\S)\s*$/s.exec(text) ?? [];
  if (!field || !value) throw new UsageError("A filter is a field and its value, such as priority=P0.");
  return { ...filter, [field]: [...(new Map(Object.entries(filter)).get(field) ?? []), value] };
}

export function filterText(filter: Filter): string {
  return Object.entries(filter)
    .map(([field, values]) => `${field}=${values.join(" or ")}`)
    .join(" and ");
}

export function changesBetween(before: unknown, after: unknown): ItemChanges {
  const [old, now] = [byId(before), byId(after)];
  return {
    added: [...now.keys()].filter((id) => !old.has(id)),
    changed: [...now.keys()].filter((id) => old.has(id) && !isDeepStrictEqual(old.get(id), now.get(id))),
    removed: [...old.keys()].filter((id) => !now.has(id)),
  };
}

/** What two revisions in a row come to. */
export function followedBy(first: ItemChanges, second: ItemChanges): ItemChanges {
  const ids = [
    ...new Set([first, second].flatMap(({ added, changed, removed }) => [...added, ...changed, ...removed])),
  ];
  const isNew = (id: string): boolean =>
    first.added.includes(id) || (second.added.includes(id) && !first.removed.includes(id));
  const isGone = (id: string): boolean =>
    second.removed.includes(id) || (first.removed.includes(id) && !second.added.includes(id));
  return {
    added: ids.filter((id) => isNew(id) && !isGone(id)),
    changed: ids.filter((id) => !isNew(id) && !isGone(id)),
    removed: ids.filter((id) => !isNew(id) && isGone(id)),
  };
}

export function duplicateIds(data: unknown): string[] {
  const seen = new Set<string>();
  const twice = itemsOf(data).filter(({ id }) => seen.has(id) || !seen.add(id));
  return [...new Set(twice.map(({ id }) => `The id ${id} is used more than once.`))];
}

/** An item that was within the filter may leave it: "make the P1 cases P0" is a fair revision. */
export function scopeFaults(before: unknown, after: unknown, filter: Filter): string[] {
  const outside = (data: unknown): string[] => itemsOf(data).flatMap((item) => (matches(item, filter) ? [] : item.id));
  const [kept, strays, scope] = [new Set(outside(before)), new Set(outside(after)), filterText(filter)];
  const { added, changed, removed } = changesBetween(before, after);
  const faults = [
    ...changed.filter((id) => kept.has(id)).map((id) => `${id} is outside the filter ${scope}, but was changed.`),
    ...removed.filter((id) => kept.has(id)).map((id) => `${id} is outside the filter ${scope}, but was removed.`),
    ...added.filter((id) => strays.has(id)).map((id) => `The new item ${id} does not match the filter ${scope}.`),
  ];
  const [old, now] = [restOf(before, kept), restOf(after, kept)];
  for (const key of new Set([...old.keys(), ...now.keys()])) {
    if (isDeepStrictEqual(old.get(key) ?? [], now.get(key) ?? []) || faults.length > 0) continue;
    faults.push(`In "${key}", what is outside the filter ${scope} was changed or put in another order.`);
  }
  return faults.map((fault) => `Scope: ${fault}`);
}

/** Items that stayed as they were but for their id. A `borrowed` id names another phase's item, and follows that. */
export function renumberings(before: unknown, after: unknown, borrowed: Set<string>): string[] {
  const { added, changed, removed } = changesBetween(before, after);
  const [arrived, left] = [new Set([...added, ...changed]), new Set([...removed, ...changed])];
  const old = itemsOf(before);
  return itemsOf(after).flatMap(({ id, list, fields }) => {
    if (!arrived.has(id) || borrowed.has(id)) return [];
    const [twin, another] = old.filter((item) => item.list === list && isDeepStrictEqual(item.fields, fields));
    return twin && !another && left.has(twin.id) ? `${twin.id} was renumbered as ${id}. Keep its id.` : [];
  });
}

function byId(data: unknown): Map<string, Item> {
  return new Map(itemsOf(data).map((item) => [item.id, item]));
}

/** The artifact without the items that a revision may touch. */
function restOf(data: unknown, kept: Set<string>): Map<string, unknown> {
  const stays = (each: unknown): boolean => !isItem(each) || kept.has(String(each.id));
  return new Map(topLevel(data).map(([key, value]) => [key, Array.isArray(value) ? value.filter(stays) : value]));
}

function topLevel(data: unknown): [string, unknown][] {
  return data && typeof data === "object" && !Array.isArray(data) ? Object.entries(data) : [["the top level", data]];
}

function isItem(value: unknown): value is { id: string | number } {
  return ["string", "number"].includes(typeof Object(value).id);
}
