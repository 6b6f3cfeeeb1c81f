import type { Judge } from "../../judge/index.ts";
import type { GuardrailResult, Judgement } from "../../judge/types.ts";
import type { ProjectPath } from "../../languages/types.ts";
import type { Manifest } from "../../run/manifest.ts";
import type { Agent } from "../agent.ts";
import type { Trial } from "../bajie/index.ts";
import type { Measurements } from "../shaseng/index.ts";
import type { Note } from "../tools.ts";
import type { Draft } from "../wukong/draft.ts";

/** A refactor under way. Unlike the graph's state, this is made afresh on resuming. */
export interface Run {
  manifest: Manifest;
  master: Agent;
  judge: Judge;
  /** When this process took the run up, by `performance.now()`. */
  began: number;
}

/** Whether the reviewer and the auditor take part. `advanced` differs from `full` only in its models. */
export function isFullFlow({ manifest }: Run): boolean {
  return (manifest.options.flow ?? "simple") !== "simple";
}

/** Files that are rewritten and judged together: one module, or all of them for an outside agent. */
export interface Batch {
  id: string;
  files: ProjectPath[];
  /** In a run of many batches, only the nearest. The others run once, on all the changes together. */
  projectTests: ProjectPath[];
  /** The longest that Bajie attacks one of its files. */
  budgetMs: number;
  choices?: Choices;
  /** Set when some of the user's wishes span files: those that this batch meets as a whole, and the wishes besides. */
  wishes?: { across: string[]; others: string[] };
  /** Why no rewrite of it could be verified, so that none is asked for. */
  obstacle?: string;
}

/** What the user said of a batch's steps, by id. */
export interface Choices {
  /** Unset when the user took all the rest, unseen. */
  taken?: string[];
  left: string[];
}

/** Tang Seng's finding on one draft. */
export interface Ruling {
  attempt: number;
  outcome: "kept" | "rejected" | "invalid" | "unverified" | "unchanged";
  summary: string;
  draft: Draft;
  trial?: Trial;
  judgement?: Judgement;
  /** Guardrails that did not hold. */
  violations: GuardrailResult[];
  /** The steps at fault, by id. */
  blamed: string[];
  /** The steps that hold code which no test ran, by id. */
  unreached: string[];
  /** The draft is verified work with a model's proposals on top, and only those can be at fault. */
  byModel?: boolean;
}

export interface BatchResult {
  batch: Batch;
  status: "delivered" | "unchanged" | "unverified" | "needs-human";
  rulings: Note<Ruling>[];
  /** The ruling on the code that is delivered. A batch that needs a human may still have one. */
  kept?: Note<Ruling>;
  /** What to go back to if the model's steps must be withdrawn. Set once one is kept. */
  byRules?: Pick<BatchResult, "status" | "kept">;
  /** Why they were. */
  modelFault?: string;
  /** What the reviewer and the auditor did, for the report's notes. */
  remarks?: string[];
  /** Bajie's suite for the original alone. */
  lesson?: Trial;
  measurements?: Note<Measurements>;
  /** Why the batch broke off, or why its verified code was withdrawn. */
  fault?: string;
}
