import type { Agent } from "../agents/agent.ts";
import type { GoalManifest } from "../run/manifest.ts";
import type { Given } from "./clarify-terms.ts";
import type { GoalOptions } from "./types.ts";

/** A `develop` or `optimize` under way. Unlike the graph's state, this is made afresh on resuming. */
export interface GoalRun<Options extends GoalOptions = GoalOptions> {
  manifest: GoalManifest<Options>;
  master: Agent;
  /** When this process took the run up, by `performance.now()`, not counting its waits for an answer. */
  began: number;
  /** What the user has said so far, in flags, an agreement file and answers. */
  given: Given;
}
