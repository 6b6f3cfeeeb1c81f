import type { RefactorOptions } from "../../run/options.ts";
import type { Stage } from "../agent.ts";

/** Who takes part beyond the simple flow. Either falls back on Wukong's model, and only a model can be instructed. */
export function readersOf(
  { flow = "simple" }: RefactorOptions,
  { models }: Stage,
): Record<"reviewer" | "auditor", boolean> {
  const isFull = flow !== "simple";
  return { reviewer: isFull && !!models?.wukong, auditor: isFull && !!(models?.auditor ?? models?.wukong) };
}

/** What the user is told when the flow that they asked for cannot run whole. */
export function flowShortfall(options: RefactorOptions, stage: Stage): string[] {
  const { flow = "simple" } = options;
  const { reviewer, auditor } = readersOf(options, stage);
  if (flow === "simple" || reviewer) return [];
  return auditor
    ? [`The ${flow} flow runs without its reviewer: Wukong has no model to instruct.`]
    : [`The ${flow} flow runs as the simple one: the reviewer and the auditor need a model (--model).`];
}
