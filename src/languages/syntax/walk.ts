import { remembered } from "../../run/remember.ts";
import type { Expression, FunctionNode, If, Name, Node, NodeOf, Range, Source, Statement } from "./tree.ts";

/** Visits parents before children. Return false to skip a node's children. */
export function walk(node: Node, visit: (node: Node) => unknown): void {
  if (visit(node) === false) return;
  for (const child of node.children) walk(child, visit);
}

export function findAll<Kind extends Node["kind"]>(root: Node, kind: Kind): NodeOf<Kind>[] {
  const found: NodeOf<Kind>[] = [];
  walk(root, (node) => node.kind !== kind || found.push(node as NodeOf<Kind>));
  return found;
}

export function some(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || node.children.some((child) => some(child, test));
}

/** The nodes around this one, innermost first, up to and including the function or class that it runs in. */
export function enclosing(node: Node): Node[] {
  const { parent } = node;
  if (!parent) return [];
  return parent.kind === "function" || parent.kind === "class" ? [parent] : [parent, ...enclosing(parent)];
}

/** The statements before and after this one in its block. An `elif` has none. */
export function siblings(statement: Statement): { before: Statement[]; after: Statement[] } {
  const all = statement.parent?.kind === "block" ? statement.parent.statements : [statement];
  const index = all.indexOf(statement);
  return { before: all.slice(0, index), after: all.slice(index + 1) };
}

export function only<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** An `if` and each of its `elif`s. */
export function chain(first: If): If[] {
  return first.otherwise?.kind === "if" ? [first, ...chain(first.otherwise)] : [first];
}

export function isChained(node: If): boolean {
  return node.parent?.kind === "if";
}

export function ungrouped(expression: Expression): Expression {
  return expression.kind === "group" ? ungrouped(expression.inner) : expression;
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function textOf(source: Source, range: Range): string {
  return source.text.slice(range.start, range.end);
}

export function commentsIn(source: Source, range: Range): Range[] {
  return source.comments.slice(firstFrom(source.comments, range.start), firstFrom(source.comments, range.end));
}

/** The index of the first of these sorted ranges that starts at `offset` or later. */
export function firstFrom(ranges: Range[], offset: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle] as Range).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function statementCount(nodes: Node[]): number {
  let count = 0;
  for (const node of nodes) count += node.parent?.kind === "block" ? sizeOf(node) : statementCount(node.children);
  return count;
}

const sizeOf = remembered((statement: Node): number => 1 + statementCount(statement.children));

export const namesIn: (root: Node) => readonly Name[] = remembered((root) => findAll(root, "name"));

export interface NamedFunction {
  scope: string;
  node: FunctionNode;
}

/** Functions and methods by dotted name, outermost first. A Python function's nested ones are part of it. */
export function functionsIn(root: Node, prefix: string = ""): NamedFunction[] {
  const found: NamedFunction[] = [];
  const visit = (node: Node, around: string): void => {
    const own = node.kind === "function" || node.kind === "class" ? node.name.name : "";
    if (node.kind === "function") found.push({ scope: around + (own || "<anonymous>"), node });
    if (node.kind === "function" && !node.form) return;
    for (const child of node.children) visit(child, own ? `${around}${own}.` : around);
  };
  for (const child of root.children) visit(child, prefix);
  return found;
}

/** All the nodes around this one, innermost first. */
export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let outer = node.parent; outer; outer = outer.parent) found.push(outer);
  return found;
}
