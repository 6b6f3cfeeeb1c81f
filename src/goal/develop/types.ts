import type { Note } from "../../agents/tools.ts";
import type { Pursuit } from "../../agents/wukong/goal/types.ts";
import type { GuardrailResult } from "../../judge/types.ts";
import type { GoalRun } from "../run.ts";
import type { Bounds, Changes, DevelopOptions, DevelopRecord, DevelopTerms, TestRun } from "../types.ts";

export type DevelopRun = GoalRun<DevelopOptions>;

/** The graph's state. Code, output and counterexamples stay in notes. */
export interface DevelopState {
  impact: Omit<Bounds, "locked"> & Pick<DevelopTerms, "keep">;
  review: Review;
  /** What would be delivered now. */
  best: Verified;
  /** Where the next attempt starts: `best`, or later work that broke nothing and has not yet made a test pass. */
  draft: Version;
  /** The attempt that awaits the judge. */
  pending: { candidate: Note<Changes>; pursuit: Note<Pursuit>; isIdle: boolean; began: number };
  last?: { pursuit: Note<Pursuit>; feedback: Note<string> };
  history: Entry[];
  ending?: { status: "delivered" | "unchanged" | "needs-human"; because: string };
}

export type Update = Partial<DevelopState>;

/** One round of settling the acceptance test. The run of the accepted round is the baseline. */
export interface Review extends Version, Pick<DevelopTerms, "testCommand" | "testFiles" | "testChanges"> {
  round: number;
  /** All that the user has asked for so far. */
  corrections: string[];
  /** Bajie's own note of `changes`, which he may read in the next round. */
  proposed?: Note<Changes>;
  /** Why some of Bajie's proposals were left out. */
  refused: string[];
  isAccepted?: boolean;
}

export interface Version {
  /** With the agreed tests. */
  changes: Note<Changes>;
  tests: Note<TestRun>;
}

export interface Verified extends Version {
  /** Unset for the original. */
  checks?: Note<Checks>;
}

export interface Checks {
  guardrails: GuardrailResult[];
  notes: string[];
}

export interface Entry {
  record: Note<DevelopRecord["attempts"][number]>;
  version: string;
  isKept: boolean;
  /** A hash of how the tests failed, if the attempt broke nothing. */
  symptom?: string;
}
