import { linkedTree } from "../../syntax/nesting.ts";
import type { Block, Range, Source } from "../../syntax/tree.ts";
import { parseWithOxc } from "../oxc.ts";
import { type Es, list } from "../probing/estree.ts";
import { Lowering } from "./statements.ts";

/** Parses a module, or whole statements cut from one. */
export function parse(file: string, text: string): Source {
  return linkedTree(() => lower(file, text));
}

function lower(file: string, text: string): Source {
  const parsed = parseWithOxc(file, text, true);
  const comments = parsed.comments.map(({ start, end }) => ({ start, end }));
  const lowering = new Lowering(text, comments);
  const statements = lowering.statements(list(parsed.program as unknown as Es, "body"));
  const header = { start: 0, end: 0 };
  const root: Block = { kind: "block", start: 0, end: text.length, header, statements, children: statements };
  const errors: Range[] = parsed.errors
    // CommonJS allows it, and a piece may come from a wrapper's body.
    .filter(({ message }) => !/'return' statement can only be used/.test(message))
    .map(({ labels: [label] }) => ({ start: label?.start ?? 0, end: label?.end ?? 0 }));
  return { text, root, comments, verbatim: lowering.verbatim, errors, hasBraces: true };
}
