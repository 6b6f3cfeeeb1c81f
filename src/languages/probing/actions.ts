import type { Action, Parameter, Value } from "./inputs.ts";
import { only } from "./usage/parameters.ts";

export const HOW_MANY: Parameter = oneOf("most", [50, 50, 50, 1, 2, 0].map(String));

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

/** A parameter that takes only these pieces of source. */
export function oneOf(name: string, sources: string[]): Parameter {
  return only(name, { kind: "code", weight: 1, choices: sources.map((atom): Value => ({ kind: "code", atom })) });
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
