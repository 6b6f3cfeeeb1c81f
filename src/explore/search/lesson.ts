import { existsSync } from "node:fs";
import type { Action, Catalog, SavedStep, SavedValue, Scenario, Step, Value } from "../../languages/probing/inputs.ts";
import { readJsonSync, writeAtomically } from "../../run/files.ts";
import type { Tools } from "../inputs/draft.ts";
import { Draft } from "../inputs/draft.ts";
import { adopted } from "../inputs/fit.ts";

const MOST_EARLIER = 200;

/** Keeps what was learnt of the original, so that an attack does not start from nothing. */
export async function saveLesson(path: string, scenarios: Scenario[], earlier: SavedStep[][] = []): Promise<void> {
  const saved = (step: Step): SavedStep => ({
    id: step.id,
    action: step.action.id,
    type: step.action.on,
    on: step.on,
    args: step.args.map(plain),
  });
  const all = [...scenarios.map((scenario) => scenario.map(saved)), ...earlier.slice(0, MOST_EARLIER)];
  await writeAtomically(path, JSON.stringify(all));
}

export function loadLesson(path: string | undefined): SavedStep[][] {
  return path && existsSync(path) ? readJsonSync<SavedStep[][]>(path) : [];
}

/** Saved or recorded calls as scenarios. Each ends at the first step that the catalog does not know. */
export function revive(saved: SavedStep[][], catalog: Catalog, tools: Tools): Scenario[] {
  const { experience, vocabulary } = tools;
  const known = new Map(
    [...catalog.actions, ...[...catalog.makers.values()].flat(), ...experience.settings].map((action) => [
      action.id,
      action,
    ]),
  );
  const live = ({ action, items, ...rest }: SavedValue): Value => ({
    ...rest,
    // A module that is itself a function has the empty id.
    action: action === undefined ? undefined : known.get(action),
    items: items?.map(live),
  });
  const argumentsOf = (action: Action, args: Value[], draft: Draft): Value[] =>
    action.parameters.flatMap((parameter, index) => {
      const { name, shape, optional, passed } = parameter;
      const given =
        args.find((arg) => arg.name === name) ?? (passed === "positional" && action.on ? args[index] : undefined);
      if (!given || (given.kind === "made" && !given.action)) return optional ? [] : draft.argument(parameter);
      vocabulary.learnResult(given);
      const whole = given.action ? { ...given, items: argumentsOf(given.action, given.items ?? [], draft) } : given;
      return { ...adopted(whole, shape), name, required: !optional };
    });
  return saved.map((steps) => {
    const draft = new Draft(tools);
    const scenario: Scenario = [];
    for (const { id, action: name, type, on, args } of steps) {
      const action = known.get(name) ?? experience.actionsOn(type ?? "").find((option) => option.id === name);
      if (action) scenario.push({ id, action, on, args: argumentsOf(action, args.map(live), draft) });
    }
    return scenario;
  });
}

function plain({ action, items, form, shape: _, ...rest }: Value): SavedValue {
  const flavoured = form && { form: { kind: form.kind, weight: 1, flavour: form.flavour, doubtful: form.doubtful } };
  return { ...rest, ...flavoured, action: action?.id, items: items?.map(plain) };
}
