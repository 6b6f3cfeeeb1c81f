import type { Scenario, Value, ValueKind } from "../../languages/probing/inputs.ts";
import type { Specimen, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { edited, valuesIn, withReplaced } from "../inputs/values.ts";

const MOST_CALLS = 16_000;
const MOST_PLACES = 8;
const MOST_STEPS = 3;
const MOST_VALUES = 16;
const SUSPECTS_PER_PLACE = 3;
const BELOW_ZERO = 250;
/** The first of January 2021, from which seven years hold each date on each day of the week. */
const FIRST_DAY = 18_628;
const DAYS = 2600;
/** Where a number gains a digit or a unit, rounding may carry into it. */
const EDGES: number[] = [1e4, 1e5, 1e6, 1e9, 2 ** 20, 3600, 86_400, 3_600_000].flatMap((edge) =>
  countFrom(edge - 60, 62),
);
const ROUNDS: RegExp = /^(round|floor|ceil|trunc|divmod|quantize|toFixed|toPrecision)$/;
const DIVIDES: RegExp = /"(Div|FloorDiv|Mod)"|"operator":"[/%]=?"/;
/** What the count stands for in each kind. A language's `counters` must say the same. */
const ATOMS: Partial<Record<ValueKind, (count: number) => Value["atom"]>> = {
  int: (count) => count,
  float: (count) => count / 100,
  decimal: (count) => (count / 100).toFixed(2),
  date: (count) => count * 86_400,
  datetime: (count) => count * 86_400,
};

interface Place {
  way: Scenario;
  value: Value;
  /** The way, with a count in that place. */
  counting: Scenario;
}

/**
 * Rounding and calendars go wrong on one value in thousands. So the probes run through such a place by themselves, far
 * quicker than by scenarios, and give only checksums. Returns the scenarios at which those differ, to be played in full.
 */
export async function sweep(
  specimen: Specimen,
  ways: Scenario[],
  changed: Statement[],
  until: number,
): Promise<Scenario[]> {
  const isArithmetic = changed.some(
    ({ signature, reads }) => DIVIDES.test(signature) || reads.some((name) => ROUNDS.test(name)),
  );
  const all = ways.filter(isPlain).flatMap((way) => placesIn(way, specimen, isArithmetic));
  const distinct = [...groupBy(all, settingOf).values()].flatMap((alike) => alike.slice(0, 1));
  const places = distinct
    .sort((one, other) => valuesIn(one.way).length - valuesIn(other.way).length)
    .slice(0, MOST_PLACES);
  const found = await Promise.all(
    places.map(async ({ way, value, counting }) => {
      const counts = isDay(value)
        ? countFrom(FIRST_DAY, DAYS)
        : [...EDGES, ...countFrom(-BELOW_ZERO, MOST_CALLS / places.length - EDGES.length)];
      const scripts = [specimen.script(counting) ?? []];
      const [before = [], after = []] = await Promise.all(
        [specimen.original, specimen.candidate].map(
          async (probe) => (await probe?.play(scripts, { counts, until }))?.[0]?.checksums,
        ),
      );
      const parted = counts.slice(0, Math.min(before.length, after.length)).filter((_, at) => before[at] !== after[at]);
      // The docs may rule out what is below zero, so those must not crowd out the rest.
      return [...groupBy(parted, (count) => count < 0).values()]
        .flatMap((side) => side.sort((one, other) => Math.abs(one) - Math.abs(other)).slice(0, SUSPECTS_PER_PLACE))
        .map((count) => withReplaced(way, value, edited(value, { atom: ATOMS[value.kind]?.(count) })));
    }),
  );
  return found.flat();
}

/** Short, and with nothing that needs the surroundings to be set up or awaited. */
function isPlain(way: Scenario): boolean {
  const values = valuesIn(way);
  return (
    way.length <= MOST_STEPS &&
    way.every(({ action }) => action.role !== "setting" && !action.template.includes("world.")) &&
    values.length <= MOST_VALUES &&
    values.every(({ kind }) => !/^(callback|stream|file)$/.test(kind))
  );
}

function placesIn(way: Scenario, { catalog }: Specimen, isArithmetic: boolean): Place[] {
  return valuesIn(way).flatMap((value) => {
    const counter = catalog.counters[value.kind];
    if (!counter || !value.form || value.form.choices || value.form.flavour || !(isArithmetic || isDay(value)))
      return [];
    return { way, value, counting: withReplaced(way, value, { kind: "code", atom: counter }) };
  });
}

/** Alike for places whose calls differ only in numbers and texts that the code does not name. */
function settingOf({ way, value }: Place): string {
  const isNamed = ({ kind, atom, shape, form }: Value): boolean =>
    kind === "bool" ||
    Boolean(form?.choices) ||
    (kind === "text" && Boolean(shape?.constants.some((known) => known.atom === atom)));
  const parts = valuesIn(way).map((part) => (part === value ? part.kind : isNamed(part) ? part.atom : ""));
  return `${way.map(({ action }) => action.id)} ${parts}`;
}

function isDay({ kind }: Value): boolean {
  return kind === "date" || kind === "datetime";
}

function countFrom(first: number, length: number): number[] {
  return Array.from({ length }, (_, index) => first + index);
}
