import { differences } from "../../syntax/differences.ts";
import type { Replacement, Style } from "../../syntax/language.ts";
import { indentAt, lineEnd, lineStart, newlineOf, startsLine, widthOf } from "../../syntax/lines.ts";
import type { Range } from "../../syntax/tree.ts";
import { contains } from "../../syntax/walk.ts";
import { child, childrenOf, descendants, type Es, isSameTree, parse } from "../probing/estree.ts";
import { habitsOf } from "./habits.ts";
import { parse as parseSource } from "./parse.ts";

/** A statement that holds no other, or the header of one that does. Its semicolon or brace is no part of it. */
interface LogicalLine extends Range {
  type: string;
  /** Without a comment, a block or a string of several lines, so that it can be laid out anew. */
  isPlain: boolean;
}

const STATEMENT = /^(?!Block|Empty)\w+(Statement|Declaration)$|^(Method|Property)Definition$/;

/** Formats what a rewrite wrote. A file that the project's formatter accepted, it accepts afterwards too. */
export async function restyle(
  file: string,
  before: string,
  after: string,
  style: Style & { lineLength: number },
): Promise<Replacement[]> {
  const newline = newlineOf(after);
  const [old, formatted] = ((await style.asProject?.([before, after])) ?? []).map((text) =>
    text.replace(/\r?\n/g, newline),
  );
  // Since the original needed nothing, all that it changes now follows from the rewrite.
  if (old === before && formatted) return differences(after, formatted);

  const known = new Set(logicalLines(file, before).map((line) => identity(before, line)));
  const lines = logicalLines(file, after);
  const isWritten = (line: LogicalLine): boolean => line.isPlain && !known.has(identity(after, line));
  const isTooLong = ({ start, end }: Range): boolean =>
    after
      .slice(lineStart(after, start), lineEnd(after, end))
      .split(newline)
      .some((row) => widthOf(row) > style.lineLength);
  const isFollowed = old !== undefined && isMostlyAlike(before, old);
  const wanted = lines.filter((line) => isWritten(line) && (isFollowed || isTooLong(line)));
  if (wanted.length === 0) return [];
  const model = isFollowed ? formatted : await style.format(after, style.lineLength);
  return model ? borrowed(file, after, lines, wanted, model) : [];
}

/** The wanted lines as `model`, the whole text formatted, has them. */
function borrowed(
  file: string,
  text: string,
  lines: LogicalLine[],
  wanted: LogicalLine[],
  model: string,
): Replacement[] {
  const twins = logicalLines(file, model);
  if (twins.map(({ type }) => type).join() !== lines.map(({ type }) => type).join()) return [];
  const [unit, modelUnit] = [habitsOf(parseSource(file, text)).unit, habitsOf(parseSource(file, model)).unit];
  const replacements = wanted.flatMap((line) => {
    const { start, end } = line;
    const twin = twins[lines.indexOf(line)] as LogicalLine;
    const [margin, indent] = [indentAt(model, twin.start), indentAt(text, start)];
    const code = model
      .slice(twin.start, twin.end)
      .replace(
        /\r?\n([ \t]*)/g,
        (_, deep: string) => newlineOf(text) + indent + deep.slice(margin.length).replaceAll(modelUnit, unit),
      );
    return code === text.slice(start, end) ? [] : { start, end, text: code };
  });
  return keepingTheTree(file, text, replacements);
}

/** Prettier regroups `a && (b && c)`, and breaks the text of JSX. That is rare, and each check parses the whole file. */
function keepingTheTree(file: string, text: string, replacements: Replacement[]): Replacement[] {
  const made = replacements.reduceRight(
    (sofar, each) => sofar.slice(0, each.start) + each.text + sofar.slice(each.end),
    text,
  );
  if (replacements.length === 0 || isSameTree(file, text, made)) return replacements;
  if (replacements.length === 1) return [];
  const middle = replacements.length >> 1;
  return [replacements.slice(0, middle), replacements.slice(middle)].flatMap((half) =>
    keepingTheTree(file, text, half),
  );
}

function logicalLines(file: string, text: string): LogicalLine[] {
  const { program, comments } = parse(file, text);
  const nodes = descendants(program).sort((a, b) => a.start - b.start);
  const templates = nodes.filter(
    ({ type, start, end }) => type === "TemplateLiteral" && text.slice(start, end).includes("\n"),
  );
  return nodes
    .filter(({ type }) => STATEMENT.test(type))
    .map((node) => {
      const body = bodyOf(node);
      const code = text.slice(node.start, body?.start ?? node.end).replace(/\s*;?\s*$/, "");
      const line = { type: node.type, start: node.start, end: node.start + code.length };
      const holdsBlock = (each: Es): boolean =>
        each.start < line.end &&
        (/^(BlockStatement|ClassBody)$/.test(each.type) || childrenOf(each).some(([, inner]) => holdsBlock(inner)));
      const isPlaced =
        startsLine(text, node.start) || /^\s*(\}\s*)?else $/.test(text.slice(lineStart(text, node.start), node.start));
      const isPlain =
        isPlaced && !holdsBlock(node) && ![...comments, ...templates].some((each) => contains(line, each));
      return { ...line, isPlain };
    });
}

function bodyOf(node: Es): Es | undefined {
  if (node.type === "IfStatement") return child(node, "consequent");
  if (node.type === "MethodDefinition") return child(node, "value", "body");
  // These have no header to lay out.
  if (/^(Switch|DoWhile|Labeled)Statement$/.test(node.type)) return node;
  return /^(For\w*|While)Statement$|^FunctionDeclaration$/.test(node.type) ? child(node, "body") : undefined;
}

/** A line that was only moved, or whose `var` became `const`, stays as its author laid it out. */
function identity(text: string, { start, end }: Range): string {
  return text.slice(start, end).replace(/\b(var|let|const)\b|\s+/g, "");
}

/** A project may have prettier and not use it on this file. */
function isMostlyAlike(text: string, formatted: string): boolean {
  const rows = text.split("\n").filter((row) => /\w/.test(row));
  const kept = new Set(formatted.split("\n"));
  return rows.filter((row) => kept.has(row)).length >= 0.7 * rows.length;
}
