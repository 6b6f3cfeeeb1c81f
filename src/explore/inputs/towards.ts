import type { Scenario, Value } from "../../languages/probing/inputs.ts";
import type { Compared } from "../../languages/probing/specimen.ts";
import type { Tools } from "./draft.ts";
import { fitted } from "./fit.ts";
import { matching } from "./patterns.ts";
import { edited, isCollection, isNumeric, isTextual, valuesIn, withReplaced } from "./values.ts";

const LONGEST_LIST = 300;

/** One side of a comparison probably came from the input. Changes the input so that it meets the other side. */
export function towards(scenario: Scenario, [left, right]: Compared, tools: Tools): Scenario {
  const { random } = tools;
  const [had, other] = random.chance(0.7) ? [left, right] : [right, left];
  if (right.name === "regexp") return towards(scenario, [left, matchOf(right, tools), 0], tools);
  const holding = other.items && !had.items && random.chance(0.5) ? withMember(scenario, had, other, tools) : undefined;
  if (holding) return holding;
  // For `x in table`, any member will do.
  const member = other.items && !had.items ? random.pick(other.items) : other;
  const wanted = member?.kind === "pair" ? member.items?.[0] : member;
  if (!wanted) return scenario;
  const values = valuesIn(scenario).filter(({ shape, form }) => shape && !form?.choices);
  const options = values.flatMap((value): [Value, () => Value][] => {
    const change = changeOf(value, had, wanted, tools);
    return change ? [[value, change]] : [];
  });
  if (options.length === 0) return scenario;
  const [target, change] = random.weighted(options, ([value]) => (value.atom === had.atom ? 6 : 1));
  return withReplaced(scenario, target, change());
}

/** The table that something was looked for in may be an input itself, and can then be made to hold it. */
function withMember(scenario: Scenario, sought: Value, table: Value, { random }: Tools): Scenario | undefined {
  const isTable = (value: Value): boolean => isCollection(value) && value.items?.[0]?.atom === table.items?.[0]?.atom;
  const holder = random.pick(valuesIn(scenario).filter(isTable));
  const member = holder?.form?.item && fitted(sought, holder.form.item);
  return member && withReplaced(scenario, holder, edited(holder, { items: [...(holder.items ?? []), member] }));
}

function matchOf({ atom }: Value, { random, vocabulary }: Tools): Value {
  const pattern = vocabulary.learnPattern(String(atom));
  return { kind: "text", atom: pattern ? matching(pattern, random, () => "a") : "" };
}

function changeOf(value: Value, had: Value, wanted: Value, tools: Tools): (() => Value) | undefined {
  if (isTextual(had) && isTextual(wanted))
    return isTextual(value) ? textChange(value, String(had.atom), String(wanted.atom), tools) : undefined;
  if (isNumeric(had) && isNumeric(wanted))
    return numberChange(value, Number(had.atom), Number(wanted.atom) + tools.random.pick([0, 0, 1, -1]), tools);
  if (value.kind !== had.kind || value.kind !== wanted.kind) return undefined;
  if (typeof value.atom === "number")
    return () =>
      edited(value, {
        atom: Number(value.atom) + (((Number(wanted.atom) - Number(had.atom)) * tools.random.pick([1, 1, -1])) % 1e9),
      });
  const fitting = value.shape && fitted(wanted, value.shape);
  return fitting && (() => fitting);
}

function textChange(value: Value, had: string, wanted: string, { random }: Tools): (() => Value) | undefined {
  const text = String(value.atom);
  const start = text.toLowerCase().indexOf(had.toLowerCase(), random.chance(0.5) ? 0 : random.between(0, text.length));
  if (start < 0) return undefined;
  const end = start + had.length;
  // The wanted text may take the place of what was there, or be what was looked for in it.
  const [from = 0, to = 0] = random.pick([
    [start, end],
    [start, end],
    [start, end],
    [start, start],
    [end, end],
    random.times(2, () => start + (had.length >> 1)),
  ]);
  return () => edited(value, { atom: (text.slice(0, from) + wanted + text.slice(to)).toWellFormed() });
}

function numberChange(value: Value, had: number, wanted: number, { random, texts }: Tools): (() => Value) | undefined {
  const { atom, items = [], kind } = value;
  const packed = kind === "bytes" && repacked(String(atom), had, wanted, random);
  if (packed) return () => edited(value, { atom: packed });
  if (isNumeric(value)) {
    const now = Number(atom);
    const moved =
      now === had ? wanted : random.pick([now + wanted - had, now - wanted + had, had ? (now * wanted) / had : wanted]);
    if (!(Math.abs(moved) < 2 ** 53)) return undefined;
    return () =>
      edited(value, {
        atom: kind === "int" ? Math.round(moved) : kind === "float" ? Number(moved.toPrecision(14)) : moved.toFixed(2),
      });
  }
  const length = Math.round((isTextual(value) ? String(atom).length : items.length) + wanted - had);
  if (isTextual(value)) {
    if (String(atom).includes(String(had)) && random.chance(0.7))
      return () => edited(value, { atom: String(atom).replace(String(had), String(wanted)) });
    return length >= 0 && String(atom).length <= had + 40
      ? () => edited(value, { atom: texts.resized(String(atom), length) })
      : undefined;
  }
  if (!isCollection(value) || items.length === 0 || length < 0 || length > LONGEST_LIST) return undefined;
  return () => edited(value, { items: random.times(length, (index) => ({ ...(items[index] ?? random.pick(items)) })) });
}

/** A number that was unpacked from bytes, in either order, is found in them and swapped for the wanted one. */
function repacked(bytes: string, had: number, wanted: number, random: Tools["random"]): string | undefined {
  if (![had, wanted].every((number) => Number.isInteger(number) && number >= 0 && number < 2 ** 32)) return undefined;
  const options = [4, 2, 1]
    .filter((width) => Math.max(had, wanted) < 256 ** width)
    .flatMap((width) => {
      const big = [had, wanted].map((number) => Buffer.from(number.toString(16).padStart(width * 2, "0"), "hex"));
      return [big, big.map((buffer) => Buffer.from(buffer).reverse())].map((pair) =>
        pair.map((buffer) => buffer.toString("latin1")),
      );
    });
  const [from, to] = random.pick(options.filter(([old = ""]) => bytes.includes(old))) ?? [];
  return from && to && random.chance(0.8) ? bytes.replace(from, () => to) : undefined;
}
