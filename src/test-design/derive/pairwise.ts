import { coveringRows } from "./covering-rows.ts";
import { ModelFault } from "./fault.ts";
import { type Assignment, choicesOf, type Parameter, type Value } from "./parameters.ts";

const maxValues: number = 120;

/** Few rows that hold every pair of values that can occur together. No row matches an exclusion. */
export function pairwise(parameters: Parameter[], excluded: Assignment[]): Assignment[] {
  if (parameters.flatMap(({ values }) => values).length > maxValues) {
    throw new ModelFault(
      `its parameters have more than ${maxValues} values in all. Split it, or use classes of values.`,
    );
  }
  // In a fixed order, so that reordering the model changes no row.
  const ordered = parameters
    .map(({ name, values }) => ({ name, values: values.toSorted((a, b) => (String(a) < String(b) ? -1 : 1)) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const rows = coveringRows(
    ordered.map(({ values }) => values.length),
    choicesOf(ordered, excluded),
  );
  if (rows.length === 0) throw new ModelFault("every combination is excluded. Loosen the exclusions.");
  return rows
    .sort((a, b) => a.map((value, column) => value - (b[column] as number)).find(Boolean) ?? 0)
    .map((row) => {
      const chosen = new Map(ordered.map(({ name, values }, column) => [name, values[row[column] as number]]));
      return Object.fromEntries(parameters.map(({ name }) => [name, chosen.get(name) as Value]));
    });
}
