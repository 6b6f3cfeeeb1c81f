import type { Link, Scenario, Step, Value } from "../../languages/probing/inputs.ts";

/** The values and all their parts, outermost first. */
export function partsOf(values: Value[]): Value[] {
  const found = [...values];
  for (const value of found) if (value.items) found.push(...value.items);
  return found;
}

export function valuesIn(scenario: Scenario): Value[] {
  return partsOf(scenario.flatMap(({ args }) => args));
}

export function linksOf({ on, args }: Step): Link[] {
  return [...(on ? [on] : []), ...partsOf(args).flatMap(({ link }) => link ?? [])];
}

/** Values never change, so what does not hold `target` is shared with the result. */
export function replaced(values: Value[], target: Value, replacement: Value): Value[] {
  let changed = false;
  const result = values.map((value) => {
    const items = value !== target && value.items && replaced(value.items, target, replacement);
    if (value !== target && (!items || items === value.items)) return value;
    changed = true;
    return items ? { ...value, items } : inPlaceOf(target, replacement);
  });
  return changed ? result : values;
}

export function withReplaced(scenario: Scenario, target: Value, replacement: Value): Scenario {
  return scenario.map((step) => {
    const args = replaced(step.args, target, replacement);
    return args === step.args ? step : { ...step, args };
  });
}

export function inPlaceOf({ name, required }: Value, replacement: Value): Value {
  return { ...replacement, name, required };
}

/** Without one step and those that need it. */
export function withoutStep(scenario: Scenario, id: number): Scenario {
  const gone = new Set([id]);
  return scenario.filter((step) => {
    if (linksOf(step).some((link) => gone.has(link.step))) gone.add(step.id);
    return !gone.has(step.id);
  });
}

/** Roughly, how much there is to read. */
export function sizeOf(scenario: Scenario): number {
  return valuesIn(scenario).reduce((sum, value) => sum + sizeOfAtom(value), scenario.length * 12);
}

function sizeOfAtom({ kind, atom }: Value): number {
  if (typeof atom === "number")
    return 2 + Math.log2(Math.abs(atom) + 1) / 2 + (atom < 0 ? 1 : 0) + (atom % 1 ? String(atom).length : 0);
  if (typeof atom !== "string" || (kind !== "text" && kind !== "bytes" && kind !== "decimal"))
    return atom === true ? 3.1 : 3;
  return 2 + atom.length + (atom.match(/[^a-z0-9]/g)?.length ?? 0) / 4 + (atom.match(/[^ -~]/g)?.length ?? 0);
}

export function isTextual({ kind }: Value): boolean {
  return kind === "text" || kind === "bytes";
}

export function isNumeric({ kind }: Value): boolean {
  return kind === "int" || kind === "float" || kind === "decimal";
}

/** Whether its items may be added to, dropped and reordered. */
export function isCollection({ kind, form }: Value): boolean {
  return kind === "list" || kind === "set" || kind === "stream" || (kind === "tuple" && !form?.positions);
}

export function keyOf({ kind, atom, items }: Value): string {
  return `${kind} ${atom} ${items?.map(keyOf).join() ?? ""}`;
}
