import type { Node, Source, Statement } from "./tree.ts";
import { findAll, statementCount, textOf } from "./walk.ts";

/** Fewer statements than this, nested ones included, are an idiom and not a copy. */
const SMALLEST_REPEAT = 4;

/** Runs of statements that occur more than once, whatever their layout and comments. A group holds a run's copies. */
export function repeatedRuns(source: Source): Statement[][][] {
  const shapeOf = shapeNumbering(source);
  const groups = new Map<string, Statement[][]>();
  for (const { statements } of findAll(source.root, "block")) {
    const sizes = statements.map((statement) => statementCount([statement]));
    for (let first = 0; first < statements.length; first++) {
      let [end, size] = [first, 0];
      while (end < statements.length && size < SMALLEST_REPEAT) size += sizes[end++] as number;
      if (size < SMALLEST_REPEAT) break;
      const run = statements.slice(first, end);
      const key = run.map(shapeOf).join();
      const copies = groups.get(key) ?? [];
      if (!copies.at(-1)?.includes(run[0] as Statement)) copies.push(run);
      groups.set(key, copies);
    }
  }
  return [...groups.values()].filter((copies) => copies.length > 1);
}

/** Gives equal numbers to nodes that are the same code, apart from what fills their blanks. */
export function shapeNumbering(source: Source, isBlank: (node: Node) => boolean = () => false): (node: Node) => number {
  const commentEnds = new Map(source.comments.map(({ start, end }) => [start, end]));
  const numbers = new Map<string, number>();
  const known = new Map<Node, number>();

  function tokens(start: number, end: number): string {
    let text = "";
    for (let at = start; at < end; at = commentEnds.get(at) ?? at + 1) {
      const character = source.text.charAt(at);
      if (character > " " && character !== "\\" && !commentEnds.has(at)) text += character;
    }
    return text;
  }

  function spelling(node: Node): string {
    if (isBlank(node)) return "";
    if (node.kind === "name") return textOf(source, node);
    // `f"{a + b=}"` prints its own spelling.
    if (node.kind === "literal" && /=\s*[}!:]/.test(node.text)) return node.text;
    const between = spacesCount(node, source) ? (start: number, end: number) => source.text.slice(start, end) : tokens;
    let [text, at] = [node.kind as string, node.start];
    for (const child of node.children.toSorted((a, b) => a.start - b.start)) {
      text += `${between(at, child.start)}\0${shapeOf(child)}\0`;
      at = child.end;
    }
    return text + between(at, node.end);
  }

  function shapeOf(node: Node): number {
    let shape = known.get(node);
    if (shape !== undefined) return shape;
    const key = spelling(node);
    shape = numbers.get(key) ?? numbers.size;
    numbers.set(key, shape);
    known.set(node, shape);
    return shape;
  }
  return shapeOf;
}

/** They do inside a string, in the text of JSX, and in a quoted key. */
function spacesCount(node: Node, { text }: Source): boolean {
  if (node.kind === "keyword") return /["']/.test(text.charAt(node.start));
  return node.kind === "literal" || (node.kind === "expression" && node.operator === "JSXText");
}
