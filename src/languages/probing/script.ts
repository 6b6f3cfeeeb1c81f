import type { Action, Link, Scenario, Value } from "./inputs.ts";
import { CHANGEABLE } from "./inputs.ts";
import { claim } from "./names.ts";
import type { Script } from "./specimen.ts";

/** How the parts of a value that point outside it are written. */
export interface Surroundings {
  module: string;
  link(link: Link): string;
  /** Source for a class, by its key. */
  type(key: string): string;
}

/** How a language writes a scenario. */
export interface Spelling {
  sourceOf(value: Value, around: Surroundings): string;
  fill(action: Action, args: Value[], sources: string[], on: string, module: string): string;
  /** A name close to `wish` that is valid, and hides nothing that a scenario needs. */
  variableName(wish: string): string;
  /** For what the language lets a call change, beside collections and objects. */
  isChangeable?(value: Value): boolean;
  binding(name: string, source: string): string;
}

/** Writes each scenario once. */
export function scriptWriter(
  spelling: Spelling,
  module: string,
  type: Surroundings["type"],
): (scenario: Scenario) => Script | undefined {
  const scripts = new WeakMap<Scenario, Script | undefined>();
  const names = new Map<string, string>();
  const variableName = (wish: string): string => {
    if (!names.has(wish)) names.set(wish, spelling.variableName(wish));
    return names.get(wish) ?? wish;
  };
  const remembering = { ...spelling, variableName };
  return (scenario) => {
    if (!scripts.has(scenario)) scripts.set(scenario, scriptOf(scenario, remembering, module, type));
    return scripts.get(scenario);
  };
}

/** What a call could change gets a variable, so that it can be looked at afterwards. */
function scriptOf(
  scenario: Scenario,
  { sourceOf, fill, variableName, isChangeable: isAlsoChangeable }: Spelling,
  module: string,
  type: Surroundings["type"],
): Script | undefined {
  const taken = new Set([module]);
  const variables = new Map<string, string>();
  let broken = false;
  const link = ({ step, parameter = "", path }: Link): string => {
    const variable = variables.get(`${step} ${parameter}`);
    broken ||= variable === undefined;
    return variable + path;
  };
  const around: Surroundings = { module, link, type };
  const declare = (wish: string, key: string): string => {
    const name = claim(taken, variableName(wish));
    variables.set(key, name);
    return name;
  };

  const script: Script = scenario.map(({ id, action, on, args }) => {
    const bindings: [string, string][] = [];
    const sources = args.map((arg) => {
      const source = sourceOf(arg, around);
      if (action.role === "setting" || !(isChangeable(arg) || isAlsoChangeable?.(arg))) return source;
      const name = declare(arg.name ?? "value", `${id} ${arg.name}`);
      bindings.push([name, source]);
      return name;
    });
    const source = fill(action, args, sources, on ? link(on) : "", module);
    const target = action.result === "{module}" ? module : action.result ? declare(action.result, `${id} `) : null;
    return [bindings, target, source];
  });
  return broken ? undefined : script;
}

/** The script as a person would type it: a variable that is used once is written in its place. */
export function pasteable(script: Script, { binding }: Spelling): string {
  const all = script.flatMap(([bindings, , source]) => [...bindings.map(([, value]) => value), source]).join("\n");
  const code = all.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, '""');
  const uses = (name: string): number => code.match(new RegExp(`(?<![\\w.])${name}(?![\\w=])`, "gu"))?.length ?? 0;
  return script
    .flatMap(([bindings, target, source]) => [
      ...bindings.map(([name, value]) => binding(name, value)),
      target && uses(target) ? binding(target, source) : source,
    ])
    .join("\n");
}

function isChangeable(value: Value): boolean {
  if (value.kind === "tuple") return (value.items ?? []).some(isChangeable);
  return CHANGEABLE.has(value.kind) || value.form?.flavour === "open" || value.form?.flavour === "bytearray";
}
