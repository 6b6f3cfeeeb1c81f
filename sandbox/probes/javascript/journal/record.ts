import { openSync, writeSync } from "node:fs";
import { relative } from "node:path";
import { stripVTControlCharacters } from "node:util";

type Outcome = "passed" | "failed" | "skipped";

/** From the judge: where the journal and the project's copy are, and what the ids of tests count from. */
export interface Settings {
  journal: string;
  root: string;
  testRoot: string;
  /** Where the original's files are. */
  originals: string[];
  /** Files that were instrumented, each to call `$xy` and its index. */
  traced: string[];
  /** Where a whole file counts as one test. */
  test?: string;
}

export const settings: Settings = JSON.parse(process.env.XIYOU_JOURNAL ?? "");

// Tests replace these.
const [write, { stringify }] = [writeSync, JSON];
const journal = openSync(settings.journal, "a");
const open = new Set<string>();
const endings = new Map<string, number>();

export function record(event: object): void {
  write(journal, `${stringify(event)}\n`);
}

/** The copy's own path differs from run to run, so a title that holds it would never be seen twice. */
export function idOf(file: string, titles: string[] = []): string {
  return [relative(settings.testRoot, file), ...titles].join("::").replaceAll(settings.root, "");
}

export function began(id: string): void {
  open.add(numbered(id));
  record({ event: "began", id: numbered(id) });
}

export function ended(id: string, outcome: Outcome, errors: unknown[] = []): void {
  const message = stripVTControlCharacters(errors.map(textOf).join("\n"));
  record({ event: "ended", id: numbered(id), outcome, message, arcs: [] });
  open.delete(numbered(id));
  endings.set(id, (endings.get(id) ?? 0) + 1);
}

export function hasEnded(id: string): boolean {
  return endings.has(id);
}

/** Undefined while several run side by side, as there is no telling whose code is running. */
export function runningTest(): string | undefined {
  const ids = [...open];
  const last = ids.pop();
  return ids.every((id) => last?.startsWith(`${id}::`)) ? (last ?? settings.test) : undefined;
}

/** Titles need not be unique. */
function numbered(id: string): string {
  const earlier = endings.get(id);
  return earlier ? `${id} #${earlier + 1}` : id;
}

function textOf(error: unknown): string {
  const { name = "Error", message, stack = "" } = Object(error);
  if (typeof message !== "string") return String(error);
  return String(stack).includes(message) ? stack : `${name}: ${message}\n${stack}`;
}
