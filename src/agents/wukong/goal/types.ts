import type { Bounds, Changes } from "../../../goal/types.ts";
import type { OutsideAgent } from "../../../run/options.ts";
import type { TaskCard } from "../../subagent.ts";
import type { Note } from "../../tools.ts";

/** `files` are those to read first, such as the acceptance tests or the benchmark. They may be locked. */
export interface PursueCard extends TaskCard {
  workflow: "develop" | "optimize";
  goal: string;
  /** How the work is judged, a line each: the test command, what must stay, the benchmark, the score to beat. */
  terms?: string[];
  bounds: Bounds;
  /** The version to start from: an earlier `paths.candidate`, or a note of the master's whose name ends in `base`. */
  base?: Note<Changes>;
  /** From 1. */
  attempt: number;
  /** What became of the last attempt. */
  feedback?: string;
  /** The last attempt, so that a model sees its answer even if that was rolled back. */
  previous?: Note<Pursuit>;
  /** As `Date.now()` counts. The attempt is cut short then, and is void. */
  deadline?: number;
  /** Without one, Wukong's model does the work. */
  outside?: OutsideAgent;
  /** The reviewer's instructions. */
  advice?: string;
}

/** One attempt at a goal. */
export interface Pursuit {
  /** Against the original, so with the base's. Even a void attempt's hold nothing out of bounds. */
  changes: Changes;
  /** Why the attempt is void. */
  fault?: string;
  /** Set if the deadline is the fault. */
  isLate?: boolean;
  /** What the agent printed, or the model answered. */
  log: string;
}

export interface PursuitPaths {
  pursuit: Note<Pursuit>;
  /** The changes alone, which Bajie and the auditor may read. */
  candidate: Note<Changes>;
}
