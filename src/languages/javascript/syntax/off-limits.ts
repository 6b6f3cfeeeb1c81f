import type { FunctionNode, Range, Source, Statement } from "../../syntax/tree.ts";
import { contains, findAll, functionsIn, some, walk } from "../../syntax/walk.ts";
import { shippedFunctions } from "./shipped.ts";

/** Functions in which moving a statement could change what the code means. */
export function offLimits(source: Source, file: Source): Range[] {
  const fragile = functionsIn(source.root).flatMap(({ node }) => (isFragile(node, source) ? node : []));
  return [...fragile, ...shippedFunctions(source, file)];
}

function isFragile(home: FunctionNode, { text }: Source): boolean {
  const own: Statement[] = [];
  walk(home.body, (node) => {
    if (node.kind === "block") own.push(...node.statements);
    return node.kind !== "function";
  });
  // A line that starts with a bracket continues the one above, unless that ends in a semicolon.
  const mayRunOn =
    own.some(({ start }) => /^([([`/<]|\+(?!\+)|-(?!-))/.test(text.slice(start, start + 2))) &&
    own.some(({ kind, end }) => /^(jump|assign|evaluate|variables)$/.test(kind) && text[end - 1] !== ";");
  const isAsm = /^["']use asm/.test(text.slice(home.body.start, home.body.start + 8));
  const hasWith = own.some((each) => each.kind === "with" && text.startsWith("with", each.start));
  const evaluates = some(home, (node) => node.kind === "name" && node.name === "eval");
  return mayRunOn || isAsm || hasWith || evaluates || own.some((each) => escapesItsBlock(each, home));
}

/** Outside strict mode, a function declared in a block is also seen after it. */
function escapesItsBlock(statement: Statement, home: FunctionNode): boolean {
  const { parent } = statement;
  if (statement.kind !== "function" || !parent || parent === home.body) return false;
  return findAll(home, "name").some((each) => each.name === statement.name.name && !contains(parent, each));
}
