import { reachable, type Slot, teach } from "../slots.ts";
import { bestGuess, hasEvidence, joinContainerParts } from "./rank.ts";
import type { Py } from "./tree.ts";
import { Walker } from "./walker.ts";

export type { FunctionSlots, Walker } from "./walker.ts";

/** How a module uses its values. The candidate's uses are added to the original's wherever callers meet both. */
export function inferUses(original: Py, candidate: Py | undefined): Walker {
  const walker = new Walker(true).walk(original);
  const other = candidate && new Walker(false).walk(candidate);
  if (other) addCandidate(walker, other);
  const roots = [...walker.functions.values()].flatMap(({ parameters }) => [...parameters.values()]);
  roots.push(...walker.globals.values(), ...walker.instances.values());
  // Each round makes more of the next one clear: a list's items may turn out to be dicts.
  for (let round = 0; round < 3; round++) {
    for (const version of other ? [other, walker] : [walker]) followCalls(version);
    if (!walker.usesArrays) for (const slot of reachable(roots)) slot.use("no arrays");
    joinContainerParts(roots);
    matchClasses(roots, walker.instances);
  }
  // Where a function's own code says nothing of a parameter, what its callers pass does.
  for (const { argument, parameter } of walker.calls)
    if (!hasEvidence(parameter)) teach(parameter, argument, 0.7, isAboutStructure);
  return walker;
}

function followCalls({ calls, returns }: Walker): void {
  // Helpers are mostly written before their callers or after them, so one of the two orders goes all the way.
  for (const { argument, parameter } of [...calls, ...calls.toReversed()]) {
    if (argument.marked("class ").length === 0) teach(argument, parameter, 1, (mark) => mark !== "defined here");
    if (parameter.parts.size === 0 && parameter.marked("maybe ").length === 0)
      for (const value of argument.kin.constants.values()) parameter.holds(value);
  }
  for (const { returned, result } of returns) {
    teach(returned, result, 0.5, isAboutStructure);
    teach(result, returned, 1, isAboutStructure);
  }
}

function isAboutStructure(mark: string): boolean {
  return /^(has|lacks|class) |^(open|reread|awaited|is pattern)$/.test(mark);
}

function addCandidate(original: Walker, candidate: Walker): void {
  const key = ({ scope, node }: { scope: string; node: Py }): string => `${scope} ${node.name}`;
  const counterparts = new Map([...candidate.functions.values()].map((found) => [key(found), found.parameters]));
  for (const found of original.functions.values()) {
    if (found.node.type === "Lambda" || /(^|\.)_(?!_init__)/.test(found.scope)) continue;
    for (const [name, slot] of found.parameters) {
      if (name !== "self" && name !== "cls") slot.unify(counterparts.get(key(found))?.get(name));
    }
  }
}

/** An object with just the attributes that one of the module's classes has is taken for an instance of it. */
function matchClasses(roots: Slot[], instances: Map<string, Slot>): void {
  const classes = [...new Set([...instances.values()].map((instance) => instance.root))];
  for (const slot of reachable(roots)) {
    const asked = [...slot.parts.keys()].filter((label) => label.startsWith(".") && !label.startsWith(".__"));
    if (asked.length === 0 || slot.marked("class ").length > 0) continue;
    const [match, other] = classes.filter((instance) => asked.every((label) => instance.parts.has(label)));
    if (match && !other && bestGuess(slot) === "object" && !isPartOf(slot, match)) slot.unify(match);
  }
}

/** A wrapper's `self.inner.close()` does not make `inner` another wrapper. */
function isPartOf(slot: Slot, instance: Slot): boolean {
  const onlyCalled = [...slot.parts].every(([label, part]) => !label.startsWith(".") || part.kin.uses.has("call"));
  return onlyCalled && [...instance.parts.values()].some((part) => part.root === slot.root);
}
