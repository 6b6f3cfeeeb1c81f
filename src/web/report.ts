import type { Chart } from "../../reports/charts/draw.ts";
import { planCharts } from "../../reports/charts/plan.ts";
import type { Report } from "../../reports/document.ts";
import { goalOutline } from "../../reports/goal/render.ts";
import { outline } from "../../reports/outline.ts";
import { skillReport } from "../../reports/skill.ts";
import type { RunDetail } from "./api.ts";

/** What report.html says, for the page. The page loads the diff and the charts' pictures apart. */
export function reportForPage(record: RunDetail["record"]): Report | undefined {
  const sources = { original: {}, result: {} };
  switch (record?.workflow) {
    case "refactor":
    case "verify":
    case "pin":
      return outline(record, sources, planCharts(record).map(undrawn));
    case "develop":
    case "optimize":
      return goalOutline(record, { ...sources, logs: {} }, [undrawn({ name: "process", title: "Score by attempt" })]);
    case "skill":
      return skillReport(record);
    default:
      return undefined;
  }
}

function undrawn({ name, title }: Pick<Chart, "name" | "title">): Chart {
  return { name, title, path: `charts/${name}.png`, bytes: new Uint8Array() };
}
