import type { GoalRecord } from "../../src/goal/types.ts";
import type { Chart } from "../charts/draw.ts";
import { type Block, list, paragraph, prose, type Report, type Section } from "../document.ts";
import { hasPatch } from "../facts.ts";
import { folderContents, mermaidNode } from "../guide.ts";
import { reportFiles } from "../render.ts";
import { diff, type Versions } from "../sections/changes.ts";
import { guardrails, recheck, release, setUp, tokenRows } from "../sections/checks.ts";
import { sandboxCallout } from "../sections/verdict.ts";
import { clip, count, oneLine } from "../text.ts";
import type { OutputFile } from "../zip.ts";
import { goalFigures, goalVerdict, isApplicable } from "./facts.ts";
import * as sections from "./sections.ts";

interface Evidence extends Versions {
  logs: sections.Logs;
}

/** The reports of `develop` and `optimize`, under the same names as a refactor's. */
export async function renderGoalReports(record: GoalRecord, evidence: Evidence): Promise<OutputFile[]> {
  const charts: Chart[] =
    record.workflow === "optimize" ? [(await import("../charts/process.ts")).processChart(record)] : [];
  const present = { code: true, patch: hasPatch(record), tests: false, attempts: true, charts: charts.length > 0 };
  const guide = reportOf(record, [
    { title: "What is here", blocks: folderContents(present) },
    { title: "How it was made", blocks: [{ kind: "code", language: "mermaid", text: flowchart(record) }] },
    ...closing(record),
  ]);
  return reportFiles(goalOutline(record, evidence, charts), guide, charts);
}

export function goalOutline(record: GoalRecord, evidence: Evidence, charts: Chart[]): Report {
  const result: Section[] =
    record.workflow === "develop"
      ? [
          { title: "Tests", blocks: sections.tests(record) },
          { title: "Open failures", blocks: sections.openFailures(record) },
        ]
      : [{ title: "Process", blocks: charts.map((chart): Block => ({ kind: "chart", chart })) }];
  return reportOf(record, [
    ...result,
    { title: "What was not verified", blocks: list(record.notes.map(prose)) },
    { title: "Attempts", blocks: sections.attempts(record) },
    { title: "Changes of behaviour", blocks: sections.behaviourChanges(record) },
    { title: "Diff", blocks: diff({ workflow: record.workflow, gaps: [] }, evidence) },
    { title: "Agreement", blocks: sections.agreement(record) },
    { title: "Raw output", blocks: sections.rawOutput(record, evidence.logs) },
    { title: "Guardrails", blocks: guardrails(record) },
    { title: "Sandbox and set-up", blocks: setUp(record, tokenRows(record)) },
    ...closing(record),
  ]);
}

function closing(record: GoalRecord): Section[] {
  return [
    { title: "Check it yourself", blocks: recheck(record) },
    { title: "Before release", blocks: release("this change", isApplicable(record) ? record.workDir : undefined) },
  ];
}

function reportOf(record: GoalRecord, all: Section[]): Report {
  const verdict = goalVerdict(record);
  const figures: Block = { kind: "figures", figures: goalFigures(record) };
  return {
    title: `xiyou ${record.workflow}`,
    subject: clip(oneLine(record.agreement.goal), 160),
    verdict,
    opening: [paragraph(record.summary), paragraph(verdict.meaning), ...sandboxCallout(record), figures],
    sections: all.filter(({ blocks }) => blocks.length > 0),
  };
}

function flowchart(record: GoalRecord): string {
  const kept = record.attempts.filter(({ outcome }) => outcome === "kept").length;
  const steps = [
    mermaidNode("clarify", `Clarify: ${clip(record.agreement.goal, 60)}`),
    mermaidNode("baseline", "Baseline"),
    mermaidNode("attempt", `Wukong: ${count(record.attempts.length, "attempt")}`),
    mermaidNode("judge", `Judge: ${kept} kept`),
    mermaidNode("handoff", `Handoff: ${goalVerdict(record).title}`),
  ];
  return ["flowchart LR", steps.join(" --> "), "judge -.-> attempt"].join("\n  ");
}
