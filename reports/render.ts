import type { RunRecord } from "../src/run/record.ts";
import { type Chart, drawCharts } from "./charts/draw.ts";
import { planCharts } from "./charts/plan.ts";
import type { Report } from "./document.ts";
import { counterexamples, subject, verdicts } from "./facts.ts";
import { folderGuide } from "./guide.ts";
import { toHtml } from "./html.ts";
import { toMarkdown } from "./markdown.ts";
import { diff, leftovers, steps, type Versions } from "./sections/changes.ts";
import { attempts, beforeRelease, guardrails, recheck, setAside, setting } from "./sections/checks.ts";
import { complexity, coverage } from "./sections/measures.ts";
import { differences, notVerified, opening } from "./sections/verdict.ts";
import type { OutputFile } from "./zip.ts";

const titles: Record<RunRecord["workflow"], string> = {
  refactor: "Restructuring report",
  verify: "Verification report",
  pin: "Pinned behaviour",
};

/** restructuring-report.md, report.html, README.md and charts/*.png. */
export async function renderReports(record: RunRecord, sources: Versions): Promise<OutputFile[]> {
  const charts = await drawCharts(planCharts(record));
  const report = outline(record, sources, charts);
  return [
    { path: "restructuring-report.md", bytes: Buffer.from(toMarkdown(report)) },
    { path: "report.html", bytes: Buffer.from(toHtml(report)) },
    { path: "README.md", bytes: Buffer.from(toMarkdown(folderGuide(record, charts))) },
    ...charts.map(({ path, bytes }) => ({ path, bytes })),
  ];
}

/** A section with nothing to say is left out. */
function outline(record: RunRecord, sources: Versions, charts: Chart[]): Report {
  const sections = [
    { title: "What was not verified", blocks: notVerified(record) },
    { title: "Differences", blocks: differences(counterexamples(record)) },
    { title: "Steps", blocks: steps(record) },
    { title: "Diff", blocks: diff(record, sources) },
    { title: "Coverage", blocks: coverage(record, charts) },
    { title: "Complexity and duplication", blocks: complexity(record, charts) },
    { title: "Left to do", blocks: leftovers(record) },
    { title: "Attempts", blocks: attempts(record) },
    { title: "Tests set aside", blocks: setAside(record) },
    { title: "Guardrails", blocks: guardrails(record) },
    { title: "Sandbox and set-up", blocks: setting(record) },
    { title: "Check it yourself", blocks: recheck(record) },
    { title: "Before release", blocks: beforeRelease(record) },
  ];
  return {
    title: titles[record.workflow],
    subject: subject(record),
    verdict: verdicts[record.status],
    opening: opening(record),
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}
