import type { Action, Parameter } from "./inputs.ts";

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
