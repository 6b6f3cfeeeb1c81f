import { changes } from "./data-flow.ts";
import type { Binding, Scopes } from "./scopes.ts";
import type { Call, Expression, Name, ValueType } from "./tree.ts";

const ALWAYS_BOOLEAN = new Set(["is", "is not", "in", "not in"]);

/** The exact built-in type of a value, where the code proves it. Annotations are not proof: they admit subclasses. */
export function knownType(node: Expression, scopes: Scopes, asking: Binding[] = []): ValueType | undefined {
  const typeOf = (each: Expression): ValueType | undefined => knownType(each, scopes, asking);
  switch (node.kind) {
    case "literal":
    case "collection":
    case "expression":
      return node.type;
    case "comprehension":
      return node.type === "generator" ? undefined : node.type;
    case "group":
      return typeOf(node.inner);
    case "not":
      return "bool";
    case "compare":
      // An array's `==` gives an array.
      return scopes.rules.declaresNames ||
        node.operators.every((each) => ALWAYS_BOOLEAN.has(each)) ||
        node.operands.every(typeOf)
        ? "bool"
        : undefined;
    case "logical":
      return common(node.operands.map(typeOf));
    case "call":
      return node.isNew ? "object" : scopes.rules.resultTypes.get(builtinCalled(node, scopes) ?? "");
    case "name": {
      const binding = scopes.bindingOf(node);
      if (binding?.scope.kind !== "function" || asking.includes(binding) || asking.length > 3) return undefined;
      if (scopes.rules.declaresNames && !isSetFromTheStart(binding)) return undefined;
      return common(binding.references.filter(changes).map((name) => assignedType(name, scopes, [...asking, binding])));
    }
    default:
      return undefined;
  }
}

/** Whether evaluating this runs none of the user's code, so that it may be moved, repeated or dropped. Names are taken as bound. */
export function isPure(node: Expression, scopes: Scopes): boolean {
  const partsArePure = (): boolean => node.children.every((child) => isPure(child as Expression, scopes));
  switch (node.kind) {
    case "name":
      return node.use === "read";
    case "literal":
      return node.children.length === 0;
    case "group":
      return partsArePure();
    case "collection":
      // Sets and dictionaries hash what goes into them.
      return node.type === "list" || node.type === "tuple" ? partsArePure() : node.children.length === 0;
    case "compare":
      return node.operators.every((each) => each.startsWith("is")) && partsArePure();
    case "not":
    case "logical":
      return partsArePure() && node.children.every((child) => knownType(child as Expression, scopes));
    default:
      return false;
  }
}

export function builtinCalled({ callee }: Call, scopes: Scopes): string | undefined {
  return callee.kind === "name" && scopes.isBuiltin(callee.name, callee) ? callee.name : undefined;
}

export function booleanValue(node: Expression | undefined): boolean | undefined {
  return node?.kind === "literal" && node.type === "bool" ? /^t/i.test(node.text) : undefined;
}

/** A `var` is undefined before its declaration has run, and wherever a branch skipped it. */
function isSetFromTheStart({ references: [first], isCaptured, scope }: Binding): boolean {
  if (first?.declares !== "var") return first?.declares !== undefined;
  const holder = first.parent?.parent?.parent;
  const isAtTop = (holder?.kind === "loop" ? holder.parent : holder)?.parent === scope.node;
  return first.use === "write" && isAtTop && !isCaptured;
}

function assignedType(name: Name, scopes: Scopes, asking: Binding[]): ValueType | undefined {
  const { parent } = name;
  if (parent?.kind !== "assign" || !parent.value) return undefined;
  const type = knownType(parent.value, scopes, asking);
  return parent.operator === "=" || (type === "int" && /^[-+*]=$/.test(parent.operator)) ? type : undefined;
}

function common(types: (ValueType | undefined)[]): ValueType | undefined {
  return types.every((type) => type === types[0]) ? types[0] : undefined;
}
