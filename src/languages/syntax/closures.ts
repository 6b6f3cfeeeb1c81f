import type { Binding, Scopes } from "./scopes.ts";
import type { Name, Node } from "./tree.ts";
import { ancestors, contains, some } from "./walk.ts";

/** These are done with a function by the time they return. */
const CALLS_AT_ONCE: RegExp =
  /^(forEach|(flatM|m)ap|filter|reduce(Right)?|some|every|find(Last)?(Index)?|sort(ed)?|toSorted|replace(All)?|from|subn?|min|max)$/;

/** Tells whether a use of a function's variable may run after the call that made the variable has returned. */
export function outlastingCheck(scopes: Scopes): (use: Name, variable: Binding) => boolean {
  const outlasts = (use: Node, maker: Node, seen: Set<Node>): boolean =>
    ancestors(use).some((inner) => {
      if ((inner.kind !== "function" && inner.kind !== "lambda") || inner === maker) return false;
      if (!contains(maker, inner) || !contains(inner.body, use) || seen.has(inner)) return false;
      seen.add(inner);
      if (inner.kind === "lambda") return !isUsedAtOnce(inner);
      if (some(inner.body, (node) => node.kind === "suspend" && node.form === "yield")) return true;
      const value = inner.parent?.kind === "expression" ? inner.parent : undefined;
      if (value && isUsedAtOnce(value)) return false;
      const name = value ? nameGivenTo(value) : inner.name;
      const binding = name && scopes.bindingOf(name);
      if (binding?.scope.kind !== "function") return true;
      const uses = binding.references.filter((each) => each !== name);
      return uses.length === 0 || uses.some((each) => !isUsedAtOnce(each) || outlasts(each, maker, seen));
    });
  return (use, { scope }) => scope.kind === "function" && outlasts(use, scope.node, new Set());
}

function nameGivenTo({ parent }: Node): Name | undefined {
  const [target] = parent?.kind === "assign" ? parent.targets : [];
  return target?.kind === "name" ? target : undefined;
}

function isUsedAtOnce(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === "group" || (parent?.kind === "keyword" && parent.parent?.kind === "call"))
    return isUsedAtOnce(parent);
  if (parent?.kind !== "call") return false;
  const { callee } = parent;
  // Python's own `map` and `filter` are lazy.
  if (callee.kind === "name" && callee !== node) return /^(sorted|min|max|reduce)$/.test(callee.name);
  return callee === node || (callee.kind === "member" && CALLS_AT_ONCE.test(callee.name));
}
