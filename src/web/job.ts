import type { RunHooks } from "../run/options.ts";

/** A function of graphs/start.ts or graphs/start-examination.ts, and its checked options. */
export interface Job {
  call: "refactor" | "verify" | "develop" | "optimize" | "runSkill" | "completePhase" | "resume";
  options: Record<string, unknown>;
}

/** From the server to a run's process. */
export type Order = { job: Job; models: Pick<RunHooks, "model" | "modelOptions"> } | { approved: boolean };

/** From a run's process to the server. */
export type News = { workDir: string } | { approval: string } | { error: string };
