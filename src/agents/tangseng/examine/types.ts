import type { Judge } from "../../../judge/index.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";
import type { ProjectConfig } from "../../../run/config.ts";
import type { ExamineOptions } from "../../../run/options.ts";
import type { Agent } from "../../agent.ts";

/** What is to be examined. Where it came from, two paths or two commits, makes no difference from here on. */
export interface Subject {
  /** The project that holds the original. */
  root: string;
  /** The original's files that Bajie searches. */
  files: ProjectPath[];
  /** Absent when the original is only pinned. */
  change?: Change;
  /** Every differing name is wanted, the interface may grow, and only the nearest of the project's tests run. */
  isGate?: boolean;
  /** In place of the project's xiyou.yaml. */
  config?: ProjectConfig;
  /** Turns the copy of the project into the original, where that is not what lies on disk. */
  restore?(copy: string): void;
  /** Is told which interpreters and packages the run can read. */
  onToolchain?(paths: string[]): void;
}

export interface Change {
  /** The new text of each of the subject's files, and of each added module. */
  candidate: Sources;
  /** Added files that are not source: where to copy each from. */
  addedData: Record<ProjectPath, string>;
  /** By new path, the old path of each renamed file. It is examined under the new one. */
  renames?: Record<ProjectPath, ProjectPath>;
  /** What lays the original out as the new version is: texts to write into the snapshot, and null for a file to remove. */
  rearranged?: Record<ProjectPath, string | null>;
  /** The changed files that `doubts` are about. */
  unchecked?: ProjectPath[];
  /** The tests that it adds or edits. They are read for inputs, and never run. */
  newTests?: Sources;
  /** Where the new version is kept. It is no part of the original, even if it lies in the same project. */
  location: string;
  /** Changes that cannot be checked and could matter. They rule out `same`. */
  doubts: string[];
  notes: string[];
}

/** A `verify` or a `pin` under way. */
export interface Examination extends Subject {
  id: string;
  startedAt: string;
  /** By `performance.now()`. */
  began: number;
  options: ExamineOptions;
  master: Agent;
  judge: Judge;
}
