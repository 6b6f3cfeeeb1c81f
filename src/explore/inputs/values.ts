import type { Link, Scenario, Step, Value } from "../../languages/probing/inputs.ts";

/** The values and all their parts, outermost first. */
export function partsOf(values: Value[]): Value[] {
  const found = [...values];
  for (const { items } of found) if (items) for (const item of items) found.push(item);
  return found;
}

export function valuesIn(scenario: Scenario): Value[] {
  return partsOf(scenario.flatMap(({ args }) => args));
}

function linksOf({ on, args }: Step): Link[] {
  return [...(on ? [on] : []), ...partsOf(args).flatMap(({ link }) => link ?? [])];
}

/** Values never change, so what does not hold `target` is shared with the result. */
export function replaced(values: Value[], target: Value, replacement: Value): Value[] {
  let changed = false;
  const result = values.map((value) => {
    const items = value !== target && value.items && replaced(value.items, target, replacement);
    if (value !== target && (!items || items === value.items)) return value;
    changed = true;
    return items ? edited(value, { items }) : inPlaceOf(target, replacement);
  });
  return changed ? result : values;
}

export function withReplaced(scenario: Scenario, target: Value, replacement: Value): Scenario {
  return scenario.map((step) => {
    const args = replaced(step.args, target, replacement);
    return args === step.args ? step : { ...step, args };
  });
}

/** Like `{ ...value, ...changes }`, but every result has the same fields in the same order, which V8 needs to be quick. */
export function edited(value: Value, changes: Partial<Value>): Value {
  return {
    kind: changes.kind ?? value.kind,
    atom: changes.atom ?? value.atom,
    items: changes.items ?? value.items,
    name: changes.name ?? value.name,
    required: changes.required ?? value.required,
    action: value.action,
    link: value.link,
    shape: changes.shape ?? value.shape,
    form: changes.form ?? value.form,
  };
}

function inPlaceOf({ name, required }: Value, replacement: Value): Value {
  const placed = edited(replacement, {});
  placed.name = name;
  placed.required = required;
  return placed;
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
  let size = 0;
  for (const { action, args } of scenario) {
    size += action.role === "adjust" || action.role === "setting" ? 40 : 20;
    for (const arg of args) size += sizeOfValue(arg);
  }
  return size;
}

export function sizeOfValue({ kind, atom, items, form }: Value): number {
  let size = form?.doubtful ? 8 : 2;
  if (items) for (const item of items) size += sizeOfValue(item);
  else if (kind === "datetime" || kind === "duration")
    size += [86_400, 3600, 60, 1].filter((unit) => Number(atom) % unit).length + 4;
  else if (kind === "date") size += 4;
  // An empty text or a zero looks like the point of a test even where it is not, so "a" and 1 come first.
  else if (atom === "" || atom === 0) size += 1.2;
  else if (typeof atom === "number")
    size += Math.log2(Math.abs(atom) + 1) + (atom < 0 ? 1 : 0) + (atom % 1 ? String(atom).length : 0);
  else if (typeof atom === "string" && kind !== "code" && kind !== "member") size += sizeOfText(atom);
  return atom === true ? size + 0.1 : size;
}

function sizeOfText(text: string): number {
  let size = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    size += code > 126 || code < 32 ? 1.25 : code < 97 ? 0.25 : code > 98 ? 0.05 : 0;
  }
  return size;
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
  return items ? `${kind} ${atom} ${items.map(keyOf).join()}` : `${kind} ${atom}`;
}

/** A value is told from another by identity when it is changed, so one that stands twice must be copied. */
export function copyOf(value: Value): Value {
  return edited(value, { items: value.items?.map(copyOf) });
}

/** One step, and those that it needs. */
export function withOnly(scenario: Scenario, kept: Step): Scenario {
  const needed = new Set([kept.id]);
  for (const step of scenario.toReversed())
    if (needed.has(step.id)) for (const link of linksOf(step)) needed.add(link.step);
  return scenario.filter(({ id }) => needed.has(id));
}
