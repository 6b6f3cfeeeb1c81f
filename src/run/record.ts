import type { BackendName, Widening } from "../../sandbox/types.ts";
import type { Counterexample, Coverage, Findings, Gap } from "../explore/types.ts";
import type { Strength } from "../judge/strength/index.ts";
import type { FileVerdict, GuardrailResult, SetAside, TestFailure } from "../judge/types.ts";
import type { Metrics, ProjectPath, TestFramework } from "../languages/types.ts";
import type { Leftover, Step } from "../rewrite/types.ts";
import type { Tokens } from "./events.ts";

export type Status =
  "same" | "delivered" | "unchanged" | "passed" | "differs" | "needs-human" | "failed" | "error" | "unverified";

export interface StepRecord extends Omit<Step, "edits"> {
  outcome: "kept" | "dropped";
  /** False for a rule's step that no test ran. */
  reached: boolean;
  droppedBecause?: string;
}

export interface FileRecord {
  path: ProjectPath;
  /** SHA-256 of the bytes that the run started from, and of those in code/. */
  originalHash: string;
  resultHash: string;
  /** Only a refactor measures its code. */
  metrics?: { before: Metrics; after: Metrics };
  coverage?: { before: Coverage; after?: Coverage };
  /** Where the search ran it, in a language that has a choice. */
  ranIn?: Findings["ranIn"];
}

export interface AttemptRecord {
  number: number;
  outcome: "kept" | "rejected" | "invalid";
  summary: string;
  counterexamples: Counterexample[];
  failures: TestFailure[];
  /** From the work folder. Set for those that were not kept. */
  folder?: string;
}

export interface ToolchainRecord {
  executable: string;
  version: string;
  testFramework?: TestFramework;
}

/** result.json: the one record that the terminal, the reports and `apply` all read. */
export interface RunRecord {
  formatVersion: 1;
  id: string;
  workflow: "refactor" | "verify" | "pin";
  status: Status;
  /** The verdict in one sentence. */
  summary: string;
  startedAt: string;
  seconds: number;
  root: string;
  workDir: string;
  mind: "embedded" | "agent" | "model";
  /** By role, in a run that asked a model. */
  tokens?: Record<string, Tokens & { calls: number; models?: string[] }>;
  rules: string[];
  seed: number;
  sandbox: { backend: BackendName; widening: Widening };
  /** The first of `toolchains`. */
  toolchain?: ToolchainRecord;
  /** One for each language that xiyou wrote tests in. */
  toolchains: ToolchainRecord[];
  files: FileRecord[];
  steps: StepRecord[];
  leftovers: Leftover[];
  attempts: AttemptRecord[];
  counterexamples: Counterexample[];
  changed: Coverage;
  gaps: Gap[];
  inputsTried: number;
  tests: { generated: number; project: number; setAside: SetAside[] };
  /** Tests that pass on the original and fail on the candidate. A refactor lists them by attempt. */
  failures?: TestFailure[];
  /** Of a `verify`: one for each of `files`. */
  verdicts?: FileVerdict[];
  strength?: Strength;
  guardrails: GuardrailResult[];
  notes: string[];
  /** Commands, as argument lists to run from the project's root, that check the result again. */
  recheck: { purpose: string; command: string[] }[];
}
