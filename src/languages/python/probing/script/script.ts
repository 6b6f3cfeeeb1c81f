import type { Link, Scenario, Value } from "../../../probing/inputs.ts";
import type { Script } from "../../../probing/specimen.ts";
import { claim, variableName } from "./names.ts";
import { fill, type Surroundings, sourceOf } from "./values.ts";

const CHANGEABLE: ReadonlySet<string> = new Set(["list", "set", "map", "stream", "made", "stub", "callback"]);
const variableNames = new Map<string, string>();

/** A scenario as Python. What a call could change gets a variable, so that it can be looked at afterwards. */
export function scriptOf(scenario: Scenario, module: string, type: Surroundings["type"]): Script | undefined {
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
    if (!variableNames.has(wish)) variableNames.set(wish, variableName(wish));
    const name = claim(taken, variableNames.get(wish) ?? wish);
    variables.set(key, name);
    return name;
  };

  const script: Script = scenario.map(({ id, action, on, args }) => {
    const bindings: [string, string][] = [];
    const sources = args.map((arg) => {
      const source = sourceOf(arg, around);
      if (action.role === "setting" || !isChangeable(arg)) return source;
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
export function pasteable(script: Script): string {
  const all = script.flatMap(([bindings, , source]) => [...bindings.map(([, value]) => value), source]).join("\n");
  const code = all.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, '""');
  const uses = (name: string): number => code.match(new RegExp(`(?<![\\w.])${name}(?![\\w=])`, "gu"))?.length ?? 0;
  return script
    .flatMap(([bindings, target, source]) => [
      ...bindings.map(([name, value]) => `${name} = ${value}`),
      target && uses(target) ? `${target} = ${source}` : source,
    ])
    .join("\n");
}

function isChangeable(value: Value): boolean {
  if (value.kind === "tuple") return (value.items ?? []).some(isChangeable);
  return CHANGEABLE.has(value.kind) || value.form?.flavour === "open" || value.form?.flavour === "bytearray";
}
