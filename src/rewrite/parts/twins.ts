import type { FunctionNode } from "../../languages/syntax/tree.ts";
import { statementCount, walk } from "../../languages/syntax/walk.ts";

const fewestStatements: number = 4;

/** Equal for two functions that differ only in names and values. Undefined for one too small to be worth sharing. */
export function likenessOf({ body }: FunctionNode): string | undefined {
  if (statementCount(body.statements) < fewestStatements) return undefined;
  const words: string[] = [];
  walk(body, (node) => words.push(node.kind === "member" ? node.name : node.kind, String(node.children.length)));
  return words.join(" ");
}
