import { lineStart } from "../../languages/syntax/lines.ts";
import { fullEnd } from "../../languages/syntax/passage.ts";
import type { Expression, Loop, Statement } from "../../languages/syntax/tree.ts";
import { commentsIn, siblings, textOf } from "../../languages/syntax/walk.ts";
import { fits, type Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import { isBare } from "./shapes.ts";

/** Changes what a `for` binds and iterates, if its header stays on one line. */
export function retarget(loop: Loop, text: string, site: Site): Edit | undefined {
  const range = { start: (loop.target as Expression).start, end: loop.head.end };
  return fits(`for ${text}:`, loop, site) && !textOf(site.source, range).includes("\n")
    ? { ...range, text }
    : undefined;
}

/** Whether the statement can go without leaving a comment to speak of another. */
export function isRemovable(statement: Statement, site: Site): boolean {
  const { before } = siblings(statement);
  const start = before.at(-1)?.end ?? (statement.parent?.kind === "block" ? statement.parent.header.end : 0);
  return isBare(statement, statement, site) && commentsIn(site.source, { start, end: statement.start }).length === 0;
}

/** Takes a statement's lines away, with the blank ones that would be left at its block's edge. */
export function withoutLines(statement: Statement, { source }: Site): Edit {
  const { text } = source;
  const { before, after } = siblings(statement);
  const [previous, end] = [before.at(-1), fullEnd(source, statement)];
  if (previous && after.length === 0) return { start: fullEnd(source, previous), end, text: "" };
  const following = previous ? text.indexOf("\n", end) + 1 : lineStart(text, end + text.slice(end).search(/\S/));
  return { start: lineStart(text, statement.start), end: following, text: "" };
}
