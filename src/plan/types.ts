import type { ProjectPath } from "../languages/types.ts";
import type { Flow, TaskWorkflow } from "../queue/types.ts";

/** `batch` is the same mechanical edit in many places. `cosmetic` changes wording or looks. */
export type Kind = "docs" | "cosmetic" | "batch" | "tests" | "fix" | "feature" | "refactor" | "optimize" | "unknown";

export type Level = "small" | "medium" | "large";

export interface Hazard {
  type: "security" | "core architecture" | "irreversible";
  /** What shows it, such as `the task says "xss"`. */
  evidence: string;
}

/** One thing that a task asks for. */
export interface Demand {
  text: string;
  kind: Kind;
  hazards: Hazard[];
}

export interface Touched {
  path: ProjectPath;
  /** The functions and classes that were named. Without any, the whole file is meant. */
  names: string[];
  code: string;
  /** Found from an ordinary word, where the task names no path or identifier. */
  isGuess: boolean;
}

export interface Size {
  level: Level;
  /** Of the code that is touched, which is more than will change. */
  lines: number;
  linesBand: "under 100" | "100-500" | "over 500" | "unknown";
  files: number;
  filesBand: "1-2" | "3-5" | "over 5" | "unknown";
  /** How many other files import the touched ones. */
  dependencies: number;
  risk: "low" | "medium" | "high";
  canRollBack: boolean;
}

export interface Job {
  workflow: TaskWorkflow;
  /** As the library takes them. */
  options: Record<string, unknown>;
}

export interface Subtask {
  title: string;
  files: ProjectPath[];
  /** Without one, it is a step within the task's own run. */
  job?: Job;
}

export interface Estimate {
  minutes: number;
  tokens: number;
  dollars: number;
  /** How the figures were made. */
  basis: string;
}

export interface Plan extends Job {
  task: string;
  kind: Kind;
  /** The recommended one, unless the user chose another. */
  flow: Flow;
  recommended: Flow;
  reasons: string[];
  files: ProjectPath[];
  size: Size;
  subtasks: Subtask[];
  estimate: Estimate;
  /** Why a person must approve it before it runs. */
  approval: string[];
}
