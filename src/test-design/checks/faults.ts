interface Item {
  id: string;
}

export function idsOf(...lists: Item[][]): string[] {
  return lists.flat().map(({ id }) => id);
}

/** A fault for each name that an item gives and `known` lacks. */
export function dangling<T extends Item>(
  items: T[],
  named: (item: T) => string | string[],
  kind: string,
  known: string[],
): string[] {
  const exists = new Set(known);
  return items.flatMap((item) =>
    [named(item)]
      .flat()
      .filter((name) => !exists.has(name))
      .map((name) => `${item.id} names the ${kind} ${name}, which does not exist.`),
  );
}

/** A fault for each of `wanted` that `covered` lacks. */
export function uncovered(kind: string, wanted: (Item & { text?: string })[], by: string, covered: string[]): string[] {
  const isCovered = new Set(covered);
  return wanted
    .filter(({ id }) => !isCovered.has(id))
    .map(({ id, text }) => `No ${by} covers the ${kind} ${id}${text ? ` (${text})` : ""}.`);
}

/** Findings and lessons name items by id alone, so an id is one item's in the whole design. */
export function reused(items: Item[], earlier: string[]): string[] {
  const taken = new Set(earlier);
  return items
    .filter(({ id }) => taken.has(id))
    .map(({ id }) => `The id ${id} belongs to an item of an earlier phase.`);
}
