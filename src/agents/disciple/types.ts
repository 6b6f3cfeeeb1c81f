import type { OutsideAgent } from "../../run/options.ts";
import type { Filter, Phase, Skill, StepInput } from "../../skills/types.ts";
import type { Announcement, TaskCard } from "../subagent.ts";

export interface Document {
  name: string;
  text: string;
}

export interface PhaseCard extends TaskCard {
  workflow: Skill;
  phase: Phase;
  /** The index, in which the phase's own skill is found. */
  skills: Skill[];
  mode: "first" | "redo" | "revision";
  /** What the user wants of the whole run. */
  goal?: string;
  instruction?: string;
  filter?: Filter;
  input: StepInput;
  /** The artifacts of the phases that this one needs, by file name. */
  earlier: Document[];
  /** The artifact that a revision starts from. */
  current?: string;
  prepared: Record<string, string | Uint8Array>;
  maxRetries: number;
  /** Without it, Wukong's model does the work. */
  outside?: OutsideAgent;
  /** The faults of an artifact's text. */
  verify(text: string): Promise<string[]>;
}

/** `artifact` is set when the phase is done, and holds the verified text. */
export type PhaseResult = Announcement<{ artifact?: string; faults?: string[]; log?: string }>;

/** How a model or an outside agent ended. */
export type Outcome = ({ text: string } | { failure: string; faults: string[] }) & { log?: string };
