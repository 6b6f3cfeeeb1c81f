import type { RunEvent } from "../../run/events.ts";
import type { ModelOptions, RefactorOptions } from "../../run/options.ts";
import type { grants } from "../../run/schemas.ts";
import type { Claim, Ending, Task } from "../types.ts";
import type { Branch } from "./branches.ts";
import type { Delivery } from "./patches.ts";

/** What a task can never choose: the minds, and the width of the sandbox. */
export interface WorkerSettings extends ModelOptions, Pick<RefactorOptions, keyof typeof grants | "agentTimeout"> {
  model?: string;
}

export interface DrainOptions {
  root: string;
  url?: string;
  /** Return once nothing is ready. */
  once?: boolean;
  /** Run this task alone, and return. */
  only?: string;
  /** In milliseconds. */
  lease?: number;
  settings?: WorkerSettings;
}

export interface DrainHooks {
  /** Stops the worker, which hands its task back. */
  signal?: AbortSignal;
  onClaim?(task: Task): void;
  onEvent?(id: string, event: RunEvent): void;
  onEnding?(id: string, ending: Handled): void;
  onWarning?(message: string): void;
}

export type Handled = Pick<Task, "task_id" | "status" | "reason">;

export interface Drained {
  status: "delivered" | "unchanged" | "needs-human" | "failed";
  summary: string;
  /** Those that this worker took, as it left them. */
  tasks: Handled[];
}

/** All that the runner needs for one task. */
export interface Job extends Pick<DrainOptions, "root" | "url"> {
  claim: Claim;
  settings: WorkerSettings;
  /** What the task starts from, in order. */
  deliveries: Delivery[];
  branches: Branch[];
  isCostApproved: boolean;
}

export type ToRunner = { job: Job } | { stop: true };
export type FromRunner = { event: RunEvent } | { ending: Ending };
