import { lineStart, startsLine } from "../languages/syntax/lines.ts";
import type { FunctionNode, Node, Range, Source } from "../languages/syntax/tree.ts";
import { contains, functionsIn, textOf, walk } from "../languages/syntax/walk.ts";

const SKIP = /\bxiyou:\s*skip\b(?!-)/i;
export const SKIP_FILE: RegExp = /\bxiyou:\s*skip-file\b/i;

/** What the user has put out of bounds: code marked `xiyou: skip`, and the functions in `barred`. */
export function protectedRanges(source: Source, prefix: string, barred: ReadonlySet<string>): Range[] {
  if (source.comments.some((comment) => SKIP_FILE.test(textOf(source, comment)))) return [source.root];
  const marked = source.comments
    .filter((comment) => SKIP.test(textOf(source, comment)))
    .flatMap((comment) => markedBy(comment, source) ?? []);
  const functions = barred.size === 0 ? [] : functionsIn(source.root, prefix);
  const open = functions.flatMap(({ scope, node }) => (barred.has(scope) ? [] : node));
  // A function that is picked stays open, though the wrapper around it is not.
  const around = (node: Node): Range[] =>
    open.includes(node as FunctionNode)
      ? []
      : open.some((each) => contains(node, each))
        ? node.children.flatMap(around)
        : [node];
  return [...marked, ...functions.flatMap(({ node }) => around(node))];
}

export function overlaps(ranges: Range[], { start, end }: Range): boolean {
  return ranges.some((range) => range.start < end && start < range.end);
}

/** The functions that `--only` leaves out. A name picks a function, a method of any class, or all of a class's methods. */
export function barredBy(only: string[] | undefined, source: Source): Set<string> {
  const isPicked = (scope: string): boolean => only?.some((name) => `.${scope}.`.includes(`.${name}.`)) ?? false;
  return new Set(only?.length ? functionsIn(source.root).flatMap(({ scope }) => (isPicked(scope) ? [] : scope)) : []);
}

/** The statement on whose first lines the comment stands, or the one below a comment on a line of its own. */
function markedBy(comment: Range, source: Source): Node | undefined {
  const isAbove = startsLine(source.text, comment.start);
  const line = lineStart(source.text, comment.start);
  let found: Node | undefined;
  walk(source.root, (node) => {
    if (node.end < line || (isAbove && found)) return false;
    const isStatement = node.parent?.kind === "block";
    // On a statement's own line, the outermost one that starts there is meant: `if x: return  # xiyou: skip`.
    if (
      isStatement &&
      (isAbove ? node.start > comment.start : node.start < comment.start && !(found && found.start >= line))
    )
      found = node;
    return true;
  });
  return found;
}
