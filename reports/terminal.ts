import { relative } from "node:path";
import type { RunRecord } from "../src/run/record.ts";
import * as facts from "./facts.ts";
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
} from "./paint.ts";
import { count, oneLine, place } from "./text.ts";

/** The closing text of a run. It ends with a line feed. */
export function renderSummary(record: RunRecord, { color }: { color: boolean }): string {
  const paint = painter(color);
  const { title, tone, meaning } = facts.verdicts[record.status];
  const shown = facts.counterexamples(record).map((example) => counterexample(example, paint));
  const failures = facts.failures(record).map(({ id, message }) => `${id}: ${message}`);
  const paragraphs = [
    [`${paint(tone, `${title}:`)} ${oneLine(record.summary)}`, ...(tone === "warn" ? [paint(tone, meaning)] : [])],
    sandboxLines(record, paint),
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

function whatNext(record: RunRecord): facts.Figure[] {
  const folder = shortPath(record.workDir);

  const applicable = record.status === "delivered" && facts.hasPatch(record);
  return [
    inFolder(record.workDir, "report", record.workflow === "refactor" ? "report.html" : "restructuring-report.md"),
    ...(record.workflow !== "refactor" && record.inputsTried > 0 ? [inFolder(record.workDir, "tests", "tests")] : []),
    ...(record.status === "needs-human" ? [inFolder(record.workDir, "rejected attempts", "attempts")] : []),
    ...(record.status === "passed"
      ? [
          { label: "to keep them, run", value: facts.copyCommand(folder, relative(process.cwd(), record.root)) },
          { label: "then, from the root", value: facts.keptTestsCommand(record) },
        ]
      : []),
    ...(applicable ? [{ label: "review it, then run", value: facts.applyCommand(folder) }] : []),
  ];
}
