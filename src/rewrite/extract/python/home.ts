import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { ClassNode, FunctionNode, Source } from "../../../languages/syntax/tree.ts";
import { enclosing, findAll, namesIn, only, siblings, some, textOf } from "../../../languages/syntax/walk.ts";
import { remembered } from "../../../run/remember.ts";
import type { Site } from "../../rule.ts";

/** Decorators that compile or rewrite a function's own code, and would not know a helper. */
const COMPILING = /jit|script|kernel|vectorize|cython|guvectorize|autograph|\btf\./i;

const SEES_MEMBERS =
  /\bdef __(getattribute|dir)__\b|\b(dir|getmembers)\((type\()?(self|cls)(\.__class__)?[),]|\bvars\((cls|type\(self\)|self\.__class__)\)/;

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
  const decorators = decoratorsOf(home, source);
  const outer = enclosing(home).at(-1);
  if (outer?.kind === "function" || isCompiled(home, site)) return "unfit";
  const path = site.prefix ? site.prefix.slice(0, -1).split(".") : outer?.kind === "class" ? [outer.name.name] : [];
  // The helper of a decorated function goes before it, which needs a statement to follow.
  if (path.length === 0) return decorators && siblings(home).before.length === 0 ? "unfit" : undefined;
  const owner = ownerOf(home, site);
  if (!owner || !takesNewMembers(owner, site) || isBorrowed(home, owner, file)) return "unfit";
  if (/@\s*staticmethod/.test(decorators)) {
    // The class is reached by its name, which must still mean the class, and not be needed while it is being made.
    const isPlain =
      file.scopes.module.bindings.get(owner.name.name)?.references.filter(({ use }) => use !== "read").length === 1;
    const isShadowed = some(
      home,
      (node) => node.kind === "name" && node.name === owner.name.name && node.use !== "read",
    );
    return path.length === 1 && isPlain && owner.start === owner.body.header.start && !isShadowed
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
  // Outside a metaclass, something that is not spelt `@classmethod` must be handing it the class.
  const isMetaclass = /\(.*(\btype|Meta|Type)\b/s.test(textOf(file.source, owner.body.header));
  if (binding.name !== "self" && !isOfClass && !isMetaclass) return "unfit";
  return { kind: isOfClass ? "class" : "instance", text: binding.name, binding };
}

/** The class of a method. Undefined too if two of the file's classes have its name. */
export function ownerOf(home: FunctionNode, { prefix, file }: Site): ClassNode | undefined {
  const outer = enclosing(home).at(-1);
  if (!prefix) return outer?.kind === "class" ? outer : undefined;
  return only(classesIn(file.source).filter(({ name }) => name.name === prefix.split(".").at(-2)));
}

/** Whether the class's body or other code takes the bare function, to call it on who knows what. */
function isBorrowed({ name: { name } }: FunctionNode, owner: ClassNode, { source }: Site["file"]): boolean {
  const taken = `${owner.name.name}.${name}`;
  const isStatic = owner.body.statements.some(
    (member) =>
      member.kind === "function" &&
      member.name.name === name &&
      /@\s*(static|class)method/.test(decoratorsOf(member, source)),
  );
  const isTakenOutside =
    !isStatic &&
    source.text.includes(taken) &&
    new RegExp(`(?<![\\w.])${taken}\\b(?!\\(\\s*self\\b)`).test(withoutProse(source));
  return readInBody(owner).has(name) || isTakenOutside;
}

const readInBody = remembered(({ body }: ClassNode): Set<string> => {
  const names = body.statements.flatMap((member) => (member.kind === "function" ? [] : namesIn(member)));
  return new Set(names.flatMap(({ name, use }) => (use === "read" ? name : [])));
});

const withoutProse = remembered(({ text }: Source): string =>
  text.replace(/("""|''')[\s\S]*?\1|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*/g, ""),
);

const classesIn = remembered((source: Source): ClassNode[] => findAll(source.root, "class"));

const listingClassesIn = remembered((source: Source): ClassNode[] =>
  classesIn(source).filter((each) => SEES_MEMBERS.test(textOf(source, each))),
);

/** The module-level class of this method, if its helpers have to stay outside it. */
export function closedClassOf(home: FunctionNode, site: Site): ClassNode | undefined {
  const owner = enclosing(home).at(-1);
  const isFit = owner?.kind === "class" && owner.parent === site.file.source.root && !isCompiled(home, site);
  return isFit && !takesNewMembers(owner, site) ? owner : undefined;
}

function isCompiled(home: FunctionNode, { source }: Site): boolean {
  return COMPILING.test(decoratorsOf(home, source)) || home.typeParameters.length > 0;
}

/** A protocol would demand the new member of others, a proxy would not find it, and a listing would show it. */
function takesNewMembers(owner: ClassNode, { file: { source } }: Site): boolean {
  const bases = ({ body }: ClassNode): string[] =>
    textOf(source, body.header)
      .match(/\p{ID_Continue}+/gu)
      ?.slice(2) ?? [];
  const isKin = (other: ClassNode): boolean =>
    other === owner || bases(owner).includes(other.name.name) || bases(other).includes(owner.name.name);

  return !bases(owner).some((base) => /^(Protocol|Interface)$/.test(base)) && !listingClassesIn(source).some(isKin);
}

export function decoratorsOf({ start, body }: FunctionNode, { text }: Source): string {
  return text.slice(start, body.header.start);
}
