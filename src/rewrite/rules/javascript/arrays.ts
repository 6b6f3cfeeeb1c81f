import { alwaysLeaves } from "../../../languages/syntax/control-flow.ts";
import { soleWrite } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Call, Expression, Loop, Name, Node, Statement } from "../../../languages/syntax/tree.ts";
import { knownType } from "../../../languages/syntax/values.ts";
import { contains, enclosing, siblings, some, textOf, ungrouped } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";

/** How much is known of an array: that it is one, that it was just made, or that it was just made with no holes. */
type Origin = "given" | "fresh" | "dense";

const DENSE = /^(Object\.(keys|values|entries|getOwnPropertyNames)|Array\.(from|of))$/;
const COPIED = /^(Array\.prototype|\[\])\.slice\.call$/;
const ANNOTATED = /^\s*:\s*(readonly )?([\w.]+(<[^<>]*>)?(\[\])+|(Readonly)?Array<[^<>]*>)\s*[,)=]/;
/** Methods that change nothing, and pass the array to no callback. */
const READERS = /^(join|indexOf|lastIndexOf|includes|slice|concat|at)$/;
/** Methods that leave no hole, and whose result is not the array. */
const WRITERS = /^(push|pop|shift|unshift|splice)$/;

/** Whether this is sure to be a real array, which a string, `arguments` or a node list is not. */
export function isArray(node: Expression, site: Site): boolean {
  return originOf(node, site) !== undefined;
}

/** Whether no item and no length of the array can change while the loop runs. */
export function isUndisturbed(array: Expression, loop: Loop, site: Site): boolean {
  const acts = (node: Node): boolean =>
    /^(call|suspend|spread|loop)$/.test(node.kind) ||
    ((node.kind === "member" || node.kind === "index") && isTarget(node)) ||
    (node.kind === "expression" && /^Tagged/.test(node.operator ?? ""));
  return !some(loop.body, acts) || (originOf(array, site) !== "given" && isKeptClose(array, loop, site));
}

/** Whether it has no holes, which `some`, `every`, `map` and `filter` would skip. */
export function isDense(array: Expression, loop: Loop, site: Site): boolean {
  return originOf(array, site) === "dense" && isKeptClose(array, loop, site);
}

/** Whether this member is assigned to or deleted, perhaps as part of a pattern. */
export function isTarget(node: Node): boolean {
  const { parent } = node;
  switch (parent?.kind) {
    case "assign":
      return parent.targets.includes(node as Expression);
    case "bind":
      return parent.children.every((each) => each.start >= node.start);
    case "loop":
      return parent.target === node;
    case "collection":
      return parent.type === "tuple";
    case "expression":
      return parent.operator === "delete" || (/^(TS|Paren|default)/.test(parent.operator ?? "") && isTarget(parent));
    default:
      return /^(group|keyword|spread)$/.test(parent?.kind ?? "") && isTarget(parent as Node);
  }
}

/** Whether this member is called, so that its object is the call's `this`. */
export function isCallee(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === "call") return parent.callee === node;
  const operator = parent?.kind === "expression" ? (parent.operator ?? "") : "";
  return /^Tagged/.test(operator) || ((parent?.kind === "group" || /^TS/.test(operator)) && isCallee(parent as Node));
}

function originOf(expression: Expression, site: Site): Origin | undefined {
  const node = ungrouped(expression);
  if (node.kind === "call") return node.isNew || node.isOptional ? undefined : originOfResult(node, site);
  if (node.kind === "collection" && node.type === "list") {
    const starts = [node.start, ...node.children.map(({ end }) => end)];
    const gaps = starts.map((start, index) => site.source.text.slice(start, node.children[index]?.start ?? node.end));
    return gaps.some((gap, index) => gap.split(",").length > (index === 0 ? 1 : 2)) ? "fresh" : "dense";
  }
  const variable = node.kind === "name" ? site.scopes.bindingOf(node) : undefined;
  const write = soleWrite(variable);
  if (!variable || !write?.declares || write.end > node.start) return;
  // The rest of the file, which may set it, is out of sight.
  if (variable.scope.kind === "module" && write.declares !== "const") return;
  const { parent } = write;
  if (
    write.declares === "parameter" &&
    parent?.kind === "spread" &&
    /^(function|lambda)$/.test(parent.parent?.kind ?? "")
  )
    return "dense";
  const value = parent?.kind === "assign" && write.declares !== "var" ? parent.value : undefined;
  const made = value && value.end <= node.start ? originOf(value, site) : undefined;
  if (made) return value?.kind === "name" ? "given" : made;
  const isAnnotated = site.language.isTyped && ANNOTATED.test(site.source.text.slice(write.end, write.end + 200));
  return isAnnotated || isChecked(node as Name, variable, site) ? "given" : undefined;
}

