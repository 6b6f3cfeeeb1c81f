import { changes, isLiveAfter, isLiveOnError, referencesIn } from "../../languages/syntax/data-flow.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Expression, Index, Loop, Name, Node } from "../../languages/syntax/tree.ts";
import { knownType } from "../../languages/syntax/values.ts";
import { contains, enclosing, findAll, textOf } from "../../languages/syntax/walk.ts";
import type { PythonRule, PythonSite } from "../rule.ts";
import type { Edit } from "../types.ts";
import { isFrameInspected } from "./branches.ts";
import { isRemovable, retarget, withoutLines } from "./loop-edits.ts";
import { argumentOf, assigned, isUnshared, localOf } from "./shapes.ts";

const KEYWORDS =
  /^(and|assert|async|await|break|continue|def|del|elif|except|finally|for|from|global|import|nonlocal|not|return|try|while|with|yield)$/;

export const iterateDirectly: PythonRule = {
  name: "iterate-directly",
  family: "readability",
  summary: "A loop over positions or keys that looks each item up takes the items themselves.",
  example: {
    before: `def show(users):
    names = sorted(users)
    for i in range(len(names)):
        if names[i]:
            print(i, names[i])
`,
    after: `def show(users):
    names = sorted(users)
    for i, name in enumerate(names):
        if name:
            print(i, name)
`,
  },
  propose(node, site) {
    if (node.kind !== "loop" || node.isAsync || node.otherwise) return;
    const [key, subject] = [localOf(node.target, site), iterated(node.head, site)];
    const collection = localOf(subject?.name, site);
    // Another thread or a callee could resize a collection that it shares.
    if (!key || !subject || !collection || !isUnshared(collection, node, site)) return;
    if (referencesIn(node.body, key).some(changes)) return;
    const home = enclosing(node).at(-1) as Node;
    if (isFrameInspected(node, site)) return;
    const uses = referencesIn(node.body, collection).map(({ parent }) => parent as Node);
    const isLookup = (use: Node): use is Index =>
      textOf(site.source, use) === `${collection.name}[${key.name}]` && localOf(use.children[1], site) === key;
    if (uses.length === 0 || !uses.every(isLookup) || uses.some(mayBeStored)) return;

    const item =
      namedByFirstLine(node, uses, site) ?? (subject.isDict ? undefined : namedAfresh(collection, uses, home, site));
    if (!item) return;
    const needsKey =
      referencesIn(node.body, key).length > uses.length ||
      key.references.some((name) => !contains(node, name) && name.use === "read" && !isRebound(name, key)) ||
      isLiveAfter(node, key) ||
      isLiveOnError(node, key);
    const header = retarget(node, headerOf(subject, needsKey ? key.name : undefined, item.name, site), site);
    if (!header || (subject.isDict ? !needsKey : needsKey && !site.scopes.isBuiltin("enumerate", node))) return;
    return {
      why: `The loop takes each item of \`${collection.name}\` directly, and no longer looks it up.`,
      edits: [header, ...item.edits],
      gain: 20,
    };
  },
};

interface Iterated {
  name: Name;
  isDict: boolean;
}

interface Item {
  name: string;
  edits: Edit[];
}

/** `range(len(items))` over a list or tuple, or the keys of a dictionary. A mapping can have positions for keys too. */
function iterated(head: Expression, site: PythonSite): Iterated | undefined {
  const counted = argumentOf("len", argumentOf("range", head, site), site);
  const isKeys = head.kind === "call" && head.args.length === 0 && head.callee.kind === "member";
  const name =
    counted ?? (isKeys && head.callee.kind === "member" && head.callee.name === "keys" ? head.callee.object : head);
  if (name.kind !== "name") return;
  const type = knownType(name, site.scopes);
  return (counted ? type === "list" || type === "tuple" : type === "dict") ? { name, isDict: !counted } : undefined;
}

function headerOf({ name, isDict }: Iterated, key: string | undefined, item: string, { print }: PythonSite): string {
  if (!key) return print.overItems(item, name);
  return isDict ? print.overEntries(key, item, name) : print.overNumbered(key, item, name);
}

function namedByFirstLine({ body }: Loop, uses: Index[], site: PythonSite): Item | undefined {
  const [first, second] = body.statements;
  const given = assigned(first);
  if (!first || !second || !given || uses.length > 1 || given.value !== uses[0] || !isRemovable(first, site)) return;
  const variable = localOf(given.target, site);
  return variable && { name: variable.name, edits: [withoutLines(first, site)] };
}

function namedAfresh({ name: plural }: Binding, uses: Index[], home: Node, { scopes }: PythonSite): Item | undefined {
  const name = /^([a-z_]{2,}(?:[^aeiosu]|[^chiosxz]e))s$/.exec(plural)?.[1];
  if (!name || KEYWORDS.test(name) || scopes.rules.builtins.has(name)) return;
  if (findAll(home, "name").some((each) => each.name === name)) return;
  // `f"{names[i]=}"` prints its own source.
  if (uses.some(({ parent }) => parent?.kind === "literal" || parent?.parent?.kind === "literal")) return;
  return { name, edits: uses.map(({ start, end }) => ({ start, end, text: name })) };
}

/** Whether the item is, or lies in, something that is assigned or deleted. */
function mayBeStored(use: Node): boolean {
  const { parent } = use;
  if (parent?.kind === "assign") return parent.targets.includes(use as Expression);
  if (parent?.kind === "loop" || parent?.kind === "clause") return parent.target === use;
  if (parent?.kind === "collection" || parent?.kind === "group" || parent?.kind === "spread")
    return mayBeStored(parent);
  return parent?.kind === "statement" || (parent?.kind === "expression" && parent.parent?.kind === "with");
}

/** Whether this read lies in another loop that binds the same variable. */
function isRebound(name: Name, key: Binding): boolean {
  return enclosing(name).some((each) => each.kind === "loop" && key.references.includes(each.target as Name));
}
