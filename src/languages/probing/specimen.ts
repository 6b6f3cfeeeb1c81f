import type { Sources, TestFile } from "../types.ts";
import type { Catalog, Oddity, SavedStep, Scenario, Value, ValueKind } from "./inputs.ts";

/** One or two versions of a module, loaded in the sandbox. All that the search needs of a language. */
export interface Specimen {
  /** Whether the project's own code may pass such a value to one of these functions. `depth` is 1 for an item. */
  callersPass?(names: string[], oddity: Oddity, depth: number): boolean;
  /** Reasons, seen without running it, why the candidate cannot be called the same. */
  doubts?: string[];
  original: Probe;
  candidate?: Probe;
  catalog: Catalog;
  /** Whether something in it may come out in the order of a hash table. */
  hasUnorderedParts: boolean;
  /** Where the calls so far were made, for a language that has a choice. */
  ranIn?(): "isolate" | "process";
  /** The calls that its doctests and the project's tests make. */
  realCalls(): Promise<SavedStep[][]>;
  /** The calls that these versions of the tests make, and that the original's do not. */
  newCallsIn?(tests: Sources): SavedStep[][];
  /** The calls that a piece of code makes into the original. None if it is not code. */
  callsIn(script: string): Promise<SavedStep[][]>;
  /** They are read rather than recorded, so there is no cause to put it off. */
  areRealCallsCheap?: boolean;
  /** From now on, a step may take this many turns of loops before it counts as endless. */
  allowTurns(turns: number): void;
  /** Undefined when a step needs one that is not there. */
  script(scenario: Scenario): Script | undefined;
  /** Source that a person can paste. */
  show(scenario: Scenario): string;
  /** Only a suite that is meant to be kept is worth the time that formatting takes. */
  writeSuite(pins: Pin[], stateful: boolean, formatted?: boolean): { files: TestFile[]; names: string[] };
  close(isOriginalNeededAgain?: boolean): Promise<void>;
}

/** For each step: the variables to bind first, the name for its result, and its source. */
export type Script = [bindings: [name: string, source: string][], target: string | null, source: string][];

export interface Probe {
  /** Why it could not be loaded. */
  failure?: string;
  outline: Outline;
  /** The points that importing it reached, and what that asked of its surroundings. */
  loaded: { hits: number[]; asked: string[] };
  play(scripts: Script[], manner?: Manner): Promise<Played[]>;
  /** In the searched file, or in another one of the outline. */
  stateUses(file?: string): StateUse[];
}

/** A place where a function touches a variable of the module or of a closure, or a field. */
export interface StateUse {
  name: string;
  /** For a closure's variable: where the function that makes it starts, and whether this place is in that function itself. */
  closure?: { maker: number; isInMaker: boolean };
  /** It belongs to the module or a class, and not to one object. */
  isShared: boolean;
  /** Where its statement starts, and where it stands. */
  lines: [number, number];
  reads: boolean;
  writes: boolean;
}

export interface Manner {
  /** In a process of its own, which no earlier scenario has touched. */
  apart?: boolean;
  /** Waits much longer before it calls a step endless. */
  patient?: boolean;
  /** How many turns of loops a step may take, if it is not patient. */
  turns?: number;
  /** Also reports what did not change. */
  detailed?: boolean;
  /** With hash tables in another order. */
  reordered?: boolean;
  /** Plays the scenario for each of these counts, for as long as one step may take, and gives only checksums. */
  counts?: number[];
  /** A time by `performance.now()`. Scenarios that have not begun by then end as "invalid". */
  until?: number;
}

export interface Played {
  steps: Report[];
  /** It left the module's own state changed. */
  stateful?: boolean;
  /** For each count that was played: of the last result, or of the error's class. */
  checksums?: number[];
  /** How the process died, if it did. */
  ended?: string;
}

export interface Report {
  /** By aspect: "result", "raises", "message", "after NAME", "shares NAME", or an effect such as "stdout". */
  seen: Record<string, string>;
  hits: number[];
  turns?: number;
  /** The module, or a stand-in, raised the error on purpose. */
  own?: boolean;
  /** The runtime refused a value for its type. */
  misuse?: boolean;
  /** The kinds of value that its complaint names. */
  blames?: ValueKind[];
  /** The kind that it would have taken. */
  wants?: ValueKind;
  /** Out of stack or memory. */
  exhausted?: boolean;
  /** An argument could not be made. */
  unmade?: number;
  /** Why the step was stopped: "hang", "slow", "invalid", or what it did that the sandbox does not allow. */
  cut?: string;
  handles?: [path: string, type: string][];
  asked?: string[];
  /** Checksums of private state, by name. Only a guide for the search. */
  inner?: Record<string, number>;
  value?: Value | null;
  compared?: Compared[];
  /** Each variable after the step, changed or not. */
  state?: Record<string, string>;
}

/** The operands of a comparison as it ran, and the first of its points. */
export type Compared = [left: Value, right: Value, point: number];

export interface Outline {
  statements: Statement[];
  points: Point[];
}

export interface Statement {
  /** Set where it lies in another file than the one that is searched. */
  file?: string;
  /** In another file: its function was there before the change. */
  wasThere?: boolean;
  line: number;
  /** The dotted name of the outermost function around it; empty outside functions. */
  scope: string;
  /** Where functions inside functions have names of their own: the dotted name of the innermost. */
  unit?: string;
  /** Equal for statements that do the same, leaving out the statements nested in them. */
  signature: string;
  /** The signature with operators and literals blanked out. */
  skeleton: string;
  depth: number;
  /** The names and attributes that it reads. */
  reads: string[];
  /** Outside functions: each name that it binds, with a signature of what to. */
  binds: Record<string, string>;
  /** The dotted name that it assigns to. If it is only a call, the name that it calls, and `()`. */
  target?: string;
  /** For a function's definition: its dotted name. */
  defines?: string;
  /** No caller can make it run. */
  dead: boolean;
}

export interface Point {
  /** An "operand" is a part of a line that may be skipped. An "edge" or a "hint" only guides the search. */
  kind: "line" | "true" | "false" | "operand" | "edge" | "hint";
  line: number;
  statement: number;
}

/** The kinds of point that changed code must reach. */
export const MUST_RUN: ReadonlySet<string> = new Set(["line", "true", "false", "operand"]);

/** What differs between two runs of the original: a pattern with `<varies>` in it, or just the order. */
export type Mask = { like: string } | "order" | "all";

/** A scenario with what the original did, to be saved as a test. */
export interface Pin {
  scenario: Scenario;
  reports: Report[];
  /** For each step, by aspect. */
  masks: Record<string, Mask>[];
  /** For a counterexample: the aspect of the last step that must be asserted, even if the original left it alone. */
  exposes?: string;
}
