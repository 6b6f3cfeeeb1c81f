import type { Scenario, Value } from "../../languages/probing/inputs.ts";
import { copyOf, edited, isCollection, isTextual, partsOf, valuesIn, withReplaced } from "./values.ts";

/** Just past where a count gains a digit, which is also past 256 and 1024. */
const LENGTHS: number[] = [12, 130, 1100];
const TEXT_LENGTH = 2100;
/** An item with more parts makes the longest of these too dear. */
const MOST_PARTS = 8;

/** The ways through a change, each with one text or collection made long. Each place in a call has its turn twice. */
export function largeScenarios(ways: Scenario[]): Scenario[] {
  const turns = new Map<object | undefined, number>();
  return ways.flatMap((way) =>
    valuesIn(way).flatMap((value) => {
      const grown = (turns.get(value.form) ?? 0) < (isTextual(value) ? 1 : 2) ? largerThan(value) : [];
      if (grown.length > 0) turns.set(value.form, (turns.get(value.form) ?? 0) + 1);
      return grown.map((large) => withReplaced(way, value, large));
    }),
  );
}

function largerThan(value: Value): Value[] {
  const { kind, atom, form, items = [] } = value;
  if (!form || form.choices) return [];
  if (isTextual(value))
    return atom ? [edited(value, { atom: "".padEnd(TEXT_LENGTH, String(atom)).toWellFormed() })] : [];
  const isOpen = isCollection(value) || (kind === "map" && form.key && !form.fields?.length);
  if (!isOpen || items.length === 0 || partsOf(items).some(({ link }) => link)) return [];
  const filled = (length: number, make: (model: Value, nth: number) => Value): Value =>
    edited(value, { items: Array.from({ length }, (_, nth) => make(items[nth % items.length] as Value, nth)) });
  const lengths = partsOf(items).length > MOST_PARTS * items.length ? LENGTHS.slice(0, -1) : LENGTHS;
  const alike = kind === "map" || kind === "set" ? [] : [filled(12 * items.length, copyOf)];
  // What is done in batches forgets at their borders, so a list ends as it began.
  const longer = lengths.map((length) =>
    filled(length, (model, nth) =>
      alike.length > 0 && nth === length - 1 ? numbered(items[0] as Value, 0) : numbered(model, nth),
    ),
  );
  return [...alike, ...longer];
}

/** A copy that differs in each free number and text, and so takes the model's way without being equal to it. */
function numbered(model: Value, nth: number): Value {
  const { kind, atom, shape, form, items } = model;
  if (items) return edited(model, { items: items.map((item) => numbered(item, nth)) });
  const isFree = shape && !form?.choices && !form?.look && !shape.constants.some((known) => known.atom === atom);
  if (isFree && (kind === "int" || kind === "float")) return edited(model, { atom: Number(atom) + nth });
  return edited(model, isFree && kind === "text" ? { atom: `${atom}${nth}` } : {});
}
