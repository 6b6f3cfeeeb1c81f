/** A function of graphs/start.ts or graphs/start-examination.ts, and its checked options. */
export interface Job {
  call: "refactor" | "verify" | "develop" | "optimize" | "runSkill" | "completePhase" | "resume";
  options: Record<string, unknown>;
}
