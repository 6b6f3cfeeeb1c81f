import { changes } from "../../languages/syntax/data-flow.ts";
import type { Binding, Scopes } from "../../languages/syntax/scopes.ts";
import type { Node } from "../../languages/syntax/tree.ts";
import { contains, enclosing } from "../../languages/syntax/walk.ts";
import type { Leaf } from "./repeats.ts";

/** One variable of the merged code, and what stands for it in each copy. */
export interface Column {
  /** For each copy: a local variable, or the spelling of a literal or a global. */
  values: (Binding | string)[];
  /** Each place where it occurs, as that place's leaf in each copy. */
  places: Leaf[][];
  isAssigned: boolean;
}

/** Lines up the copies' leaves, less those that are the same everywhere. Undefined if no one function can stand for all. */
export function columnsOf(copies: Leaf[][], scopes: Scopes): Column[] | undefined {
  const homes = copies.map(([first]) => first && enclosing(first).at(-1));
  // A JavaScript function also sees the variables of those around it, and so will the new one.
  const isOuter = ({ scope }: Binding, home: Node | undefined): boolean =>
    scope.kind === "module" || (scopes.rules.declaresNames && !!home && !contains(home, scope.node));
  const columns = new Map<string, Column>();
  for (const index of (copies[0] as Leaf[]).keys()) {
    const leaves = copies.map((copy) => copy[index] as Leaf);
    const values = leaves.map((leaf, copy) => valueIn(leaf, scopes, (variable) => isOuter(variable, homes[copy])));
    if (values.every((value) => typeof value === "string" && value === values[0])) continue;
    if (!leaves.every((leaf, copy) => typeof values[copy] !== "string" || isConstant(leaf, scopes))) return undefined;
    const key = values
      .map((value) => (typeof value === "string" ? value : `\0${value.references[0]?.start}`))
      .join("\n");
    const column = columns.get(key) ?? { values, places: [], isAssigned: false };
    column.places.push(leaves);
    column.isAssigned ||= leaves.some((leaf) => leaf.kind === "name" && changes(leaf));
    columns.set(key, column);
  }
  const all = [...columns.values()];
  // `a = f(); g(a)` and `a = f(); g(b)` are not the same code.
  const isTangled = (column: Column): boolean =>
    all.some((other) => other !== column && other.values.some((value, copy) => value === column.values[copy]));
  return all.some((column) => column.isAssigned && isTangled(column)) ? undefined : all;
}

export function spellingOf(value: Binding | string | undefined): string {
  return typeof value === "object" ? value.name : (value ?? "");
}

function valueIn(leaf: Leaf, scopes: Scopes, isOuter: (variable: Binding) => boolean): Binding | string {
  if (leaf.kind === "literal") return leaf.text;
  const binding = scopes.bindingOf(leaf);
  return binding && !isOuter(binding) ? binding : leaf.name;
}

/** An argument is read before the code runs, and also when the code would never have reached it. */
function isConstant(leaf: Leaf, scopes: Scopes): boolean {
  if (leaf.kind === "literal") return true;
  const binding = scopes.bindingOf(leaf);
  // In JavaScript `window` may not exist, and an import follows the variable that it names.
  if (scopes.rules.declaresNames && !binding?.references.some(({ declares }) => declares === "function")) return false;
  if (!binding) return scopes.isBuiltin(leaf.name, leaf) && !/^(_|WindowsError)/.test(leaf.name);
  const [birth, ...rebirths] = binding.references.filter(({ use }) => use !== "read");
  if (!birth || rebirths.length > 0 || (birth.parent?.end ?? 0) > leaf.start) return false;
  return (
    birth.use === "write" &&
    birth.parent?.parent === scopes.module.node &&
    enclosing(birth).length <= 2 &&
    birth.parent.kind !== "loop"
  );
}
