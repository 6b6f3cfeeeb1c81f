import type { ProjectPath } from "../languages/types.ts";

/** Replaces [start, end) of a text, in UTF-16 offsets. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** One change that is kept or dropped on its own. */
export interface Step {
  /** Stable across replanning, so that a rejected step can be excluded by it. */
  id: string;
  file: ProjectPath;
  rule: string;
  /** The dotted name of the function that it changes; empty at the top of the file. */
  scope: string;
  /** Where that is in the original. */
  line: number;
  /** One sentence for the reviewer. */
  why: string;
  /** The functions that it changes or adds, by dotted name. */
  touches: string[];
  /** Against the text that the steps before it left. */
  edits: Edit[];
}

/** Code that is still too complex, and why no rule helped. */
export interface Leftover {
  file: ProjectPath;
  scope: string;
  line: number;
  complexity: number;
  reason: string;
}

export interface RewriteRequest {
  file: ProjectPath;
  text: string;
  /** Rule names, as `selectRules` returns them. */
  rules: string[];
  /** Steps that the judge rejected. */
  excluded: string[];
  /** Functions to leave as they are, by dotted name, because the judge rejected one step after another there. */
  spared?: string[];
  /** If set, the only steps that may be made: those that the user took. */
  taken?: string[];
  /** The only functions that may change, by dotted or bare name. */
  only?: string[];
}

export interface Rewritten {
  text: string;
  steps: Step[];
  leftovers: Leftover[];
}
