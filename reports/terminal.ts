import { isAbsolute, join, relative } from "node:path";
import { styleText } from "node:util";
import type { Counterexample } from "../src/explore/types.ts";
import type { RunRecord } from "../src/run/record.ts";
import * as facts from "./facts.ts";
import { clip, count, inertInLogs, oneLine, place, visible } from "./text.ts";

type Look = facts.Tone | "dim";
export type Paint = (look: Look, text: string) => string;

const styles: Record<Look, Parameters<typeof styleText>[0]> = {
  good: ["bold", "green"],
  warn: ["bold", "yellow"],
  bad: ["bold", "red"],
  plain: "bold",
  dim: "dim",
};

/** The closing text of a run. It ends with a line feed. */
export function renderSummary(record: RunRecord, { color }: { color: boolean }): string {
  const paint = painter(color);
  const { title, tone, meaning } = facts.verdicts[record.status];
  const warning = facts.sandboxWarning(record);
  const shown = facts.counterexamples(record).map((example) => counterexample(example, paint));
  const failures = facts.failures(record).map(({ id, message }) => `${id}: ${message}`);
  const paragraphs = [
    [`${paint(tone, `${title}:`)} ${oneLine(record.summary)}`, ...(tone === "warn" ? [paint(tone, meaning)] : [])],
    warning ? [paint("warn", oneLine(warning))] : [],
    ...firstOf(shown, 20).map((text) => [text]),
    listed(paint, "bad", "Failing tests", failures),
    listed(paint, "bad", "Guardrails broken", violations(record)),
    listed(paint, "warn", record.workflow === "pin" ? "Not pinned" : "Not verified", unverified(record)),
    listed(paint, "warn", "Seeded faults that the saved tests missed", facts.survivors(record)),
    listed(paint, "plain", "Notes", record.notes),
    aligned(facts.figures(record), paint),
    aligned(whatNext(record), paint),
  ];
  return joined(paragraphs);
}

export function listed(paint: Paint, look: Look, title: string, items: string[]): string[] {
  if (items.length === 0) return [];
  return [paint(look, title), ...firstOf(items, 8).map((item) => `  ${clip(oneLine(item), 400)}`)];
}

export function painter(color: boolean): Paint {
  return (look, text) => (color ? styleText(styles[look], text, { validateStream: false }) : text);
}

export function joined(paragraphs: string[][]): string {
  return inertInLogs(`${paragraphs.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`);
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

function violations({ guardrails }: RunRecord): string[] {
  return guardrails.flatMap(({ name, violations }) => violations.map((violation) => `${name}: ${violation}`));
}

function unverified(record: RunRecord): string[] {
  const { setAside } = record.tests;
  const steps = facts.unreachedSteps(record);
  const places = firstOf([...new Set(steps.map((step) => place(step.file, step.line)))], 3).join(", ");
  return [
    ...(steps.length > 0 ? [`${count(steps.length, "step")} not reached by tests: ${places}`] : []),
    ...(setAside.length > 0 ? [`${count(setAside.length, "test")} set aside; the report says why`] : []),
    ...facts
      .gapGroups(record)
      .map(({ file, scope, where, reason }) => `${file}, ${where}${scope && `, in ${scope}`}: ${reason}`),
  ];
}

/** From the current folder, if it lies inside. */
export function shortPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") || isAbsolute(fromHere) ? path : fromHere || ".";
}

function whatNext(record: RunRecord): facts.Figure[] {
  const folder = shortPath(record.workDir);
  const inFolder = (label: string, path: string): facts.Figure => ({ label, value: oneLine(join(folder, path)) });
  const applicable = record.status === "delivered" && facts.hasPatch(record);
  return [
    inFolder("report", record.workflow === "refactor" ? "report.html" : "restructuring-report.md"),
    ...(record.workflow !== "refactor" && record.inputsTried > 0 ? [inFolder("tests", "tests")] : []),
    ...(record.status === "needs-human" ? [inFolder("rejected attempts", "attempts")] : []),
    ...(record.status === "passed"
      ? [{ label: "to keep them, run", value: facts.copyCommand(folder, relative(process.cwd(), record.root)) }]
      : []),
    ...(applicable ? [{ label: "review it, then run", value: facts.applyCommand(folder) }] : []),
  ];
}

export function aligned(rows: facts.Figure[], paint: Paint): string[] {
  return rows.map(({ label, value }) => `  ${paint("dim", label.padEnd(21))} ${value}`);
}

export function firstOf(items: string[], limit: number, where: string = "in the report"): string[] {
  if (items.length <= limit + 1) return items;
  return [...items.slice(0, limit), `and ${items.length - limit} more ${where}`];
}
