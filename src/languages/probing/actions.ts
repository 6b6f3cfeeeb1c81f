import { oneOf, only } from "./forms.ts";
import type { Action, Parameter, Scenario } from "./inputs.ts";

export const HOW_MANY: Parameter = only("most", oneOf([50, 50, 50, 1, 2, 0].map(String)));

/** What a caller of any language does with a promise, an iterator or a collection. */
export function sharedProtocolActions(
  type: string,
  templates: Record<"awaiting" | "iterating" | "clearing", string>,
): Action[] {
  const action = actionMaker(type);
  if (type === "awaitable") return [action("awaiting", templates.awaiting)];
  if (type === "container") return [action("clearing it", templates.clearing, { result: "", role: "tamper" })];
  const isIterator = type === "iterator" || type === "generator";
  return isIterator ? [action("iterating", templates.iterating, { result: "taken", parameters: [HOW_MANY] })] : [];
}

/** What is compared before any search: the import, and then each look at the public interface. */
export function checkScenarios(importAgain: string, looks: string[]): Scenario[] {
  const action = { id: "check:import", label: "import", template: importAgain, parameters: [], result: "{module}" };
  const steps = looks.map((template, id) => ({
    id,
    args: [],
    action: { id: `check:${template}`, label: "public interface", template, parameters: [], result: "found" },
  }));
  return [[{ id: 0, action, args: [] }], ...(steps.length > 0 ? [steps] : [])];
}

/** Makes the actions on one type. */
export function actionMaker(type: string): (label: string, template: string, rest?: Partial<Action>) => Action {
  return (label, template, rest) => ({
    id: `${type} ${label}`,
    label,
    template,
    parameters: [],
    result: "result",
    on: type,
    ...rest,
  });
}

/** Makes the actions that vary one thing which the code asked of its surroundings. */
export function settingMaker(asked: string): (label: string, template: string, parameters?: Parameter[]) => Action {
  return (label, template, parameters = []) => ({
    id: `${asked} ${label}`,
    label,
    template,
    parameters,
    role: "setting",
  });
}
