import type { Note } from "../../agents/tools.ts";
import type { Pursuit } from "../../agents/wukong/goal/types.ts";
import type { Acceptance } from "../acceptance/index.ts";
import type { Judged } from "../attempt.ts";
import type { Clock, Timed } from "../clock.ts";
import type { GoalRun } from "../run.ts";
import type { Changes, Measurement, OptimizeOptions, OptimizeRecord, Ruler, Saved } from "../types.ts";

export type OptimizeRun = GoalRun<OptimizeOptions>;

export type Attempt = OptimizeRecord["attempts"][number];

export type Step = (run: OptimizeRun, state: OptimizeState, clock: Clock) => Update;

export type Update = Promise<Partial<OptimizeState>>;

/** What Tang Seng knows of an optimization: numbers, short summaries and paths. */
export interface OptimizeState extends Timed {
  ruler: Ruler;
  baseline: Note<Saved<Measurement>>;
  /** What every attempt must pass. Null if the project has no test that can. */
  tests: Note<{ acceptance: Acceptance; expected: string[] }> | null;
  original: Best;
  best: Best;
  /** The milliseconds that the final measurement is likely to take. */
  reserve: number;
  /** The attempt under way, or else the last. */
  candidate?: Note<Candidate>;
  attempts: Note<Attempt>[];
  versions: string[];
  stop: Stop | null;
  /** Null until the best version has been measured again. */
  final: Note<Saved<Measurement>> | null;
  notes: string[];
  record: string;
}

/** An attempt on its way through the steps. Once it has an outcome, it is checked and measured no further. */
export interface Candidate extends Omit<Judged, "outcome" | "changes">, Pick<Measurement, "score" | "samples"> {
  changes: Note<Changes>;
  pursuit: Note<Pursuit>;
  outcome?: Attempt["outcome"];
  /** What Wukong is told beyond the summary. */
  detail?: string;
  /** The budget cut it short. */
  isLate?: boolean;
  /** What the report must say if it is delivered. */
  notes: string[];
  guardrails: OptimizeRecord["guardrails"];
  /** Wukong broke the bounds or failed, so its version says nothing. */
  isVoid?: boolean;
  /** In milliseconds: one run of the benchmark, and all its turns with the best version. */
  oneRun: number;
  measuring: number;
}

/** A verified version. The baseline has the number 0, and no candidate. */
export interface Best extends Pick<Candidate, "number" | "version"> {
  score: number;
  changes?: Note<Changes>;
  candidate?: Note<Candidate>;
}

export interface Stop {
  kind: "target" | "budget" | "retries" | "stale" | "cap";
  reason: string;
}
