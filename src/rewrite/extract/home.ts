import { fullEnd } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { ClassNode, FunctionNode, Node, Range } from "../../languages/syntax/tree.ts";
import { enclosing, findAll, siblings, some, textOf } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";

/** Decorators that compile or rewrite a function's own code, and would not know a helper. */
const COMPILING = /jit|script|kernel|vectorize|cython|guvectorize|autograph|\btf\./i;

/** Through what a method reaches another of its class. */
export interface Receiver {
  kind: "instance" | "class";
  /** As the caller spells it. */
  text: string;
  /** Absent in a static method. */
  binding?: Binding;
}

/** Undefined for a plain function, and "unfit" where no function can be added beside this one. */
export function receiverOf(home: FunctionNode, site: Site): Receiver | undefined | "unfit" {
  const { source, scopes, file } = site;
  const decorators = source.text.slice(home.start, home.body.header.start);
  const outer = enclosing(home).at(-1);
  if (outer?.kind === "function" || COMPILING.test(decorators) || home.typeParameters.length > 0) return "unfit";
  const path = site.prefix ? site.prefix.slice(0, -1).split(".") : outer?.kind === "class" ? [outer.name.name] : [];
  if (path.length === 0) return undefined;
  const owner = findAll(file.source.root, "class").find(({ name }) => name.name === path.at(-1));
  if (!owner || !takesNewMembers(owner, site)) return "unfit";
  if (/@\s*staticmethod/.test(decorators)) {
    // The class is reached by its name, which must still mean the class, and not be needed while it is being made.
    const isPlain =
      file.scopes.module.bindings.get(owner.name.name)?.references.filter(({ use }) => use !== "read").length === 1;
    return path.length === 1 && isPlain && owner.start === owner.body.header.start
      ? { kind: "class", text: owner.name.name }
      : "unfit";
  }
  const [first] = home.parameters;
  const binding = first && !first.isRest ? scopes.bindingOf(first.name) : undefined;
  // Any other name suggests a function that is only kept in the class, and is called with something else.
  if (
    !binding ||
    !/^(self|cls|mcs|mcls|klass)$/.test(binding.name) ||
    binding.references.filter(({ use }) => use !== "read").length > 1
  )
    return "unfit";
  const isOfClass =
    /@\s*classmethod/.test(decorators) || /^__(new|init_subclass|class_getitem)__$/.test(home.name.name);
  return { kind: isOfClass ? "class" : "instance", text: binding.name, binding };
}

/** Where a new function goes: after its caller, and after those that the caller uses before it. */
export function placeAfter(home: FunctionNode, cut: Range, { source }: Site): number {
  const earlier: Node[] = [];
  const mentions = (root: Node, name: string, before: number): boolean =>
    some(root, (node) => (node.kind === "name" || node.kind === "member") && node.name === name && node.start < before);
  for (const next of siblings(home).after) {
    const isUsedEarlier =
      next.kind === "function" &&
      (mentions(home, next.name.name, cut.start) ||
        earlier.some((other) => mentions(other, next.name.name, other.end)));
    if (!isUsedEarlier) break;
    earlier.push(next);
  }
  return fullEnd(source, earlier.at(-1) ?? home);
}

/** A protocol would demand the new member of others, and a proxy would not find it. */
function takesNewMembers(owner: ClassNode, { file }: Site): boolean {
  const isProtocol = /\b(Protocol|Interface)\b/.test(
    textOf(file.source, owner.body.header).replace(/^class\s+\w+/, ""),
  );
  return (
    !isProtocol &&
    !owner.body.statements.some((member) => member.kind === "function" && member.name.name === "__getattribute__")
  );
}
