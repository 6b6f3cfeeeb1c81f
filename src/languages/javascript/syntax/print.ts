import type { Printer, Replacement } from "../../syntax/language.ts";
import { indentAt, lineEnd, startsLine } from "../../syntax/lines.ts";
import { cut, following, fullEnd, indented, type Passage, spell, withoutBlankEnds } from "../../syntax/passage.ts";
import type { Scopes } from "../../syntax/scopes.ts";
import type { Block, If, Node, Source } from "../../syntax/tree.ts";
import { commentsIn, textOf } from "../../syntax/walk.ts";
import { habitsOf } from "./habits.ts";
import { expressionPrinter } from "./print-expressions.ts";
import { functionPrinter } from "./print-functions.ts";

/** `file` is the text that the source was cut from. */
export function printer(source: Source, scopes: Scopes, file: Source = source): Printer {
  const { text } = source;
  const habits = habitsOf(file);
  const { newline, unit } = habits;
  // A line that opens with a bracket would continue a new statement above it.
  const stop = habits.stop || (/;\s*\n\s*[([`]/.test(text) ? ";" : "");

  /** Where the branch before this `else` ends. */
  function endBefore(otherwise: Block): number {
    return fullEnd(source, (otherwise.parent as If).body);
  }

  function contents(block: Block): Passage {
    const isElse = block.parent?.kind === "if" && block.parent.otherwise === block;
    const hasBraces = block.close !== undefined && !block.isBare;
    const end = hasBraces ? (block.close as number) - 1 : fullEnd(source, block);
    const above = isElse ? commentsIn(source, { start: endBefore(block), end: block.header.end }) : [];
    const below = hasBraces ? commentsIn(source, { start: end, end: fullEnd(source, block) }) : [];
    const lines = withoutBlankEnds(cut(source, { start: block.header.end, end }, indentAt(text, block.start)));
    const remarks = (ranges: typeof above): Passage => ranges.map((comment) => ({ text: textOf(source, comment) }));
    const trimmed = lines.map((line, row) =>
      row === lines.length - 1 ? { ...line, text: line.text.trimEnd() } : line,
    );
    return [...remarks(above), ...trimmed, ...remarks(below)];
  }

  function replace(first: Node, last: Node, passage: Passage): Replacement {
    const [indent, end] = [indentAt(text, first.start), fullEnd(source, last)];
    const spelt = spell(passage, indent, newline);
    return startsLine(text, first.start)
      ? { start: first.start - indent.length, end, text: spelt }
      : { start: first.start, end, text: spelt.slice(indent.length) };
  }

  const statement = (code: string): Passage => [{ text: (!stop && /^[[(`]/.test(code) ? ";" : "") + code + stop }];

  return {
    ...expressionPrinter(source, scopes),
    ...functionPrinter(source, habits, statement),
    contents,
    replace,
    statement,
    following: (previous, last) => following(source, previous, last),
    replaceElse(otherwise, passage) {
      let head = otherwise.parent as Node;
      while (head.parent?.kind === "if") head = head.parent;
      const lines = spell(passage, indentAt(text, head.start), newline);
      return { start: endBefore(otherwise), end: fullEnd(source, otherwise), text: newline + lines };
    },
    branch: (condition, body) => [{ text: `if (${condition}) {` }, ...indented(body, unit), { text: "}" }],
    chain(otherwise) {
      const inner = otherwise.statements[0] as If;
      const [start, end] = [otherwise.header.start, fullEnd(source, otherwise)];
      const remarks = commentsIn(source, { start, end: inner.start });
      const opensLine = !inner.body.isBare && lineEnd(text, inner.body.header.end) < inner.body.start;
      if (remarks.some((each) => textOf(source, each).includes("\n")) || (remarks.length > 0 && !opensLine))
        return undefined;
      const lines = cut(source, { start: inner.start, end: fullEnd(source, inner) }, indentAt(text, inner.start));
      // What was said above the inner test is now said inside its branch.
      const headerRows = text.slice(inner.start, inner.body.header.end).split("\n").length;
      lines.splice(headerRows, 0, ...remarks.map((each) => ({ text: unit + textOf(source, each) })));
      return { start, end, text: `else ${spell(lines, indentAt(text, start), newline).trimStart()}` };
    },
    jump: (form, value) => statement([form === "raise" ? "throw" : form, value].filter(Boolean).join(" ")),
    emptyReturn: () => statement("return"),
  };
}
