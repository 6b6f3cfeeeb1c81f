import type { Counterexample } from "../../explore/types.ts";
import type { ProjectPath } from "../../languages/types.ts";
import type { Changes } from "../types.ts";

/** What settles which behaviour `develop` may change. */
export interface Impact {
  /** The ids of the acceptance tests that did not pass at baseline. */
  redTests: string[];
  testFiles: ProjectPath[];
  /** The tests that Clarify wrote, where the snapshot does not hold them. */
  writtenTests?: Changes;
  testCommand?: string;
  /** Functions, classes or files whose behaviour must stay, whatever the tests run. */
  keep: string[];
}

export interface BehaviourRequest {
  /** Without it, any difference counts. */
  mayChange?: Impact;
  seed?: number;
  /** A cap on each file's search. */
  budgetMs?: number;
  /** Stops the search, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface Behaviour {
  /** `unchecked`: no changed file is in a language that Bajie reads. */
  status: "same" | "differs" | "unverified" | "unchecked";
  /** Whether the attempt may go on. `unverified` is no pass where any difference counts. */
  holds: boolean;
  summary: string;
  /** What to tell Wukong: the summary, and each counterexample. */
  feedback: string;
  /** Confirmed by the test runner, and not allowed. */
  counterexamples: Counterexample[];
  /** Confirmed, and inside the agreed impact. */
  intended: Counterexample[];
  notes: string[];
}
