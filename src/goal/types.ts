import type { Counterexample } from "../explore/types.ts";
import type { ProjectPath } from "../languages/types.ts";
import type { RunOptions } from "../run/options.ts";
import type { FileRecord, RunRecord } from "../run/record.ts";

/** What `develop` and `optimize` both take. Mirrors the flags. */
export interface GoalOptions extends RunOptions {
  goal: string;
  /** Globs from `cwd`. */
  editable?: string[];
  /** A YAML or JSON file that answers Clarify's questions. */
  agreement?: string;
  /** Answers to Clarify, by the id of their question. */
  answers?: Record<string, string>;
  /** Accepts each proposal that Clarify would ask about. */
  yes?: boolean;
  /** The wall-clock budget, in milliseconds. */
  budget?: number;
  maxRetries?: number;
  agentCommand?: string;
  agentTimeout?: number;
  flow?: "simple" | "full" | "advanced";
  hasModel?: boolean;
}

export interface DevelopOptions extends GoalOptions {
  /** Functions, classes or files whose behaviour must stay. */
  keep?: string[];
}

export interface OptimizeOptions extends GoalOptions {
  /** A command. Its score is the last number that it prints. */
  benchmark?: string;
  target?: number;
  maximize?: boolean;
}

/** New text by path, always against the original. Null removes a file. */
export type Changes = Record<ProjectPath, string | null>;

/** What an attempt may touch. */
export interface Bounds {
  /** Globs from the project's root. */
  editable: string[];
  /** Never editable, whatever the globs say: all that measures. */
  locked: ProjectPath[];
  mayAdd: boolean;
  mayRemove: boolean;
}

/** One question of Clarify. It is the value of a LangGraph interrupt, and the answer is a string. */
export interface Question {
  /** The key that answers it in an agreement file. */
  id: string;
  text: string;
  /** Lines to show above it, such as the proposed tests. */
  detail?: string[];
  /** What an empty answer or `--yes` accepts. Without one, the question must be answered. */
  proposal?: string;
}

/** What was agreed, and the SHA-256 of every file that measures. */
export interface Agreement<Terms> {
  formatVersion: 1;
  /** A hash of the rest. Results under different ids are never joined. */
  id: string;
  goal: string;
  bounds: Bounds;
  terms: Terms;
  hashes: Record<ProjectPath, string>;
}

export interface DevelopTerms {
  /** Set if the user's own command is the acceptance test. */
  testCommand?: string;
  testFiles: ProjectPath[];
  /** The tests that Clarify added, updated or removed. */
  testChanges: { file: ProjectPath; change: "added" | "updated" | "removed" }[];
  keep: string[];
  budget?: number;
}

/** The score is the sum of `weight * value / scale`. One benchmark has a weight and a scale of 1. */
export interface Ruler {
  parts: { name: string; command: string; weight: number; scale: number }[];
  maximize: boolean;
}

export interface OptimizeTerms {
  ruler: Ruler;
  target?: number;
  budget: number;
  testCommand?: string;
  /** False if the agreement waives Bajie's check. */
  sameBehaviour: boolean;
}

/** One run of the acceptance test on one version. */
export interface TestRun {
  /** `broken`: the environment failed, so the run says nothing about the code. */
  status: "green" | "red" | "broken";
  summary: string;
  tests: { id: string; outcome: "passed" | "failed" | "skipped" | "missing"; message?: string }[];
  /** Red for a reason that no test gave, such as an early exit or a rewritten test. */
  isFoul?: boolean;
  /** The tests that both passed and failed on this version. */
  flickering?: string[];
  /** What a reader must know, such as that only an exit code judged. */
  notes?: string[];
  seconds: number;
  output: string;
}

/** How a benchmark behaves on the original. Attempts are held against it. */
export interface Habits {
  unit?: string;
  /** Its slowest run. */
  seconds: number;
  /** The files that print the score, and those that print the last number of any process. */
  scorers: ProjectPath[];
  printers: ProjectPath[];
  /** What it replaces or rewrites as it runs. */
  signs: string[];
  /** How many lines hold a number, a space, and the last of them with its numbers masked. */
  shapes: string[];
}

export interface Measurement {
  /** Null after a crash, a time-out or tampering, which `fault` names. */
  score: number | null;
  fault?: string;
  samples: number[];
  /** The best version so far, measured in turns with these samples. */
  rival?: number[];
  /** Whether it beats that version by more than the noise. */
  isGain: boolean;
  /** The deadline cut it short, so the fault is not the code's. */
  interrupted?: boolean;
  /** For each part of the ruler. */
  habits?: Habits[];
  seconds: number;
  output: string;
}

/** In a record, raw output is a path from the work folder. */
export type Saved<Result extends { output: string }> = Omit<Result, "output"> & { log: string };

export interface GoalAttempt {
  number: number;
  outcome: "kept" | "rejected" | "invalid";
  summary: string;
  /** Since the run began. */
  atSeconds: number;
  seconds: number;
  /** A hash of the attempt's files. */
  version: string;
  counterexamples: Counterexample[];
  /** From the work folder: its patch and logs. */
  folder: string;
}

type Common = "formatVersion" | "id" | "status" | "summary" | "startedAt" | "seconds" | "root" | "workDir";
type Setting = "mind" | "tokens" | "sandbox" | "toolchains" | "guardrails" | "notes" | "recheck";

interface GoalRecordBase extends Pick<RunRecord, Common | Setting> {
  /** A hash is null where the file does not exist. */
  files: (Pick<FileRecord, "path"> & { originalHash: string | null; resultHash: string | null })[];
  versions: { baseline: string; delivered: string };
  stoppedBecause: string;
}

export interface DevelopRecord extends GoalRecordBase {
  workflow: "develop";
  agreement: Agreement<DevelopTerms>;
  baseline: Saved<TestRun>;
  final: Saved<TestRun>;
  attempts: (GoalAttempt & { passed: number; failed: number })[];
}

export interface OptimizeRecord extends GoalRecordBase {
  workflow: "optimize";
  agreement: Agreement<OptimizeTerms>;
  baseline: Saved<Measurement>;
  /** The delivered version, measured again at the end. */
  final?: Saved<Measurement>;
  /** The number of the attempt that was delivered. */
  delivered?: number;
  attempts: (GoalAttempt & Pick<Measurement, "score" | "samples">)[];
}

export type GoalRecord = DevelopRecord | OptimizeRecord;
