import type { Agent } from "../agents/agent.ts";
import type { SkillManifest } from "../run/manifest.ts";
import type { Skill, StepInput, Workflow } from "../skills/types.ts";
import type { Entry, Ledger } from "./ledger.ts";

/** A skill's workflow under way. Unlike the graph's state, this is made afresh on resuming. */
export interface SkillRun extends Omit<StepInput, "artifacts"> {
  manifest: SkillManifest;
  master: Agent;
  /** When this process took the run up, by `performance.now()`. */
  began: number;
  workflow: Workflow;
  skills: Skill[];
  ledger: Ledger;
  /** The phases that the run must leave complete. */
  wanted: Entry[];
  /** Whether their owner has written their artifacts. */
  isByHand: boolean;
}
