import { ModelFault } from "./fault.ts";
import { type Assignment, type Choice, choicesOf, type Parameter, spelt } from "./parameters.ts";

interface Rule {
  /** A condition left out does not matter. */
  when: Assignment;
  outcome: string;
}

const maxCombinations: number = 65_536;
const maxShown: number = 20;

/** The combinations that no rule decides, and those that two rules decide differently. */
export function decisionFaults(conditions: Parameter[], rules: Rule[]): string[] {
  const choices = choicesOf(
    conditions,
    rules.map(({ when }) => when),
  );
  if (conditions.reduce((product, { values }) => product * values.length, 1) > maxCombinations) {
    throw new ModelFault(`the table has more than ${maxCombinations} combinations. Split it.`);
  }
  const faults = [
    ...conflicts(rules, choices),
    ...gaps(conditions, choices, {}).map((gap) => `gap: no rule decides ${spelt(gap)}. Add one.`),
  ];
  return faults.length > maxShown
    ? [...faults.slice(0, maxShown), `and ${faults.length - maxShown} more faults.`]
    : faults;
}

function conflicts(rules: Rule[], choices: Choice[][]): string[] {
  const overlap = (a: Choice[] = [], b: Choice[] = []): boolean =>
    a.every(([condition, value]) => b.every((other) => other[0] !== condition || other[1] === value));
  return rules.flatMap((first, i) =>
    rules.flatMap((second, j) => {
      if (j <= i || first.outcome === second.outcome || !overlap(choices[i], choices[j])) return [];
      const both = spelt({ ...first.when, ...second.when }) || "every combination";
      return `conflict: rules ${i + 1} and ${j + 1} both match ${both}, with "${first.outcome}" and "${second.outcome}". Narrow one.`;
    }),
  );
}

/** Splits only on conditions that a rule still asks about, so that one gap stands for many combinations. */
function gaps(conditions: Parameter[], open: Choice[][], given: Assignment): Assignment[] {
  if (open.length === 0) return [given];
  if (open.some((rule) => rule.length === 0)) return [];
  const split = open.flat().reduce((least, [condition]) => Math.min(least, condition), Infinity);
  const { name, values } = conditions[split] as Parameter;
  return values.flatMap((value, index) => {
    const matching = open.filter((rule) =>
      rule.every(([condition, wanted]) => condition !== split || wanted === index),
    );
    const rest = matching.map((rule) => rule.filter(([condition]) => condition !== split));
    return gaps(conditions, rest, { ...given, [name]: value });
  });
}
