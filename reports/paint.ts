import { isAbsolute, join, relative } from "node:path";
import { styleText } from "node:util";
import type { Counterexample } from "../src/explore/types.ts";
import * as facts from "./facts.ts";
import { clip, inertInLogs, oneLine, visible } from "./text.ts";

// What the closing texts of all workflows are put together from.

type Look = facts.Tone | "dim";

export type Paint = (look: Look, text: string) => string;

const styles: Record<Look, Parameters<typeof styleText>[0]> = {
  good: ["bold", "green"],
  warn: ["bold", "yellow"],
  bad: ["bold", "red"],
  plain: "bold",
  dim: "dim",
};

export function painter(color: boolean): Paint {
  return (look, text) => (color ? styleText(styles[look], text, { validateStream: false }) : text);
}

export function joined(paragraphs: string[][]): string {
  return inertInLogs(`${paragraphs.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`);
}

export function listed(paint: Paint, look: Look, title: string, items: string[]): string[] {
  if (items.length === 0) return [];
  return [paint(look, title), ...firstOf(items, 8).map((item) => `  ${clip(oneLine(item), 400)}`)];
}

export function aligned(rows: facts.Figure[], paint: Paint): string[] {
  return rows.map(({ label, value }) => `  ${paint("dim", label.padEnd(21))} ${value}`);
}

export function firstOf(items: string[], limit: number, where: string = "in the report"): string[] {
  if (items.length <= limit + 1) return items;
  return [...items.slice(0, limit), `and ${items.length - limit} more ${where}`];
}

export function counterexample({ file, call, aspect, before, after }: Counterexample, paint: Paint): string {
  const heading = paint("plain", `${oneLine(file)}: a difference in ${oneLine(aspect)}`);
  return `${heading}\n${shownCall(call, before, after, paint)}`;
}

export function shownCall(call: string, before: string, after: string, paint: Paint): string {
  const outcome = (text: string): string => clip(visible(text), 600).replaceAll("\n", `\n${" ".repeat(10)}`);
  return [
    // Indented statements could not be pasted into Python.
    call.includes("\n") ? visible(call.trimEnd()) : `  ${visible(call)}`,
    `  ${paint("dim", "before:")} ${outcome(before)}`,
    `  ${paint("dim", "after: ")} ${outcome(after)}`,
    ...[facts.callLegend(call) ?? []].flat().map((legend) => `  ${paint("dim", legend)}`),
  ].join("\n");
}

/** From the current folder, if it lies inside. */
export function shortPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") || isAbsolute(fromHere) ? path : fromHere || ".";
}

/** A row that names a file of the work folder. */
export function inFolder(workDir: string, label: string, path: string): facts.Figure {
  return { label, value: oneLine(join(shortPath(workDir), path)) };
}

export function sandboxLines(record: Parameters<typeof facts.sandboxWarning>[0], paint: Paint): string[] {
  const warning = facts.sandboxWarning(record);
  return warning ? [paint("warn", oneLine(warning))] : [];
}
