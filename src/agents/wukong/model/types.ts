import type { Part } from "../../../rewrite/parts/part.ts";
import type { Step } from "../../../rewrite/types.ts";

/** What one call asks for: a part, or parts of several files that repeat each other. */
export interface Unit {
  id: string;
  parts: Part[];
  /** Nothing called for it but that a model always gets one attempt. */
  isSpare?: boolean;
  /** The wishes that it meets as a whole, by edits to any of its files. */
  sweep?: string[];
  /** How often it has been sent back. */
  retries?: number;
  /** The reviewer's instructions. */
  advice?: string;
  /** Without `output` there was nothing to mend, and the code is sent again. */
  retry?: { output?: string; failure: string };
}

/** A model's answer, which is kept or dropped whole. */
export interface Proposal {
  /** Unset for a new name, which is not tried again. */
  unit?: Unit;
  /** One for each file. All of a round's edits are against the same verified text. */
  steps: Step[];
  /** The names that it brings, each with its file. */
  adds: string[];
  /** The code as the model wrote it, if all of it came. */
  output?: string;
  /** Why it is refused without a test. */
  fault?: string;
  /** The model's words, if it refused even the smallest prompt for its length. There are then no steps. */
  overflow?: string;
}
