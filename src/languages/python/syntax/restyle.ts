import { differences } from "../../syntax/differences.ts";
import type { Replacement, Style } from "../../syntax/language.ts";
import { indentAt, newlineOf, startsLine, widthOf } from "../../syntax/lines.ts";
import { standsAlone } from "../../syntax/passage.ts";
import type { Node, Range, Source } from "../../syntax/tree.ts";
import { commentsIn, contains, enclosing, textOf, walk } from "../../syntax/walk.ts";
import { indentUnit } from "./print.ts";

/** A simple statement, or the header of a compound one. */
interface LogicalLine extends Range {
  node: Node;
  isHeader: boolean;
}

const LEVEL = "    ";
const PIECES = /^( *)# begin\n([\s\S]*?)\n\s*# end$/gm;

/** Formats the logical lines that a rewrite wrote. Those that it only moved stay, unless the project formats the file. */
export async function restyle(
  before: Source,
  after: Source,
  style: Style & { lineLength: number },
): Promise<Replacement[]> {
  const [accepted, whole] = (await style.asProject?.([before.text, after.text])) ?? [];
  if (accepted === before.text && whole) return differences(after.text, whole);

  const old = new Set(logicalLines(before).map((line) => identity(before, line)));
  const fresh = logicalLines(after).filter((line) => !old.has(identity(after, line)) && canFormat(after, line));
  if (fresh.length === 0) return [];
  const formatted = await style.format(fresh.map((line) => staged(after, line)).join(""), style.lineLength);
  const pieces = [...(formatted ?? "").matchAll(PIECES)];
  if (pieces.length !== fresh.length) return [];

  const newline = newlineOf(after.text);
  return fresh.flatMap(({ start, end, node }, index) => {
    const [, margin = "", code = ""] = pieces[index] as RegExpExecArray;
    const [indent, unit] = [indentAt(after.text, start), indentUnit({ ...after, root: homeOf(after, node) })];
    const text = code
      .trim()
      .split("\n")
      .map((line, row) =>
        row === 0
          ? line
          : indent + line.slice(margin.length).replace(/^ +/, (spaces) => unit.repeat(spaces.length / LEVEL.length)),
      )
      .join(newline);
    return text === after.text.slice(start, end) ? [] : { start, end, text };
  });
}

/** The line as a program of its own, as deep as it really lies, so that one run of the formatter serves them all. */
function staged(source: Source, line: LogicalLine): string {
  const depth = Math.ceil(widthOf(indentAt(source.text, line.start)) / LEVEL.length);
  const code = textOf(source, line).replaceAll("\r\n", "\n");
  const lines = [
    ...(code.startsWith("elif") && line.isHeader ? ["if 1:", `${LEVEL}pass`] : []),
    "# begin",
    code,
    ...(line.isHeader ? [`${LEVEL}# end`, `${LEVEL}pass`] : ["# end", "pass"]),
  ];
  const outer = Array.from({ length: depth }, (_, level) => `${LEVEL.repeat(level)}if 1:\n`);
  return [...outer, ...lines.map((each) => `${LEVEL.repeat(depth)}${each}\n`)].join("");
}

function logicalLines({ root }: Source): LogicalLine[] {
  const lines: LogicalLine[] = [];
  walk(root, (node) => {
    if (node.kind === "if" || node.kind === "loop" || node.kind === "with" || node.kind === "function") {
      lines.push({ ...node.body.header, node, isHeader: true });
    } else if (node.parent?.kind === "block" && !["try", "match", "class"].includes(node.kind)) {
      lines.push({ start: node.start, end: node.end, node, isHeader: false });
      return false;
    }
    return true;
  });
  return lines;
}

function identity(source: Source, line: LogicalLine): string {
  return textOf(source, line)
    .replace(/^elif\b/, "if")
    .replace(/\s+/g, "");
}

function canFormat(source: Source, line: LogicalLine): boolean {
  if (/^(return( None)?|continue|break)$/.test(textOf(source, line))) return false;
  if (!(line.isHeader ? startsLine(source.text, line.start) : standsAlone(source, line.node))) return false;
  return commentsIn(source, line).length === 0 && !source.verbatim.some((string) => contains(line, string));
}

/** A block that holds just the function around this node. */
function homeOf({ root }: Source, node: Node): Source["root"] {
  const home = enclosing(node).at(-1) ?? node;
  return home === root ? root : { ...root, children: [home] };
}
