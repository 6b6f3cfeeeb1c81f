import type { Block, Range, Statement } from "../../syntax/tree.ts";

export function blockOf(header: Range, statements: Statement[], edges: Partial<Block>): Block {
  const [start, end] = [statements[0]?.start ?? header.end, statements.at(-1)?.end ?? header.end];
  return { kind: "block", start, end, header, statements, children: statements, ...edges };
}
