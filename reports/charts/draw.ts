import type { OutputFile } from "../zip.ts";
import type { ChartPlan } from "./plan.ts";

export interface Chart extends OutputFile {
  name: ChartPlan["name"] | "process";
  title: string;
}

export async function drawCharts(plans: ChartPlan[]): Promise<Chart[]> {
  if (plans.length === 0) return [];
  const { drawBars } = await import("./bars.ts");
  return plans.map((plan) => ({
    name: plan.name,
    title: plan.title,
    path: `charts/${plan.name}.png`,
    bytes: drawBars(plan),
  }));
}

let isWarm = false;

/** Loads the chart stack ahead of need. A failure is met again, and reported, when a chart is drawn. */
export function warmUp(): void {
  if (isWarm) return;
  isWarm = true;
  const series = [{ label: "", color: "#000", bars: [{ value: 1, caption: "1" }] }];
  // Most of the cost is in the first drawing, not in the import.
  drawCharts([{ name: "coverage", title: "", labels: ["a"], series }]).catch(() => {});
}
