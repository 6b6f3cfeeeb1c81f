import { lineEnd, lineStart } from "../../languages/syntax/lines.ts";
import { standsAlone } from "../../languages/syntax/passage.ts";
import type { Range, Source } from "../../languages/syntax/tree.ts";
import { contains, findAll, functionsIn } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { type Segment, segments } from "../segments.ts";

/** Whole lines of a file, without the last line end, that a model is asked to write anew. */
export interface Part {
  kind: "function" | "lines" | "file";
  file: ProjectPath;
  /** The dotted name of the function that it is, or lies in. */
  scope: string;
  start: number;
  text: string;
}

const mostContext: number = 1500;

export function rangeOf({ start, text }: Part): Range {
  return { start, end: start + text.length };
}

export function wholeFile(file: ProjectPath, text: string): Part {
  return { kind: "file", file, scope: "", start: 0, text: text.trimEnd() };
}

/** Each function, with the comment above it. Those in `opened` give way to the functions that they hold. */
export function functionParts(file: ProjectPath, source: Source, opened?: Set<string>): Part[] {
  return segments(source, opened).flatMap((segment): Part[] => {
    const { scope, end } = segment;
    const start = leadOf(segment);
    return scope ? [{ kind: "function", file, scope, start, text: source.text.slice(start, end).trimEnd() }] : [];
  });
}

/** Where a segment starts, past blank lines and the comments that they set apart from it. */
export function leadOf({ start, at, text }: Segment): number {
  const [apart = ""] = /^(?:#!.*\r?\n)?(?:(?:[^@]*\n)?[ \t]*\r?\n)?/.exec(text.slice(0, Math.max(0, at - start))) ?? [];
  const isInComment = apart.lastIndexOf("/*") > apart.lastIndexOf("*/");
  return start + (isInComment ? lineStart(apart, apart.lastIndexOf("/*")) : apart.length);
}

/** The same lines, after others in their file have changed. */
export function relocated(part: Part, text: string): Part | undefined {
  const found = [text.lastIndexOf(part.text, part.start), text.indexOf(part.text, part.start)].filter((at) => at >= 0);
  const [start] = found.sort((a, b) => Math.abs(a - part.start) - Math.abs(b - part.start));
  return start === undefined ? undefined : { ...part, start };
}

/** The first lines of what the part stands in, and of what it uses from the rest of its file. */
export function contextOf(part: Part, source: Source): string {
  const all = segments(source);
  const own = all.find(({ end }) => end > part.start);
  if (!own || part.kind === "file") return "";
  const isNeeded = (each: Segment): boolean =>
    each === own ? part.kind === "lines" : each === own.owner || each.defines.some((name) => own.uses.has(name));
  const lines = all.filter(isNeeded).map(({ at, end, scope }) => {
    const text = source.text.slice(lineStart(source.text, at), scope ? lineEnd(source.text, at) : end).trimEnd();
    return text.length > 200 ? text.slice(0, Math.max(0, text.lastIndexOf("\n", 200))) : text;
  });
  const context = lines.filter(Boolean).join("\n");
  return context.length > mostContext ? context.slice(0, context.lastIndexOf("\n", mostContext)) : context;
}

/** Two smaller parts, cut between statements. None when it is a single one. */
export function halvesOf(part: Part, text: string): Part[] {
  const range = rangeOf(part);
  const source = languageOf(part.file)?.parse(text);
  const pieces = source ? statementsIn(source, range) : paragraphsIn(part);
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last || first === last) return [];
  const middle = (first.start + last.end) / 2;
  const cut = pieces.findIndex(({ start }, index) => index > 0 && (start >= middle || index === pieces.length - 1));
  const headEnd = lineEnd(text, (pieces[cut - 1] as Range).end);
  const ranges: Range[] = [
    { start: lineStart(text, first.start), end: headEnd },
    { start: text.indexOf("\n", headEnd) + 1, end: Math.min(range.end, lineEnd(text, last.end)) },
  ];
  return ranges.map(({ start, end }) => {
    const from = lineStart(text, start + text.slice(start, end).search(/\S/));
    const holder = source && functionsIn(source.root).findLast(({ node }) => node.start < from && from < node.end);
    return { ...part, kind: "lines", scope: holder?.scope ?? "", start: from, text: text.slice(from, end).trimEnd() };
  });
}

function statementsIn(source: Source, range: Range): Range[] {
  const runs = findAll(source.root, "block").map(({ statements }) =>
    statements.filter((each) => contains(range, each) && standsAlone(source, each)),
  );
  return runs.find(({ length }) => length > 1) ?? [];
}

/** In a language that has no parser here: what blank lines set apart, at the least depth that has any. */
function paragraphsIn({ start, text }: Part): Range[] {
  const gaps = [...text.matchAll(/(?:\r?\n){2,}(?=([ \t]*)\S)/g)];
  const least = Math.min(...gaps.map((gap) => gap[1]?.length ?? 0));
  const cuts = gaps.filter((gap) => gap[1]?.length === least);
  const starts = [0, ...cuts.map((gap) => gap.index + gap[0].length)];
  return starts.map((from, index) => ({ start: start + from, end: start + (cuts[index]?.index ?? text.length) }));
}
