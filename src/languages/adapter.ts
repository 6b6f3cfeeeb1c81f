import type { Sandbox } from "../../sandbox/types.ts";
import type { RunOptions } from "../run/options.ts";
import { javascript } from "./javascript/adapter.ts";
import { languageNameOf } from "./layout.ts";
import { other } from "./other/adapter.ts";
import type { Specimen } from "./probing/specimen.ts";
import { python } from "./python/adapter.ts";
import type { TestRunner } from "./test-runner.ts";
import type { JobContext, LanguageName, ProjectPath, Sources, TestFramework, Workspace } from "./types.ts";

/** All that a run needs from a language, but for its syntax and its layout. Each method gets only its own files. */
export interface Adapter {
  name: LanguageName;
  /** What `--test-framework` may name. */
  testFrameworks: TestFramework[];
  setUp(request: SetUpRequest): Toolchain | Promise<Toolchain>;
  /**
   * Loads the original in the sandbox, and the candidate beside it. A string says why the original would not load.
   * Without this, Bajie writes no tests, and the user's test command is the only judge.
   */
  open?(
    context: JobContext,
    file: ProjectPath,
    tests: ProjectPath[],
    candidate?: Sources,
    mayRename?: boolean,
  ): Promise<Specimen | string>;
  openRunner(context: JobContext): TestRunner;
  /** Boots probes before they are asked for. The result ends those that never were. */
  startProbesAhead?(context: JobContext, count: number): () => Promise<unknown>;
  /** The project's tests that reach these files. With `most`, only that many of the nearest. */
  relatedTests(workspace: Workspace, files: ProjectPath[], most?: number): ProjectPath[] | Promise<ProjectPath[]>;
  /** The files that import one of these, directly or through other modules. */
  importersOf(workspace: Workspace, files: ProjectPath[]): Set<ProjectPath> | Promise<Set<ProjectPath>>;
  /** The files that differ only in comments, layout or line ends. */
  withSameTree(context: JobContext, before: Sources, after: Sources): Promise<ProjectPath[]>;
  checkSyntax(context: JobContext, sources: Sources): Promise<SyntaxFault[]>;
  /** In place of `open`: ways to break the changed code, which show whether a test command runs it. */
  tripwires?(file: ProjectPath, before: string, after: string): Tripwires;
  /** What a change does, as a verb phrase, that passing tests could not make safe. */
  objectionTo?(file: ProjectPath, before: string, after: string): string | undefined;
  /** A saved suite in which the named tests are skipped, each with its reason. */
  withSkips?(suite: string, reasons: Map<string, string>): string;
  runtime?(workspace: Workspace): { executable: string; version: string };
  /** The command that runs the tests among these files, which were saved in the folder. */
  rerun?(workspace: Workspace, folder: string, saved: string[]): string[];
  /** The command that runs these tests of the project's own. */
  rerunProject?(workspace: Workspace, tests: ProjectPath[]): string[];
}

export interface SetUpRequest {
  root: string;
  files: ProjectPath[];
  options: RunOptions;
  sandbox: Sandbox;
  warn(message: string): void;
}

/** A language's part of the workspace. */
export interface Toolchain extends Pick<Workspace, "python" | "other"> {
  testFramework?: TestFramework;
  /** What its programs must be able to read in the sandbox. */
  paths: string[];
}

export interface Tripwires {
  /** Each text fails when the code at its line runs. */
  wires: { scope: string; line: number; text: string }[];
  /** The text with every wire in place, and none armed. Absent when the wire is a syntax error. */
  disarmed?: string;
}

export interface SyntaxFault {
  file: ProjectPath;
  line: number;
  cause: string;
}

export function adapterOf(file: ProjectPath): Adapter {
  return { python, javascript, other }[languageNameOf(file)];
}

/** The languages among these files, each with its own. */
export function byAdapter(files: ProjectPath[]): [Adapter, ProjectPath[]][] {
  return [python, javascript, other]
    .map((adapter): [Adapter, ProjectPath[]] => [adapter, files.filter((file) => adapterOf(file) === adapter)])
    .filter(([, own]) => own.length > 0);
}

/** Those that only the user's test command can judge, and only an agent can rewrite. */
export function withoutProbe(files: ProjectPath[]): ProjectPath[] {
  return files.filter((file) => !adapterOf(file).open);
}
