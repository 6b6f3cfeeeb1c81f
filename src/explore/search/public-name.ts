import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Outline } from "../../languages/probing/specimen.ts";

export const WHOLE_MODULE: string = "(module)";

/** The dotted public name that a step uses. What is done to a plain result goes by the call that gave it. */
export function publicName(scenario: Scenario, index: number): string {
  const step = scenario[index];
  if (!step) return WHOLE_MODULE;
  const { id, label, template, on, role } = step.action;
  if (label === "public interface") {
    const [, quoted, dotted] =
      /^interface\w*\(\{module\}, ["'](.*)["']\)|^\(\{module\}\.(.*?)\.__name__/.exec(template) ?? [];
    return (quoted ?? dotted ?? "__all__").replace(/^\./, "") || "default";
  }
  if (id === "check:import" || id === "script") return WHOLE_MODULE;
  if (role === "setting" || /^waiting /.test(label)) return publicName(scenario, index - 1);
  const owner = on && /^(?!function:|object:)[\p{ID_Continue}.]+:([\p{ID_Continue}$.]*)$/u.exec(on)?.[1];
  if (on === undefined) return id.replace(/^[\p{ID_Continue}.]+:|^\.|=$/gu, "").replace(/^\./, "") || "default";
  const member = id.startsWith(`${on}.`)
    ? id.slice(on.length + 1).replace(/=$/, "")
    : /^\{on\}\.(\p{ID_Continue}+)( =|$)/u.exec(template)?.[1];
  if (owner !== undefined && member) return [owner, member].filter(Boolean).join(".");
  return publicName(
    scenario,
    scenario.findIndex((each) => each.id === step.on?.step),
  );
}

/** Where a name is defined, or else passed on, in the file itself. */
export function lineOf(name: string, { statements }: Outline): number | undefined {
  const own = statements.filter(({ file }) => !file);
  const [head = ""] = name.split(".");
  const found =
    own.find(({ defines, scope }) => defines === name || scope === name) ??
    own.find(({ scope, binds, reads }) => !scope && (head in binds || reads.includes(head)));
  return found?.line;
}
