import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Action, Catalog, Link, Scenario, Value } from "../../languages/probing/inputs.ts";
import type { Experience } from "../inputs/experience.ts";
import { adopted, fitted } from "../inputs/fit.ts";

interface SavedStep {
  id: number;
  action: string;
  type?: string;
  on?: Link;
  args: SavedValue[];
}

type SavedValue = Omit<Value, "action" | "items" | "shape"> & { action?: string; items?: SavedValue[] };

/** Keeps what was learnt of the original, so that an attack does not start from nothing. */
export function saveLesson(path: string, scenarios: Scenario[]): void {
  const saved = scenarios.map((scenario) =>
    scenario.map(
      ({ id, action, on, args }): SavedStep => ({ id, action: action.id, type: action.on, on, args: args.map(plain) }),
    ),
  );
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, JSON.stringify(saved));
  renameSync(`${path}.new`, path);
}

/** A scenario ends at the first step that no longer makes sense. */
export function loadLesson(path: string | undefined, catalog: Catalog, experience: Experience): Scenario[] {
  if (!path || !existsSync(path)) return [];
  const known = new Map(
    [...catalog.actions, ...[...catalog.makers.values()].flat(), ...experience.settings].map((action) => [
      action.id,
      action,
    ]),
  );
  const revive = ({ action, items, ...rest }: SavedValue): Value => ({
    ...rest,
    action: known.get(action ?? ""),
    items: items?.map(revive),
  });
  return (JSON.parse(readFileSync(path, "utf8")) as SavedStep[][]).map((saved) => {
    const scenario: Scenario = [];
    for (const { id, action: name, type, on, args } of saved) {
      const action = known.get(name) ?? experience.actionsOn(type ?? "").find((option) => option.id === name);
      const values = action && args.map((arg) => shaped(revive(arg), action, fitted));
      if (!action || !values?.every((value) => value !== undefined)) break;
      scenario.push({ id, action, on, args: values });
    }
    return scenario;
  });
}

/** Real calls, with each argument given the shape of its parameter. */
export function shapedExamples({ examples }: Catalog): Scenario[] {
  return examples.map((scenario) =>
    scenario.map((step) => ({ ...step, args: step.args.flatMap((arg) => shaped(arg, step.action, adopted) ?? []) })),
  );
}

function shaped(value: Value, action: Action, shape: typeof fitted): Value | undefined {
  const parameter = action.parameters.find(({ name }) => name === value.name);
  if (!parameter) return undefined;
  const fitting = value.link ? { ...value, shape: parameter.shape } : shape(value, parameter.shape);
  return fitting && { ...fitting, name: value.name, required: !parameter.optional };
}

function plain({ action, items, form, shape: _, ...rest }: Value): SavedValue {
  const flavoured = form?.flavour ? { form: { kind: form.kind, weight: 1, flavour: form.flavour } } : {};
  return { ...rest, ...flavoured, action: action?.id, items: items?.map(plain) };
}
