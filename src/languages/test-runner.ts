import type { Gap } from "../explore/types.ts";
import type { ProjectPath, TestFile } from "./types.ts";

/** All that the judge needs from a language. */
export interface TestRunner {
  /** The one folder in which its runs can write. Copies of the project are made here. */
  readonly folder: string;
  /** The files among Bajie's that hold tests, as opposed to their support. */
  suitesAmong(files: TestFile[]): string[];
  /** Whether a file of the project is a test, or sets tests up. */
  isTestCode(file: ProjectPath): boolean;
  /** The user's command as a suite, which is opaque unless it only starts a known test framework. */
  suiteForCommand(command: string): Suite;
  run(request: RunRequest): Promise<TestRun>;
  /** The private name that a failure is about, if the test itself asked for it and `after` no longer has it. */
  removedPrivateName(failure: TestResult, change: { before: string; after: string }): string | undefined;
  /** Whether these arcs, all from the gap's file, prove that the gap's code ran. */
  closes(gap: Gap, source: string, arcs: Arc[]): boolean;
  close(): Promise<void>;
}

export type Suite =
  | { kind: "generated"; files: string[] }
  | { kind: "project"; files: ProjectPath[]; arguments?: string[] }
  | { kind: "opaque"; command: string };

export interface RunRequest {
  suite: Suite;
  /** Three folders under `TestRunner.folder`: the project's copy, Bajie's files, and an empty one. */
  root: string;
  generated: string;
  home: string;
  skip: string[];
  /** The bare names of the only tests to run. */
  only?: string[];
  /** Files whose arcs are recorded. */
  trace: ProjectPath[];
  /** How long one test may take before it counts as hung. */
  patienceSeconds: number;
}

/** A step from one line to the next. 0 stands for a return, or for a start that no branch chose. */
export type Arc = [file: ProjectPath, from: number, to: number];

export interface TestResult {
  outcome: "passed" | "failed" | "skipped";
  message: string;
  /** The last file of the project that the failure passed through. */
  raisedIn?: ProjectPath;
  arcs: Arc[];
  /** Where the runner tells. */
  seconds?: number;
}

export interface TestRun {
  /** By id, `file::name`. A file that did not load is listed by its path alone. */
  results: Map<string, TestResult>;
  /** Set when the runner did not reach its end. */
  interruption?: { reason: string; during?: string };
  /** Test files for which no runner could be started. */
  notRun?: { id: string; reason: string }[];
  exitCode: number | null;
  /** The files of the copy whose code was executed. Unknown for an opaque command. */
  executed?: Set<ProjectPath>;
  /** The files that were executed from the snapshot, to which a copy may link. */
  executedInSnapshot?: Set<ProjectPath>;
  slowestSeconds: number;
  log: string;
}
