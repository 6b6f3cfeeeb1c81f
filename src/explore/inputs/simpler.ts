import type { Scenario, Step, Value } from "../../languages/probing/inputs.ts";
import { groupBy } from "../../run/collections.ts";
import { edited, isCollection, isTextual, sizeOf, sizeOfValue, valuesIn, withoutStep, withReplaced } from "./values.ts";

/** Only the checks of a public interface are longer, and each of those stands alone. */
const LONGEST = 40;

/** A simplification that is only built if it is tried, since a long scenario has hundreds. */
export interface Simplification {
  saves: number;
  make(): Scenario;
}

/** The ways to make a scenario one step simpler, the boldest first. Each is still one that a caller could write. */
export function simpler(scenario: Scenario): Simplification[] {
  const size = sizeOf(scenario);
  const last = scenario.at(-1);
  const shorter = [
    ...(last && scenario.length > 2 && !last.on ? [[last]] : []),
    ...(scenario.length > LONGEST ? [] : scenario.map(({ id }) => withoutStep(scenario, id))),
  ].filter((option) => option.length > 0);
  const withoutArgument = (step: Step, arg: Value): Simplification => ({
    saves: sizeOfValue(arg),
    make: () =>
      scenario.map((other) => (other === step ? { ...step, args: step.args.filter((kept) => kept !== arg) } : other)),
  });
  const values = valuesIn(scenario);
  return [
    ...shorter.map((option) => ({ saves: size - sizeOf(option), make: () => option })),
    ...scenario.flatMap((step) =>
      step.args.filter(({ required }) => !required).map((arg) => withoutArgument(step, arg)),
    ),
    ...values.slice(0, 60).flatMap((value) => replacements(scenario, [value])),
    ...trimmedTogether(scenario, values),
    // Equal values often have to stay equal.
    ...equalAtoms(values).flatMap((equal) => replacements(scenario, equal).slice(0, 4)),
  ]
    .filter(({ saves }) => saves > 0)
    .sort((one, other) => other.saves - one.saves);
}

/** Two spellings of one text have to lose the same words. */
function trimmedTogether(scenario: Scenario, values: Value[]): Simplification[] {
  const texts = values.filter((value) => isTextual(value) && value.shape && String(value.atom).length > 3);
  const alike = [...groupBy(texts, ({ atom }) => String(atom).trim().toUpperCase()).values()].filter(
    (group) => group.length > 1,
  );
  return alike.flatMap((group) => {
    const options = group.map(({ atom }) =>
      withoutRuns(String(atom).match(/\p{L}+|./gsu) ?? []).map((words) => words.join("")),
    );
    return (options[0] ?? []).map((shorter, index) => ({
      saves: (String(group[0]?.atom).length - shorter.length) * group.length,
      make: () =>
        group.reduce(
          (changed, value, member) =>
            withReplaced(changed, value, edited(value, { atom: options[member]?.[index] ?? shorter })),
          scenario,
        ),
    }));
  });
}

function equalAtoms(values: Value[]): Value[][] {
  const atoms = values.filter(({ shape, form, items }) => shape && !form?.choices && !items);
  return [...groupBy(atoms, ({ kind, atom }) => `${kind} ${atom}`).values()].filter((equal) => equal.length > 1);
}

function replacements(scenario: Scenario, equal: Value[]): Simplification[] {
  const [first] = equal;
  const size = first ? sizeOfValue(first) : 0;
  return (first ? simplerValues(first) : []).map((simple) => ({
    saves: (size - sizeOfValue(simple)) * equal.length,
    make: () =>
      equal.reduce(
        (changed, value) =>
          withReplaced(changed, value, value === first ? simple : edited(value, { atom: simple.atom })),
        scenario,
      ),
  }));
}

function simplerValues(value: Value): Value[] {
  const { kind, atom, items = [], form, shape } = value;
  const atoms = (options: (string | number | boolean)[]): Value[] =>
    [...new Set(options)].map((option) => edited(value, { atom: option }));
  if (!shape || form?.choices) return [];
  if (isTextual(value)) {
    const shorter = withoutRuns([...String(atom)]).map((characters) => characters.join(""));
    return atoms([
      "a",
      "b",
      "",
      ...shorter,
      String(atom).replace(/[^ -~\n]/gu, "a"),
      String(atom).replace(/\p{L}+/gu, "a"),
    ]);
  }
  if (kind === "bool") return atoms([false]);
  const amount = Number(atom);
  const smaller = [
    1,
    0,
    2,
    -1,
    -amount,
    ...[1, 0.1, 0.5, 0.9].map((share) => Math.trunc(amount * share)),
    amount - Math.sign(amount),
  ];
  if (kind === "int") return atoms(smaller);
  if (kind === "float")
    return atoms(
      [...smaller, 0.5, Number(amount.toFixed(1)), Number(amount.toFixed(2))].map((option) =>
        Number(option.toPrecision(14)),
      ),
    );
  if (kind === "decimal")
    return atoms([...smaller.map((option) => String(Math.trunc(option))), String(atom).replace(/\d(?=\d+\.)/, "")]);
  if (kind === "datetime" || kind === "duration")
    return atoms([86_400, 3600, 60, 1].map((unit) => Math.floor(amount / unit) * unit));
  const list = kind === "stream" && shape.forms.find((other) => other.kind === "list");
  if (list) return [edited(value, { kind: "list", form: list }), ...fewer(value, items)];
  return isCollection(value) || /^(map|made|callback|file)$/.test(kind) ? fewer(value, items) : [];
}

function fewer(value: Value, items: Value[]): Value[] {
  const keepsRequired = (kept: Value[]): boolean => items.every((item) => !item.required || kept.includes(item));
  const options = [[], ...withoutRuns(items)].filter(
    (kept) => keepsRequired(kept) && (kept.length > 0 || value.kind !== "callback"),
  );
  return options.map((kept) => edited(value, { items: kept }));
}

/** The list without each half, each quarter and so on, down to single items if it is short. */
function withoutRuns<Item>(items: Item[]): Item[][] {
  const options: Item[][] = [];
  for (
    let run = Math.ceil(items.length / 2);
    run >= 1 && options.length < 60;
    run = run === 1 ? 0 : Math.ceil(run / 2)
  ) {
    for (let start = 0; start < items.length; start += run) options.push(items.toSpliced(start, run));
  }
  return options;
}