function originOfResult({ callee, args }: Call, site: Site): Origin | undefined {
  if (callee.kind !== "member" || some(callee, (each) => "isOptional" in each && each.isOptional === true)) return;
  const spelt = textOf(site.source, callee);
  const owner = /^\w+/.exec(spelt)?.[0];
  const isBuiltin = !owner || site.scopes.isBuiltin(owner, callee);
  if (isBuiltin && DENSE.test(spelt)) return "dense";
  if (isBuiltin && COPIED.test(spelt)) return "fresh";
  if (callee.name === "split") {
    const isText = knownType(callee.object, site.scopes) === "str";
    const [separator] = args;
    return isText || (separator?.kind === "literal" && /^["'`/]/.test(separator.text)) ? "dense" : undefined;
  }
  const inner = /^(filter|map|slice|concat|sort|reverse)$/.test(callee.name) && originOf(callee.object, site);
  if (!inner) return;
  const isOwn = ungrouped(callee.object).kind !== "name";
  if (/^(sort|reverse)$/.test(callee.name)) return isOwn ? inner : "given";
  return callee.name === "filter" || (inner === "dense" && isOwn && callee.name !== "concat") ? "dense" : "fresh";
}

/** Whether `Array.isArray` has vouched for the variable on every path to here. */
function isChecked(use: Name, variable: Binding, site: Site): boolean {
  const proves = (expression: Expression, truth: boolean): boolean => {
    const test = ungrouped(expression);
    if (test.kind === "not") return proves(test.operand, !truth);
    if (test.kind === "logical")
      return (test.operator === "and") === truth && test.operands.some((each) => proves(each, truth));
    if (!truth || test.kind !== "call" || textOf(site.source, test.callee) !== "Array.isArray") return false;
    return site.scopes.isBuiltin("Array", test) && variable.references.includes(test.args[0] as Name);
  };
  if (variable.references.some(({ declares }) => declares === "var")) return false;
  return enclosing(use).some((node) => {
    const { parent } = node;
    if (parent?.kind === "if") return parent.test !== node && proves(parent.test, parent.body === node);
    if (parent?.kind !== "block" || node.kind === "function") return false;
    return siblings(node as Statement).before.some(
      (each) => each.kind === "if" && alwaysLeaves(each.body) && proves(each.test, false),
    );
  });
}

/** Whether, until the loop ends, no other code has the array, and this code only reads it or adds to it beforehand. */
function isKeptClose(array: Expression, loop: Loop, { scopes }: Site): boolean {
  const node = ungrouped(array);
  if (node.kind !== "name") return true;
  const variable = scopes.bindingOf(node);
  if (variable?.scope.kind !== "function" || variable.isCaptured) return false;
  const repeats = enclosing(loop).some(
    (each) => each.kind === "loop" && !contains(each, variable.references[0] as Name),
  );
  return variable.references.every((name) => {
    const parent = name.parent as Node;
    if (name.declares || (name.start >= loop.end && !repeats)) return true;
    if (parent.kind === "loop") return parent.head === name;
    if (parent.kind === "index") return parent.object === name && !isTarget(parent) && !isCallee(parent);
    if (parent.kind !== "member") return parent.kind === "jump" && parent.form === "return";
    if (parent.name === "length") return !isTarget(parent);
    return isCallee(parent) && (READERS.test(parent.name) || (WRITERS.test(parent.name) && !contains(loop, name)));
  });
}
