import { groupBy } from "../../languages/probing/group-by.ts";
import type { Scenario, Value } from "../../languages/probing/inputs.ts";
import { isCollection, isTextual, sizeOf, valuesIn, withoutStep, withReplaced } from "./values.ts";

/** Scenarios that are one step simpler, simplest first. Each is still one that a caller could write. */
export function simpler(scenario: Scenario): Scenario[] {
  const last = scenario.at(-1);
  const options: Scenario[] = [
    ...(last && scenario.length > 2 && !last.on ? [[last]] : []),
    ...scenario.map(({ id }) => withoutStep(scenario, id)),
    ...scenario.flatMap((step) =>
      step.args
        .filter(({ required }) => !required)
        .map((arg) =>
          scenario.map((other) =>
            other === step ? { ...step, args: step.args.filter((kept) => kept !== arg) } : other,
          ),
        ),
    ),
    ...valuesIn(scenario).flatMap((value) =>
      simplerValues(value).map((replacement) => withReplaced(scenario, value, replacement)),
    ),
    ...renamings(scenario),
  ];
  const size = sizeOf(scenario);
  const sized = options
    .filter((option) => option.length > 0)
    .map((option): [Scenario, number] => [option, sizeOf(option)]);
  return sized
    .filter(([, other]) => other < size)
    .sort((one, other) => one[1] - other[1])
    .map(([option]) => option);
}

/** Equal values often have to stay equal. */
function renamings(scenario: Scenario): Scenario[] {
  const groups = groupBy(
    valuesIn(scenario).filter(({ shape, form, items }) => shape && !form?.choices && !items),
    ({ kind, atom }) => `${kind} ${atom}`,
  );
  return [...groups.values()].flatMap((equal) => {
    const [first] = equal;
    if (!first || equal.length < 2) return [];
    return simplerValues(first)
      .slice(0, 4)
      .map(({ atom }) => equal.reduce((changed, value) => withReplaced(changed, value, { ...value, atom }), scenario));
  });
}

function simplerValues(value: Value): Value[] {
  const { kind, atom, items = [], form, shape } = value;
  const atoms = (options: (string | number | boolean)[]): Value[] =>
    [...new Set(options)].map((option) => ({ ...value, atom: option }));
  if (!shape || form?.choices) return [];
  if (isTextual(value))
    return atoms([
      "",
      "a",
      "b",
      ...withoutRuns([...String(atom)]).map((characters) => characters.join("")),
      String(atom).replace(/[^ -~\n]/gu, "a"),
    ]);
  if (kind === "bool") return atoms([false]);
  const amount = Number(atom);
  const smaller = [
    0,
    1,
    2,
    -1,
    -amount,
    Math.trunc(amount),
    Math.trunc(amount / 10),
    Math.trunc(amount / 2),
    Math.trunc(amount * 0.9),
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
    return atoms([
      ...smaller.map((option) => String(Math.trunc(option))),
      String(atom)
        .replace(/\d(?=\d*\.)/, "")
        .replace(/^(-?)\./, "$10."),
    ]);
  if (kind === "stream" && shape.forms.some((other) => other.kind === "list"))
    return [
      { ...value, kind: "list", form: shape.forms.find((other) => other.kind === "list") },
      ...fewer(value, items),
    ];
  return isCollection(value) || kind === "map" || kind === "made" || kind === "callback" || kind === "file"
    ? fewer(value, items)
    : [];
}

function fewer(value: Value, items: Value[]): Value[] {
  const keepsRequired = (kept: Value[]): boolean => items.every((item) => !item.required || kept.includes(item));
  const options = [[], ...withoutRuns(items)].filter(
    (kept) => keepsRequired(kept) && (kept.length > 0 || value.kind !== "callback"),
  );
  return options.map((kept) => ({ ...value, items: kept }));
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
