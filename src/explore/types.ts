import type { ProjectPath, Sources, TestFile } from "../languages/types.ts";

export type Version = "original" | "candidate";

export interface Tally {
  reached: number;
  total: number;
}

export interface Coverage {
  lines: Tally;
  branches: Tally;
}

/** Changed code that no call reached. */
export interface Gap {
  file: ProjectPath;
  version: Version;
  line: number;
  kind: "line" | "branch";
  /** The dotted name of the function that holds it; empty at the top of the file. */
  scope: string;
  reason: string;
  /** What it leaves in state or in a setting was not seen. Merely running it does not close the gap. */
  isUnseen?: boolean;
}

/** The smallest input found on which the versions part. */
export interface Counterexample {
  file: ProjectPath;
  /** The dotted public name that shows it, or "(module)" for importing or running the file. */
  name?: string;
  /** Of that name in the candidate, or in the original if it is gone. */
  line?: number;
  /** Source that one can paste. */
  call: string;
  /** What differs, in words: "the result", "stdout", "`items` after the call". */
  aspect: string;
  before: string;
  after: string;
  /** The name of the saved test function that shows it. */
  test: string;
  /** The changed functions that this input ran through, by dotted name. */
  through: string[];
}

export interface SearchOptions {
  seed: number;
  /** A cap: the search ends earlier once it stops learning. */
  budgetMs: number;
}

export interface LearnRequest extends SearchOptions {
  file: ProjectPath;
  /** The project's tests that touch the file. Their calls seed the search. */
  projectTests: ProjectPath[];
  /** The tests that the change adds or edits. They are read for inputs, and never run. */
  newTests?: Sources;
  /** Code that calls the module, as a model wrote it. Only the calls and their arguments are taken from it. */
  scripts?: string[];
  /** How many rounds to spend on making the saved tests smaller. */
  polish?: number;
  /** Where what was learnt is saved, for `attack` to start from. */
  lessonPath?: string;
}

export interface AttackRequest extends LearnRequest {
  /** Every changed file of the candidate, `file` among them. */
  candidate: Sources;
  /** By new path, the old path of each file that was renamed. */
  renames?: Record<ProjectPath, ProjectPath>;
  /** A new function that no old code uses need not be reached. */
  mayAdd?: boolean;
  /** A private name may go, if the candidate has mended every file that used it. */
  mayRename?: boolean;
  /** Keeps the inputs that it found in the lesson, for the next attack. */
  addsToLesson?: boolean;
  /** The project holds every caller, so unhashable items and one-shot iterators count only if it passes them. */
  knowsCallers?: boolean;
  /** Goes on past a difference, and lets the interface grow. */
  isGate?: boolean;
}

/** What Bajie found out about one file. A counterexample is a claim until the judge has run its test. */
export interface Findings {
  file: ProjectPath;
  /** Set when the original cannot be loaded, so that nothing could be tried. */
  loadFailure?: string;
  counterexample?: Counterexample;
  /** For a gate: those of the other public names that differ. */
  further?: Counterexample[];
  /** For a gate: the original's changed functions, each with the lines of its statements. */
  changedFunctions?: Record<string, number[]>;
  /** Differences that were seen but could not be turned into a test. They rule out `same`. */
  doubts: string[];
  /** What the reader should know, though it bears on no verdict. */
  notes?: string[];
  /** The suite, and the support files that it imports, which are the same for every suite. */
  tests: TestFile[];
  /** The names of the suite's test functions. */
  testNames: string[];
  inputsTried: number;
  /** For JavaScript: "isolate" if isolated-vm held every version to the end. */
  ranIn?: "isolate" | "process";
  seed: number;
  /** The whole file, as far as the search reached. */
  coverage: { original: Coverage; candidate?: Coverage };
  /** Changed code, counted in both versions. */
  changed: Coverage;
  gaps: Gap[];
  /** Changed statements of the candidate that no caller can make run. They are not among the gaps. */
  dead?: Gap[];
  /** Set with `mayAdd`. */
  additions?: Additions;
  /** What varied between two runs of the original, and so was not compared. */
  masked: string[];
  /** Nothing varied between runs of the original, and each difference came back whenever it was played again. */
  isSteady?: boolean;
}

/** Functions, each as "name in file". */
export interface Additions {
  /** New to the searched file, and never run from it. */
  idle: string[];
  /** In other files: moved there from the searched file, or called by its changed code. */
  vouched: string[];
}
