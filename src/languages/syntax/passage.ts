import { indentAt, lineEnd, lineStart, startsLine } from "./lines.ts";
import type { Block, Node, Range, Source } from "./tree.ts";
import { commentsIn, firstFrom } from "./walk.ts";

/** Lines of code on their way to a new place, without the indentation that they share. */
export type Passage = Line[];

export interface Line {
  text: string;
  /** Blank, inside a string, or set further left than its statement: it stays in its columns. */
  isFixed?: boolean;
}

/** The lines from `start` to `end`, less `indent`. */
export function cut(source: Source, { start, end }: Range, indent: string): Passage {
  const strings = source.verbatim.filter((string) => string.end > start && string.start < end);
  let next = start;
  return source.text
    .slice(start, end)
    .split("\n")
    .map((line, index) => {
      const at = next;
      next += line.length + 1;
      const text = line.replace(/\r$/, "");
      if (index === 0) return { text: text.trimStart(), isFixed: text.trim() === "" };
      const isInString = strings.some((string) => string.start < at && at < string.end);
      const isFixed = isInString || text.trim() === "" || !text.startsWith(indent);
      return { text: isFixed ? text : text.slice(indent.length), isFixed };
    });
}

export function indented(passage: Passage, indent: string): Passage {
  return passage.map((line) => (line.isFixed ? line : { text: indent + line.text }));
}

export function spell(passage: Passage, indent: string, newline: string): string {
  return indented(passage, indent)
    .map((line) => line.text)
    .join(newline);
}

/** The statements after `previous`, up to `last`, with their comments. */
export function following(source: Source, previous: Node, last: Node): Passage {
  const range = { start: fullEnd(source, previous), end: fullEnd(source, last) };
  return withoutBlankEnds(cut(source, range, indentAt(source.text, last.start)));
}

export function withoutBlankEnds(passage: Passage): Passage {
  const hasText = ({ text }: Line): boolean => text.trim() !== "";
  return passage.slice(passage.findIndex(hasText), passage.findLastIndex(hasText) + 1);
}

/** Where a statement or block ends, with the comments on its last line and those indented under it. */
export function fullEnd(source: Source, node: Node): number {
  const { text } = source;
  if (source.hasBraces) return withRestOfLine(source, (node.kind === "block" && node.close) || node.end);
  const depth = indentAt(text, node.kind === "block" ? node.header.start : node.start).length;
  let end = lineEnd(text, node.end);
  for (let index = firstFrom(source.comments, end); index < source.comments.length; index++) {
    const comment = source.comments[index] as Range;
    if (text.slice(end, comment.start).trim() !== "" || indentAt(text, comment.start).length <= depth) break;
    end = comment.end;
  }
  return end;
}

/** Takes in what follows on the line, if that is only comments and a stray semicolon. */
function withRestOfLine({ text }: Source, end: number): number {
  const rest = text.slice(end, lineEnd(text, end));
  return /^[;\s]*(\/\*(?:(?!\*\/).)*\*\/\s*)*(\/\/.*)?$/.test(rest) ? end + rest.length : end;
}

/** The comments on the line that opens a block, unless its statements are there too. */
export function headerComments(source: Source, block: Block): Range[] {
  const end = startsLine(source.text, block.start) ? lineEnd(source.text, block.header.end) : block.header.end;
  return commentsIn(source, { start: block.header.start, end });
}

/** The whole lines of a statement. */
export function linesOf(source: Source, node: Node): Range {
  return { start: lineStart(source.text, node.start), end: fullEnd(source, node) };
}

/** Whether no other statement shares its lines. */
export function standsAlone(source: Source, node: Node): boolean {
  const { text } = source;
  if (!startsLine(text, node.start)) return false;
  if (source.hasBraces) return !isInBareBlock(node) && fullEnd(source, node) === lineEnd(text, node.end);
  return !/^\s*;/.test(text.slice(node.end, lineEnd(text, node.end)));
}

function isInBareBlock({ parent }: Node): boolean {
  return parent?.kind === "block" && parent.isBare === true;
}

/** A blank line, if the code from `first` to `last` is set in paragraphs. */
export function paragraphBreak({ text }: Source, first: Range, last: Range = first): Passage {
  return /\n[ \t]*\r?\n/.test(text.slice(first.start, last.end)) ? [{ text: "", isFixed: true }] : [];
}

/** The comment lines that run right up to a statement, at its own depth. */
export function commentsAbove({ text, comments }: Source, node: Node): Range[] {
  const above: Range[] = [];
  const indent = indentAt(text, node.start);
  for (let index = firstFrom(comments, node.start) - 1; index >= 0; index--) {
    const comment = comments[index] as Range;
    const isNext = /^\r?\n[ \t]*$/.test(text.slice(comment.end, above[0]?.start ?? node.start));
    if (!isNext || text.slice(lineStart(text, comment.start), comment.start) !== indent) break;
    above.unshift(comment);
  }
  return above;
}
