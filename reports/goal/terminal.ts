import type { DevelopRecord, GoalRecord } from "../../src/goal/types.ts";
import { gist } from "../../src/judge/results.ts";
import { applyCommand, type Figure } from "../facts.ts";
import type { Paint } from "../paint.ts";
import {
  aligned,
  counterexample,
  firstOf,
  inFolder,
  joined,
  listed,
  painter,
  sandboxLines,
  shortPath,
} from "../paint.ts";
import { clip, oneLine } from "../text.ts";
import { goalFigures, goalVerdict, isApplicable, isOpen, testRows, tones } from "./facts.ts";

/** The closing text of `develop` and `optimize`. */
export function renderGoalSummary(record: GoalRecord, { color }: { color: boolean }): string {
  const paint = painter(color);
  const { title, tone } = goalVerdict(record);
  const lastWord = record.status === "needs-human" ? (record.attempts.at(-1)?.counterexamples ?? []) : [];
  return joined([
    [`${paint(tone, `${title}:`)} ${oneLine(record.summary)}`],
    sandboxLines(record, paint),
    ...(record.workflow === "develop" ? tests(record, paint) : []),
    ...lastWord.slice(0, 5).map((example) => [counterexample(example, paint)]),
    listed(paint, "plain", "Notes", record.notes),
    aligned([...goalFigures(record), { label: "stopped", value: oneLine(record.stoppedBecause) }], paint),
    aligned(whatNext(record), paint),
  ]);
}

function tests(record: DevelopRecord, paint: Paint): string[][] {
  const rows = testRows(record).map(({ id, before, after }) => {
    const [was, is] = [before, after].map((outcome) => paint(tones[outcome], outcome.padEnd(9)));
    return `${was} ${is} ${clip(oneLine(id), 200)}`;
  });
  const failures = record.final.tests
    .filter(({ outcome, message }) => isOpen(outcome) && message)
    .map(({ id, message = "" }) => `${id}: ${gist(message)}`);
  return [
    [paint("dim", "baseline  end       test"), ...firstOf(rows, 12)].map((row) => `  ${row}`),
    listed(paint, "bad", "Open failures", failures),
  ];
}

function whatNext(record: GoalRecord): Figure[] {
  const folder = shortPath(record.workDir);

  return [
    inFolder(record.workDir, "report", "report.html"),
    ...(record.workflow === "optimize" ? [inFolder(record.workDir, "chart", "charts/process.png")] : []),
    ...(isApplicable(record) ? [{ label: "review it, then run", value: applyCommand(folder) }] : []),
  ];
}
