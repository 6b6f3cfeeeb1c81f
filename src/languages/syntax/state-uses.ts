import type { StateUse } from "../probing/specimen.ts";
import { outlastingCheck } from "./closures.ts";
import type { Language } from "./language.ts";
import { lineFinder } from "./lines.ts";
import { type Binding, resolveScopes } from "./scopes.ts";
import type { Name, Node, Source } from "./tree.ts";
import { ancestors, namesIn, textOf } from "./walk.ts";

const ALTERS: RegExp =
  /^(add|append(left)?|clear|delete|discard|extend(left)?|insert|move_to_end|pop(left|item)?|push|put(_nowait)?|remove|reverse|rotate|set(default)?|(un)?shift|sort|splice|subtract|update|write)$/;
const HANDS_OUT_A_PART: RegExp = /^(get|setdefault|find|values|items|entries)$/;
const SELF: RegExp = /^(self|this|cls)$/;

type Kept = Pick<StateUse, "name" | "isShared" | "closure">;

/** Where functions read or write what outlasts a call: the variables of the module and of closures, and the fields of classes and objects. */
export function stateUsesIn(language: Pick<Language, "parse" | "scopeRules">, text: string): StateUse[] {
  const source = language.parse(text);
  const scopes = resolveScopes(source, language.scopeRules);
  const lineOf = lineFinder(text);
  const names = namesIn(source.root);
  const isClass = ({ references }: Binding): boolean => references.some(({ parent }) => parent?.kind === "class");
  const madeAtTop = new Set(names.filter((name) => isCalled(name) && !homeOf(name)).map(({ name }) => name));
  const outlasts = outlastingCheck(scopes);

  /** The state that a name leads to, and whether every caller meets the same. */
  const stateOf = (name: Name, hops: number): Kept | undefined => {
    const [binding, { parent }] = [scopes.bindingOf(name), name];
    const isOuter = binding !== undefined && (binding.scope.kind === "module" || isWrapper(binding.scope.node));
    if (SELF.test(name.name) || (isOuter && isClass(binding))) {
      if (parent?.kind !== "member" || isCalled(parent)) return undefined;
      const owner = ancestors(name).find((node) => node.kind === "class");
      const isShared =
        isOuter || !owner || madeAtTop.has(owner.name.name) || isOfClass(source, name, owner, parent.name);
      return { name: parent.name, isShared };
    }
    if (isOuter) return isVariable(binding) ? { name: name.name, isShared: true } : undefined;
    if (binding?.isCaptured && isVariable(binding) && binding.references.some((each) => outlasts(each, binding))) {
      const closure = { maker: binding.scope.node.start, isInMaker: !outlasts(name, binding) };
      return { name: name.name, isShared: false, closure };
    }
    return holderOf(name, hops);
  };
  // After `bucket = table[key]`, a change to the bucket is one to the table.
  const holderOf = (name: Name, hops: number): Kept | undefined => {
    const holders =
      hops > 0 && name.use === "read" ? (scopes.bindingOf(name)?.references.flatMap(takenFrom) ?? []) : [];
    return holders.map((holder) => stateOf(holder, hops - 1)).find(Boolean);
  };

  return names.flatMap((name): StateUse[] => {
    if (name.use === "redirect" || !homeOf(name)) return [];
    const own = stateOf(name, 0);
    const holder = !own || own.closure ? holderOf(name, 2) : undefined;
    if (!(own || holder) || isParameter(name)) return [];
    const access = accessOf(source, name);
    const statement = ancestors(name).find(({ parent }) => parent?.kind === "block") ?? name;
    const lines: StateUse["lines"] = [lineOf(statement.start), lineOf(name.start)];
    const writes = access !== "reads";
    return [
      ...(own ? [{ ...own, lines, reads: access !== "writes", writes }] : []),
      ...(holder && writes ? [{ ...holder, lines, reads: false, writes }] : []),
    ];
  });
}

