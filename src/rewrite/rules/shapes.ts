import { changes, isBoundBefore, isPrivateLocal, soleWrite } from "../../languages/syntax/data-flow.ts";
import { standsAlone } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Expression, Name, Node, Statement, ValueType } from "../../languages/syntax/tree.ts";
import { builtinCalled, isPure, knownType } from "../../languages/syntax/values.ts";
import { findAll, only, textOf, ungrouped } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import { hasComments } from "./branches.ts";

/** The two sides of `target = value`, or of another operator's assignment, with no annotation. */
export function assigned(
  statement: Node | undefined,
  operator: string = "=",
): { target: Expression; value: Expression } | undefined {
  if (statement?.kind !== "assign" || statement.operator !== operator || statement.annotation) return;
  const [target, { value }] = [only(statement.targets), statement];
  return target && value && { target, value };
}

export function returned(statement: Statement | undefined): Expression | undefined {
  return statement?.kind === "jump" && statement.form === "return" ? statement.value : undefined;
}

/** The two parts of `list.append(item)`. */
export function appended(statement: Statement | undefined): { list: Expression; item: Expression } | undefined {
  if (statement?.kind !== "evaluate" || statement.value.kind !== "call") return;
  const { callee, args } = statement.value;
  const item = only(args);
  if (callee.kind !== "member" || callee.name !== "append" || !item || !isPositional(item)) return;
  return { list: callee.object, item };
}

/** The only argument of a call of this built-in. */
export function argumentOf(builtin: string, node: Expression | undefined, { scopes }: Site): Expression | undefined {
  if (node?.kind !== "call" || builtinCalled(node, scopes) !== builtin) return;
  return node.args.every(isPositional) ? only(node.args) : undefined;
}

export function isPositional({ kind }: Expression): boolean {
  return kind !== "spread" && kind !== "keyword";
}

/** The variable that this is, if no other code can rebind it. */
export function localOf(node: Node | undefined, { scopes }: Site): Binding | undefined {
  const binding = node?.kind === "name" ? scopes.bindingOf(node) : undefined;
  return isPrivateLocal(binding) ? binding : undefined;
}

/** Whether it has the same value, and no effect, wherever in a statement it is evaluated. */
export function isSteady(node: Expression, site: Site): boolean {
  return (
    (isPure(node, site.scopes) || integerOf(node, site) !== undefined) &&
    findAll(node, "name").every((name) => localOf(name, site))
  );
}

/** Whether it is steady and sure to have a value at this statement, so that evaluating it needlessly cannot fail. */
export function isAvailable(node: Expression, at: Statement, site: Site): boolean {
  const isBound = (name: Name): boolean => isBoundBefore(at, localOf(name, site) as Binding);
  return isSteady(node, site) && findAll(node, "name").every(isBound);
}

export function integerOf(node: Expression, { source }: Site): number | undefined {
  const text = textOf(source, node);
  return /^-?(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : undefined;
}

export function isSpeltAlike(one: Node, other: Node, { source }: Site): boolean {
  return textOf(source, one) === textOf(source, other);
}

/** Whether these statements have their lines to themselves, with no comment to lose. */
export function isBare(first: Node, last: Node, site: Site): boolean {
  return !hasComments(first, last, site) && standsAlone(site.source, first) && standsAlone(site.source, last);
}

/** `a, b`, which needs brackets in most other places. */
export function isBareTuple(node: Expression): boolean {
  return node.kind === "collection" && node.children[0]?.start === node.start;
}

/** Adds to `knownType` the strings that are formatted or joined, and a module's own tables. */
export function provenType(expression: Expression, site: Site): ValueType | undefined {
  const node = ungrouped(expression);
  const isText = (part: Node | undefined): boolean => !!part && provenType(part as Expression, site) === "str";
  const known = knownType(node, site.scopes);
  if (known) return known;
  if (node.kind === "name") return soleValueType(node, site);
  if (integerOf(node, site) !== undefined) return "int";
  if (node.kind === "call") {
    const { callee } = node;
    const makesText =
      callee.kind === "member"
        ? /^(format|join|lower|upper|casefold|title|[lr]?strip|replace)$/.test(callee.name) && isText(callee.object)
        : /^(str|repr)$/.test(builtinCalled(node, site.scopes) ?? "");
    return makesText ? "str" : undefined;
  }
  const [left, right] = node.children;
  if (node.kind !== "expression" || !left || !right) return;
  const operator = site.source.text.slice(left.end, right.start).trim();
  return (operator === "%" || (operator === "+" && isText(right))) && isText(left) ? "str" : undefined;
}

function soleValueType(name: Name, site: Site): ValueType | undefined {
  const { source, scopes, file } = site;
  const near = scopes.bindingOf(name);
  const isGlobal = !near || near.scope.kind === "module";
  if (isGlobal ? scopes.hasUnknownNames : near.scope.kind !== "function") return;
  const write = soleWrite(isGlobal ? file.scopes.module.bindings.get(name.name) : near);
  if (!write) return;
  const given = assigned(write.parent);
  if (isGlobal) return given && knownType(given.value, file.scopes) === "dict" ? "dict" : undefined;
  if (write.parent?.kind === "function") return source.text.endsWith("**", write.start) ? "dict" : undefined;
  // Looking only backwards ends the search.
  return given && given.value.end <= name.start ? provenType(given.value, site) : undefined;
}

/** Whether every value of the variable is built on the spot and, until `at` ends, is known by no other name. */
export function isUnshared(variable: Binding, at: Node, site: Site): boolean {
  const repeats = (node: Node | undefined): boolean => !!node && (node.kind === "loop" || repeats(node.parent));
  return variable.references.every((name) => {
    const parent = name.parent as Node;
    if (changes(name)) return /^(collection|comprehension|call)$/.test(assigned(parent)?.value.kind ?? "");
    if (name.start >= at.end && !repeats(at.parent)) return true;
    if (parent.kind === "member") return parent.parent?.kind === "call" && parent.parent.callee === parent;
    if (parent.kind === "index") return parent.object === name;
    if (parent.kind === "compare") return parent.operands.at(-1) === name && /in$/.test(parent.operators.at(-1) ?? "");
    if (parent.kind === "call") return !!argumentOf("len", parent, site);
    return /^(loop|if|not|jump)$/.test(parent.kind);
  });
}
