import type { RunOptions } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";

/** A skill as the index knows it. Its body is read only when an agent picks it. */
export interface Skill {
  name: string;
  description: string;
  /** The real path of its folder. */
  folder: string;
  origin: "package" | "user" | "project";
  frontMatter: Record<string, unknown>;
  /** Whether the folder holds a workflow.yaml. */
  isWorkflow: boolean;
}

/** The skills that may load, and those that were found but may not. */
export interface SkillIndex {
  skills: Skill[];
  refused: { folder: string; name?: string; reason: string }[];
}

export interface ScanFinding {
  kind: string;
  /** From the skill's folder. */
  file: string;
  line: number;
  blocks: boolean;
  /** With invisible characters spelt out. */
  message: string;
}

export interface Scan {
  findings: ScanFinding[];
  /** Every external address in the skill. */
  links: string[];
}

/** Code in a workflow: a skill's script, which runs in the sandbox, or a function of xiyou's by name. */
export type StepSpec = { run: string[] } | { use: string };

/** One phase of workflow.yaml. Paths lead from the workflow's folder. */
export interface Phase {
  name: string;
  /** The phases of a group share a tab. By default, its own name. */
  group: string;
  needs: string[];
  /** What the subagent must read first: another skill, or a file. With neither, code alone makes the artifact. */
  skill?: string;
  guide?: string;
  /** The one file that the phase saves. In YAML or JSON, each object with an `id` in a top-level list is an item. */
  artifact: string;
  /** A JSON Schema for it. */
  schema?: string;
  /** Their files are given to the subagent. */
  prepare: StepSpec[];
  /** Their faults send the subagent back. */
  checks: StepSpec[];
  /** Their files are saved with the artifact. */
  render: StepSpec[];
  maxTurns: number;
}

export interface Workflow {
  skill: Skill;
  phases: Phase[];
  needsInput?: boolean;
}

/** What a step is given. A script gets it as JSON on stdin. */
export interface StepInput {
  /** The run's input documents, as text. */
  inputs: { name: string; text: string }[];
  /** By phase, the parsed artifact: of all that this phase needs, directly or not, and its own once there is one. */
  artifacts: Record<string, unknown>;
  /** What this workflow's earlier runs in this project asked to be remembered. */
  memory: unknown[];
}

/** What a step gives. A script prints it as JSON. */
export interface StepOutput {
  faults?: string[];
  /** By file name. */
  files?: Record<string, string | Uint8Array>;
  remember?: unknown[];
}

export type BuiltInStep = (input: StepInput) => StepOutput | Promise<StepOutput>;

/** Items whose fields all match. A field's value is one of those listed. */
export type Filter = Record<string, string[]>;

export interface ItemChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

export interface SkillRunOptions extends RunOptions {
  /** Without a name, the master picks a skill for the goal. */
  name?: string;
  goal?: string;
  /** Paths, or URLs that the user gave. */
  inputs?: string[];
  /** Stop after this phase or group. */
  until?: string;
  /** Make this phase or group again from nothing; `true` for all. */
  redo?: string | true;
  /** Revise this phase or group as `instruction` says, changing only the items within `filter`. */
  revise?: string;
  filter?: Filter;
  instruction?: string;
  maxRetries?: number;
  agentCommand?: string;
  agentTimeout?: number;
  hasModel?: boolean;
}

export interface PhaseRecord {
  name: string;
  group: string;
  needs: string[];
  /** Where its newest version stands, from the work folder. */
  artifact: string;
  /** `stale`: a phase that it needs has changed since. */
  status: "waiting" | "running" | "complete" | "stale" | "failed";
  summary: string;
  /** Oldest first. Paths lead from the work folder. */
  versions: { number: number; mode: "first" | "redo" | "revision"; files: string[]; changes?: ItemChanges }[];
}

type Common = "formatVersion" | "id" | "summary" | "startedAt" | "seconds" | "root" | "workDir" | "mind" | "sandbox";

/** The result.json of a skill's run. */
export interface SkillRecord extends Pick<RunRecord, Common | "tokens"> {
  workflow: "skill";
  status: "delivered" | "failed";
  skill: string;
  goal?: string;
  /** The names of the input documents. */
  inputs: string[];
  phases: PhaseRecord[];
  /** By phase that this run revised or made again. */
  changes: Record<string, ItemChanges>;
}
