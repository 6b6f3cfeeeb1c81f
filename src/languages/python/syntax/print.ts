import type { PythonPrinter, Replacement } from "../../syntax/language.ts";
import { indentAt, lineEnd, newlineOf, startsLine } from "../../syntax/lines.ts";
import {
  cut,
  following,
  fullEnd,
  headerComments,
  indented,
  type Passage,
  paragraphBreak,
  spell,
  withoutBlankEnds,
} from "../../syntax/passage.ts";
import type { Scopes } from "../../syntax/scopes.ts";
import type { Block, If, Node, Source } from "../../syntax/tree.ts";
import { commentsIn, enclosing, findAll, textOf } from "../../syntax/walk.ts";
import { conditionPrinter } from "./print-conditions.ts";
import { expressionPrinter } from "./print-expressions.ts";
import { functionPrinter } from "./print-functions.ts";
import { idiomPrinter } from "./print-idioms.ts";

export function printer(source: Source, scopes: Scopes): PythonPrinter {
  const { text } = source;
  const [newline, unit] = [newlineOf(text), indentUnit(source)];

  /** Where the branch before this `else` ends. */
  function endBefore(otherwise: Block): number {
    const { children } = otherwise.parent as Node;
    return fullEnd(source, children[children.indexOf(otherwise) - 1] as Node);
  }

  function contents(block: Block): Passage {
    const isElse = text.startsWith("else", block.header.start);
    const above = isElse ? commentsIn(source, { start: endBefore(block), end: block.header.start }) : [];
    const remarks = [...above, ...headerComments(source, block)].map((comment) => ({ text: textOf(source, comment) }));
    const start = startsLine(text, block.start) ? lineEnd(text, block.header.end) : block.start;
    const lines = cut(source, { start, end: fullEnd(source, block) }, indentAt(text, block.start));
    return [...remarks, ...withoutBlankEnds(lines)];
  }

  function replaceElse(otherwise: Block, passage: Passage): Replacement {
    const start = endBefore(otherwise);
    const lines = spell(passage, indentAt(text, otherwise.header.start), newline);
    return { start, end: fullEnd(source, otherwise), text: newline + lines };
  }

  function chained(otherwise: Block): Passage {
    const passage = contents(otherwise);
    const test = textOf(source, (otherwise.statements[0] as If).test);
    const first = passage.findIndex((line) => line.text.startsWith("if"));
    const last = first + test.split("\n").length - 1;
    // Lines that were set under the test's first word follow it two columns to the right.
    const isAligned = !/^[^\n]*[([{]\s*\n/.test(test);
    return passage.map((line, index) => {
      if (index === first) return { text: `el${line.text}` };
      const follows = isAligned && index > first && index <= last && !line.isFixed && line.text.startsWith(" ");
      return follows ? { text: `  ${line.text}` } : line;
    });
  }

  const expressions = expressionPrinter(source, scopes);
  return {
    ...expressions,
    ...conditionPrinter(scopes, expressions, unit),
    ...functionPrinter(source, unit),
    ...idiomPrinter(expressions, unit),
    contents,
    following: (previous, last) => following(source, previous, last),
    replace(first, last, passage) {
      const indent = indentAt(text, first.start);
      return { start: first.start - indent.length, end: fullEnd(source, last), text: spell(passage, indent, newline) };
    },
    replaceElse,
    branch: (condition, body, isChained) => [
      { text: `${isChained ? "elif" : "if"} ${condition}:` },
      ...indented(body, unit),
    ],
    chain(otherwise) {
      const gap = paragraphBreak(source, { start: (otherwise.parent as If).body.end, end: otherwise.header.start });
      return replaceElse(otherwise, [...gap, ...chained(otherwise)]);
    },
    statement: (code) => [{ text: code }],
    jump: (form, value) => [{ text: value ? `${form} ${value}` : form }],
    emptyReturn(at) {
      const home = enclosing(at).at(-1) as Node;
      const returnsValues = findAll(home, "jump").some(
        (jump) => jump.form === "return" && jump.value && enclosing(jump).at(-1) === home,
      );
      return [{ text: returnsValues ? "return None" : "return" }];
    },
  };
}

/** One level of indentation, as the first indented block spells it. */
export function indentUnit({ text, root }: Source): string {
  for (const block of findAll(root, "block").slice(1)) {
    const [outer, inner] = [indentAt(text, block.header.start), indentAt(text, block.start)];
    if (startsLine(text, block.start) && inner.startsWith(outer)) return inner.slice(outer.length);
  }
  return "    ";
}
