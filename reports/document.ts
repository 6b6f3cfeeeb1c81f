import type { StructuredPatch } from "diff";
import type { Chart } from "./charts/draw.ts";
import type { Figure, Tone, Verdict } from "./facts.ts";
import { count } from "./text.ts";

/** What a report says, free of markup. Every string is plain text; each renderer escapes it in its own way. */
export interface Report {
  title: string;
  subject: string;
  verdict: Verdict;
  opening: Block[];
  sections: Section[];
}

export interface Section {
  title: string;
  blocks: Block[];
}

export type Span = string | { code: string } | { badge: string; tone: Tone } | { link: string };
export type Line = Span | Span[];

export interface Diff {
  kind: "diff";
  patch: StructuredPatch;
  /** The lines that no test ran, in the old and the new text. */
  unreached: { before: Set<number>; after: Set<number> };
}

export type Block =
  | { kind: "paragraph"; text: Line }
  | { kind: "heading"; text: Line }
  | { kind: "callout"; tone: Tone; text: Line }
  | { kind: "list"; items: Line[] }
  | { kind: "table"; head: string[]; rows: Line[][] }
  | { kind: "code"; language: string; text: string }
  | { kind: "figures"; figures: Figure[] }
  | { kind: "chart"; chart: Chart }
  | { kind: "fold"; title: Line; open: boolean; blocks: Block[] }
  | Diff;

/** A sentence in which `backticks` mark code. */
export function prose(text: string): Span[] {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? { code: part } : part));
}

export function paragraph(text: string): Block {
  return { kind: "paragraph", text: prose(text) };
}

export function table(head: string[], rows: Line[][]): Block[] {
  return foldedAfter(15, rows, (some) => [{ kind: "table", head, rows: some }]);
}

export function list(items: Line[]): Block[] {
  return foldedAfter(15, items, (some) => [{ kind: "list", items: some }]);
}

/** Shows the first items and folds the rest away, so that a long list does not bury what follows it. */
export function foldedAfter<T>(limit: number, items: T[], show: (items: T[]) => Block[]): Block[] {
  if (items.length === 0) return [];
  if (items.length <= limit + 2) return show(items);
  const title = count(items.length - limit, "more", "more");
  return [...show(items.slice(0, limit)), { kind: "fold", title, open: false, blocks: show(items.slice(limit)) }];
}

export function spans(line: Line): Span[] {
  return Array.isArray(line) ? line : [line];
}
