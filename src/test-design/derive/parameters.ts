import { ModelFault, refuseRepeats } from "./fault.ts";

export type Value = string | number | boolean;
export type Assignment = Record<string, Value>;

export interface Parameter {
  name: string;
  values: Value[];
}

/** A parameter and one of its values, each by position. */
export type Choice = [parameter: number, value: number];

/** Each assignment as choices. Values match by spelling, since YAML makes `1` and `"1"` easy to mix up. */
export function choicesOf(parameters: Parameter[], assignments: Assignment[]): Choice[][] {
  const names = parameters.map(({ name }) => name);
  const spellings = parameters.map(({ values }) => values.map(String));
  refuseRepeats("name", names);
  for (const values of spellings) refuseRepeats("value", values);
  return assignments.map((assignment) =>
    Object.entries(assignment).map(([name, value]): Choice => {
      const parameter = names.indexOf(name);
      const values = spellings[parameter];
      if (!values) throw new ModelFault(`"${name}" is not declared. Choose from: ${names.join(", ")}.`);
      if (!values.includes(String(value))) {
        throw new ModelFault(`"${value}" is not a value of ${name}. Choose from: ${values.join(", ")}.`);
      }
      return [parameter, values.indexOf(String(value))];
    }),
  );
}

export function spelt(assignment: Assignment): string {
  return Object.entries(assignment)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");
}