/** `total += 1` and `log.append(x)` show nothing of what was there, but `return stack.pop()` does. */
function accessOf(source: Source, name: Name): "reads" | "writes" | "both" {
  const path = pathFrom(name);
  const { parent } = path;
  const holder = parent?.kind === "collection" ? parent : path;
  const writer = holder.parent;
  const writing = (node: Node): "writes" | "both" =>
    node.kind === "assign" || node.kind === "statement" || node.parent?.kind === "evaluate" ? "writes" : "both";
  if (!parent || !writer) return "reads";
  if (name.use !== "read") return writing(writer);
  if (path !== name) {
    const isTarget =
      writer.kind === "assign"
        ? writer.targets.some((target) => target === holder)
        : writer.kind === "bind"
          ? writer.children[0] === holder &&
            !writer.children.some((each) => each.kind === "name" && each.use === "write")
          : /^(statement|expression)$/.test(writer.kind) && /^del(ete)?\s/.test(textOf(source, writer));
    if (isTarget) return writing(writer);
    if (path.kind === "member" && isCalled(path)) return ALTERS.test(path.name) ? writing(parent) : "reads";
  }
  // As in `heappush(queue, item)` and `next(counter)`.
  const isHandedOn = parent.kind === "call" && parent.callee !== path;
  return isHandedOn && (parent.parent?.kind === "evaluate" || /^next\(|heap/.test(textOf(source, parent)))
    ? "both"
    : "reads";
}

/** The whole of `name.part[key].get(other).method`. */
function pathFrom(node: Node): Node {
  const { parent } = node;
  if ((parent?.kind === "member" || parent?.kind === "index") && parent.object === node) return pathFrom(parent);
  const call = node.kind === "member" && HANDS_OUT_A_PART.test(node.name) && isCalled(node) ? parent : undefined;
  const further = call && pathFrom(call);
  return further && further !== call ? further : node;
}

/** The name at the start of what a local variable is set to, or loops over. */
function takenFrom({ use, parent }: Name): Name[] {
  if (use === "read") return [];
  const owner = parent?.kind === "collection" || parent?.kind === "variables" ? parent.parent : parent;
  let node: Node | undefined = owner?.kind === "assign" ? owner.value : owner?.kind === "loop" ? owner.head : undefined;
  while (node && node.kind !== "name") {
    const isPart: boolean =
      node.kind === "call" && node.callee.kind === "member" && HANDS_OUT_A_PART.test(node.callee.name);
    node = isPart || /^(member|index|group|logical)$/.test(node.kind) ? node.children[0] : undefined;
  }
  return node ? [node] : [];
}

function isVariable({ references }: Binding): boolean {
  return references.some(
    (name) =>
      name.use !== "read" && (isParameter(name) || !/^(function|import|declare)$/.test(name.parent?.kind ?? "")),
  );
}

function isParameter(name: Name): boolean {
  const home = homeOf(name);
  return home !== undefined && "parameters" in home && home.parameters.some((each) => each.name === name);
}

function isOfClass(source: Source, self: Name, owner: Node & { kind: "class" }, field: string): boolean {
  const method = owner.body.statements.find(({ start, end }) => start <= self.start && self.end <= end);
  const isSetThere = owner.body.statements.some(
    (each) => each.kind === "assign" && each.value && each.targets.some((target) => textOf(source, target) === field),
  );
  return (
    self.name === "cls" || isSetThere || (method !== undefined && /^[\w\s]*\bstatic\b/.test(textOf(source, method)))
  );
}

function homeOf(node: Node): Node | undefined {
  return ancestors(node).find((each) => (each.kind === "function" || each.kind === "lambda") && !isWrapper(each));
}

/** A function that is called where it is written, at the top of the file. Its variables are the module's. */
function isWrapper(node: Node): boolean {
  const [call, ...around] = ancestors(node).filter(({ kind }) => kind !== "group" && kind !== "expression");
  const isCallee = call?.kind === "call" && call.callee.kind === "group";
  return node.kind === "function" && isCallee && !around.some(({ kind }) => kind === "function" || kind === "lambda");
}

function isCalled(node: Node): boolean {
  return node.parent?.kind === "call" && node.parent.callee === node;
}
