import type { RunRecord } from "../src/run/record.ts";
import { type Chart, drawCharts } from "./charts/draw.ts";
import { planCharts } from "./charts/plan.ts";
import type { Report } from "./document.ts";
import { folderGuide } from "./guide.ts";
import { toHtml } from "./html.ts";
import { toMarkdown } from "./markdown.ts";
import { outline } from "./outline.ts";
import type { Versions } from "./sections/changes.ts";
import type { OutputFile } from "./zip.ts";

/** restructuring-report.md, report.html, README.md and charts/*.png. */
export async function renderReports(record: RunRecord, sources: Versions): Promise<OutputFile[]> {
  const charts = await drawCharts(planCharts(record));
  return reportFiles(outline(record, sources, charts), folderGuide(record, charts), charts);
}

export function reportFiles(report: Report, guide: Report, charts: Chart[]): OutputFile[] {
  return [
    { path: "restructuring-report.md", bytes: Buffer.from(toMarkdown(report)) },
    { path: "report.html", bytes: Buffer.from(toHtml(report)) },
    { path: "README.md", bytes: Buffer.from(toMarkdown(guide)) },
    ...charts.map(({ path, bytes }) => ({ path, bytes })),
  ];
}
