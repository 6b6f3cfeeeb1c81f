import type { Counterexample, Coverage, Findings, Gap } from "../explore/types.ts";
import type { ProjectPath, Sources } from "../languages/types.ts";

export interface TestFailure {
  id: string;
  /** Bajie's, or the project's own. */
  origin: "generated" | "project";
  message: string;
  /** Set if every changed function that the test runs is one that these differences run through. */
  explainedBy?: { file: ProjectPath; name: string }[];
}

export interface FileVerdict {
  file: ProjectPath;
  status: "same" | "differs" | "unverified";
  /** Confirmed, and one for each public name. */
  differences: Counterexample[];
  /** These two say what would keep the file from `same` even without its differences. */
  gaps: Gap[];
  doubts: string[];
  changed: Coverage;
}

/** A test that does not count: it fails or flickers on the original, or only names a removed private name. */
export interface SetAside {
  id: string;
  reason: string;
}

export interface JudgeRequest {
  /** The changed files in scope, and nothing else of the candidate's. */
  candidate: Sources;
  /** One for each changed file. */
  findings: Findings[];
  /** Where the findings' tests were saved. */
  testsFolder: string;
  projectTests: ProjectPath[];
  /** The user's own `--test-command`. */
  testCommand?: string;
  /** A difference may be intended, so it does not end the judging. */
  isGate?: boolean;
}

export interface Judgement {
  status: "same" | "differs" | "unverified";
  /** One sentence. */
  summary: string;
  /** Only those whose test passed on the original and failed on the candidate. */
  counterexamples: Counterexample[];
  failures: TestFailure[];
  /** For the files of a language that Bajie searches. */
  verdicts?: FileVerdict[];
  setAside: SetAside[];
  /** Changed code that neither Bajie nor the project's tests reached. */
  gaps: Gap[];
  /** `unverified` for its gaps alone: other changed code ran and agreed, and there is no other doubt. */
  lacksOnlyReach: boolean;
  /** Those of `setAside` that ask for a private name which the candidate removed. */
  missingNames: SetAside[];
  changed: Coverage;
  /** Whatever else the reader must know: a load failure, masked values, a test command that xiyou cannot see into. */
  notes: string[];
  passed: { generated: number; project: number };
  /** The test runner's output on the candidate. */
  log: string;
}

export type GuardrailName =
  | "originals-unchanged"
  | "scope"
  | "secrets"
  | "sensitive-words"
  | "invented-import"
  | "undefined-name"
  | "placeholder"
  | "comments"
  | "requires-python"
  | "type-errors"
  | "goal";

export interface GuardrailResult {
  name: GuardrailName;
  /** Empty when it holds. Each names the file and line. */
  violations: string[];
}
