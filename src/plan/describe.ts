import { count, number, someOf } from "../run/words.ts";
import type { Plan } from "./types.ts";

/** A plan for people to read. */
export function describePlan(plan: Plan): string {
  const { size, estimate, flow, recommended } = plan;
  const extent = `${count(size.lines, "line")} (${size.linesBand}) in ${count(size.files, "file")} (${size.filesBand})`;
  const rows: [string, ...string[]][] = [
    ["Flow", flow === recommended ? `${flow} (recommended)` : `${flow} (your choice; recommended: ${recommended})`],
    ["Why", ...plan.reasons],
    ["Workflow", plan.workflow],
    ["Code", someOf(plan.files, 6) || "none found"],
    [
      "Size",
      size.files > 0 ? `${size.level}: ${extent}, imported by ${count(size.dependencies, "other file")}` : "unknown",
    ],
    ["Risk", `${size.risk}; ${size.canRollBack ? "its patch can be reverted" : "may not be possible to roll back"}`],
    ["Subtasks", ...plan.subtasks.map(({ title }, index) => `${index + 1}. ${title}`)],
    [
      "Estimate",
      `about ${count(estimate.minutes, "minute")}; with a model, ${number(estimate.tokens)} tokens and $${estimate.dollars.toFixed(2)}`,
      estimate.basis,
    ],
    ["Approval", ...plan.approval],
  ];
  return rows
    .flatMap(([label, ...lines]) => lines.map((line, index) => (index ? "" : label).padEnd(10) + line))
    .join("\n");
}
