import { descendants, dottedName, isFunction, type Py } from "../../../probing/usage/tree.ts";
import type { AttributeView } from "../probe.ts";

/** By class: the public attributes that its methods set on `self`, or that it declares. */
export function attributesOf(tree: Py): Map<string, string[]> {
  const classes = descendants(tree).filter(({ type }) => type === "ClassDef");
  return new Map(
    classes.map((node) => {
      const stored = assignedAttributes(node, isSelf);
      const declared = (node.body ?? []).flatMap((member) =>
        member.type === "AnnAssign" ? (member.target?.id ?? []) : [],
      );
      return [node.name ?? "", [...new Set([...stored, ...declared])].filter((name) => !name.startsWith("_"))];
    }),
  );
}

/** A new attribute is no change of behaviour, and nor is one that became a property. */
export function attributeView(original: Py, candidate: Py | undefined): AttributeView {
  if (!candidate) return { hidden: [], computed: [] };
  const [before = new Set<string>(), after = new Set<string>()] = [original, candidate].map(
    (tree) => new Set([...attributesOf(tree).values()].flat()),
  );
  const [wereProperties, properties] = [decorated(original, /property$/), decorated(candidate, /property$/)];
  const stored = new Set(assignedAttributes(original, () => true));
  const computed = [...before]
    .filter((name) => properties.includes(name))
    .concat([...after].filter((name) => wereProperties.includes(name)));
  const added = [...after, ...attributesOfFunctions(candidate)].filter(
    (name) => !before.has(name) && !stored.has(name),
  );
  return {
    hidden: [...added, ...decorated(candidate, /cached_property$/)].filter((name) => !computed.includes(name)),
    computed,
  };
}

/** Attributes that methods assign after construction. Those are the object's own state, which callers leave alone. */
export function stateAttributes(tree: Py): Set<string> {
  const methods = descendants(tree).filter((node) => isFunction(node) && !/^__(post_)?init__$/.test(node.name ?? ""));
  return new Set(methods.flatMap((method) => assignedAttributes(method, isSelf)));
}

/** As in `wrapper.calls = 0`. */
function attributesOfFunctions(tree: Py): string[] {
  const functions = new Set(descendants(tree).flatMap((node) => (isFunction(node) ? (node.name ?? []) : [])));
  return assignedAttributes(tree, (owner) => functions.has(owner));
}

/** Each `name` of an `owner.name = ...` under the node. An owner that is no plain name is passed as "". */
function assignedAttributes(node: Py, isOwner: (owner: string) => boolean): string[] {
  return descendants(node).flatMap(({ ctx, value, attr }) =>
    ctx === "Store" && isOwner(value?.id ?? "") ? (attr ?? []) : [],
  );
}

function isSelf(owner: string): boolean {
  return owner === "self";
}

function decorated(tree: Py, decorator: RegExp): string[] {
  return descendants(tree)
    .filter((node) => node.decorator_list?.some((each) => decorator.test(dottedName(each) ?? "")))
    .map(({ name = "" }) => name);
}
