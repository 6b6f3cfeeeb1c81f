import type { Sandbox } from "../../sandbox/types.ts";
import type { OtherToolchain } from "./other/toolchain.ts";

/** A path from the project's root, with forward slashes. */
export type ProjectPath = string;

/** Text by path: decoded and without a BOM, with its line ends as they are on disk. */
export type Sources = Record<ProjectPath, string>;

/** "other" is any language that only the user's own test command can judge. */
export type LanguageName = "python" | "javascript" | "other";

export type TestFramework = "pytest" | "unittest" | "node:test" | "jest" | "vitest";

export interface PythonToolchain {
  /** Absolute, past any shim, but still inside its virtual environment. */
  executable: string;
  version: [major: number, minor: number];
  /** What the sandbox must let it read: prefixes, site-packages, editable installs outside the project. */
  readPaths: string[];
  /** Folders of the project that belong on `sys.path`, such as "." and "src". */
  importRoots: ProjectPath[];
  hasPytest: boolean;
  /** A copy of xiyou's own Python packages, with bytecode for this interpreter. */
  compiledProbes?: string;
  hasBlack: boolean;
  /** For every launch of it. Set where packages were installed with `pip install --user`. */
  env?: Record<string, string>;
}

/** Where a run's code lives. Plain data, so that it can sit in a checkpoint. */
export interface Workspace {
  /** The user's project. Never written, and never visible inside the sandbox. */
  root: string;
  /** A copy of the project as it was, without .git, secrets and environments. Read-only once made. */
  original: string;
  /** Jobs make their own folders here, and remove them. It lies outside the project. */
  scratch: string;
  /** Present when the run has Python files. */
  python?: PythonToolchain;
  /** Present when the run has files in other languages. */
  other?: OtherToolchain;
  /** For each language of the run that xiyou writes tests in. */
  testFrameworks: Partial<Record<LanguageName, TestFramework>>;
}

/** What a job needs in order to run users' code. The sandbox is already narrowed to the calling role. */
export interface JobContext {
  workspace: Workspace;
  sandbox: Sandbox;
  signal?: AbortSignal;
}

/** A file for the work folder's tests/, by its path from there. */
export interface TestFile {
  path: string;
  text: string;
}

export interface FunctionMetrics {
  name: string;
  line: number;
  lines: number;
  /** Cognitive complexity, after SonarSource's definition. */
  complexity: number;
}

export interface Metrics {
  lines: number;
  complexity: number;
  /** Complexity above 15, summed over functions. */
  excess: number;
  /** Lines that lie in a repeated block. */
  duplicatedLines: number;
  functions: FunctionMetrics[];
}
