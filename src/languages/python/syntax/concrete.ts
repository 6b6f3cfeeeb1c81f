import { createRequire } from "node:module";
import type * as AstGrep from "@ast-grep/napi";
import type { Range, Source } from "../../syntax/tree.ts";

/** A named node of tree-sitter's grammar, copied out because each native call costs microseconds. */
export interface Concrete extends Range {
  kind: string;
  children: Concrete[];
}

const LEAVES = new Set(["identifier", "integer", "float", "true", "false", "none", "string_content"]);
const PLAIN_STRING = /^[rbu]*["']/i;

let astGrep: typeof AstGrep | undefined;

/** Parses `prefix + text`, with offsets into `text`. */
export function parseConcrete(text: string, prefix: string): Omit<Source, "root"> & { top: Concrete } {
  const found: Omit<Source, "root"> = { text, comments: [], verbatim: [], errors: [] };

  function copy(native: AstGrep.SgNode): Concrete | undefined {
    const kind = native.kind() as string;
    const range = native.range();
    const start = range.start.index - prefix.length;
    let end = range.end.index - prefix.length;
    if (kind === "line_continuation") return undefined;
    if (kind === "comment") {
      if (text[end - 1] === "\r") end--;
      found.comments.push({ start, end });
      return undefined;
    }
    if (kind === "ERROR" || (start === end && kind !== "module")) found.errors.push({ start, end });
    if (kind === "string" && range.start.line !== range.end.line) found.verbatim.push({ start, end });
    const isLeaf = LEAVES.has(kind) || (kind === "string" && PLAIN_STRING.test(text.slice(start, start + 3)));
    const children: Concrete[] = [];
    for (const child of isLeaf ? [] : native.namedChildren()) {
      const copied = copy(child);
      if (copied) children.push(copied);
    }
    return { kind, start, end, children };
  }

  astGrep ??= loadParser();
  const top = copy(astGrep.parse("python", prefix + text).root()) as Concrete;
  return { ...found, top };
}

function loadParser(): typeof AstGrep {
  const load = createRequire(import.meta.url);
  const loaded = load("@ast-grep/napi") as typeof AstGrep;
  loaded.registerDynamicLanguage({ python: load("@ast-grep/lang-python") });
  return loaded;
}
