import type { Block, Name, Node } from "../../languages/syntax/tree.ts";
import { contains, findAll } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";

/** Whether a block's statements can stand in the block around `owner`, where its `let`s and `const`s last longer. */
export function canSpill(block: Block, owner: Node, site: Site): boolean {
  const own = findAll(block, "name").filter((name) => name.declares && site.scopes.bindingOf(name)?.within === block);
  const around = owner.parent;
  if (own.length === 0) return true;
  // A `using` ends with its block, and a function would be hoisted further.
  if (
    around?.kind !== "block" ||
    around.isOpen ||
    own.some(({ declares }) => declares === "using" || declares === "function")
  )
    return false;
  const spelt = new Set(own.map(({ name }) => name));
  // The parameters, and a handler's error, cannot be declared again either.
  const reach = around.parent?.kind === "function" || around.parent?.kind === "handler" ? around.parent : around;
  return findAll(reach, "name").every(
    (name) => !spelt.has(name.name) || contains(block, name) || isConfinedInside(name, around, site),
  );
}

/** Whether the statement uses a variable that ends with its own block. */
export function usesBlockVariable(statement: Node, { scopes }: Site): boolean {
  return findAll(statement, "name").some((name) => {
    const within = scopes.bindingOf(name)?.within;
    return within !== undefined && within === statement.parent;
  });
}

function isConfinedInside(name: Name, around: Block, { scopes }: Site): boolean {
  const variable = scopes.bindingOf(name);
  const home = variable?.within ?? variable?.scope.node;
  return home !== undefined && home !== around && home !== around.parent && contains(around, home);
}
