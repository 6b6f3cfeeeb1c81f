import { commentsAbove } from "../languages/syntax/passage.ts";
import type { Range, Source } from "../languages/syntax/tree.ts";
import { functionsIn, textOf } from "../languages/syntax/walk.ts";

/** Whether a rewrite has lost no comment, and added none but a new function's summary. */
export function keepsComments(before: Source, after: Source): boolean {
  const [old, now] = [functionsIn(before.root), functionsIn(after.root)];
  const known = new Set(old.map(({ node }) => node.name.name));
  // In Python a summary is a docstring.
  const added = after.hasBraces ? now.filter(({ node }) => !known.has(node.name.name)) : [];
  const summaries = added.flatMap(({ node }) => commentsAbove(after, node).slice(-1));
  const [was, is] = [
    textsOf(before, before.comments),
    textsOf(
      after,
      after.comments.filter((each) => !summaries.includes(each)),
    ),
  ];
  // Copies of a block that are merged may have had the same comment, which then stands once.
  const isMerger = now.length > old.length && is.length < was.length;
  return isMerger ? [...new Set(was)].join("\n") === [...new Set(is)].join("\n") : was.join("\n") === is.join("\n");
}

function textsOf(source: Source, comments: Range[]): string[] {
  return comments.map((comment) => textOf(source, comment).replace(/\n\s*/g, " ")).sort();
}
