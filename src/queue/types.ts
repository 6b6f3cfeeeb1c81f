import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { ModelSettings } from "../agents/models/choice.ts";
import type { ProjectPath } from "../languages/types.ts";

export type Priority = "P0" | "P1" | "P2" | "P3";
export type Flow = "simple" | "full" | "advanced";
export type TaskWorkflow = "refactor" | "develop" | "optimize" | "skill";

export type TaskStatus =
  /** For the tasks that it depends on. */
  | "waiting"
  | "awaiting-approval"
  | "ready"
  | "running"
  | "delivered"
  | "failed"
  | "needs-human"
  /** One that it depends on will not be delivered. */
  | "blocked"
  | "cancelled";

/** A task as it is added, once checked. Its keys are those of a task file. */
export interface NewTask {
  task_id: string;
  title: string;
  description: string;
  priority: Priority;
  flow: Flow;
  depends_on: string[];
  /** The task whose subtask this is. */
  parent?: string;
  /** Without one, the task only gathers its subtasks. */
  workflow?: TaskWorkflow;
  /** The workflow's options, as the library takes them. They never name a model or an agent, or widen the sandbox. */
  options: Record<string, unknown>;
  /** Files and folders that it may change. Two tasks that share one do not run at once. */
  files: ProjectPath[];
  /** Why a person must approve it first. */
  approval: string[];
  max_retries: number;
  /** In milliseconds. */
  time_limit: number;
  /** Where a worker on another machine gets the code. */
  repository?: string;
  commit?: string;
  /** Set for a task that its file marks as over. */
  status?: "delivered" | "cancelled";
}

export interface Task extends Omit<NewTask, "status"> {
  status: TaskStatus;
  /** Why it has that status, in a sentence. */
  reason: string;
  /** How often it was claimed. */
  runs: number;
  worker?: string;
  /** Who approved it. That empties `approval`. */
  approvedBy?: string;
  addedAt: string;
  updatedAt: string;
}

/** A worker's right to a task, until its lease ends. A later claim makes it void. */
export interface Claim {
  task: Task;
  token: string;
  /** Whether a worker died on it, so that there may be a checkpoint. */
  isTakenOver: boolean;
}

export interface Ending {
  /** `retry`: it failed, and may run again. `released`: the worker is stopping, and nothing is held against the task. */
  outcome: "delivered" | "retry" | "failed" | "needs-human" | "awaiting-approval" | "released";
  reason: string;
  /** Stored with the outcome, in one transaction: changes.patch, result.json and the zip. */
  files?: Record<string, Uint8Array>;
}

/** A line of the JSONL log. */
export interface Transition {
  time: string;
  task_id: string;
  from: TaskStatus | null;
  to: TaskStatus;
  reason: string;
  worker?: string;
}

/** Where this machine runs a task. Both are real, absolute paths. */
export interface RunPlaces {
  root: string;
  workDir: string;
}

/** A task's run as the database keeps it. Each call throws once the claim is void. */
export interface Carried {
  /** Stores the work folder's changes with each checkpoint. */
  checkpointer: BaseCheckpointSaver;
  /** Replaces the work folder with the stored one, with this worker's rights. False if there is nothing fit to resume. */
  restore(asked: { options: object; models?: ModelSettings }): Promise<boolean>;
  /** Call it before starting afresh. */
  forget(): Promise<void>;
}

/** The same calls over SQLite and PostgreSQL. Bad input is a `UsageError`. */
export interface Queue {
  /** All or none. */
  add(tasks: NewTask[]): Promise<Task[]>;
  list(filter?: { status?: TaskStatus[]; limit?: number }): Promise<Task[]>;
  get(id: string): Promise<Task>;
  /** The ready task of highest priority whose files are free, or that task alone. */
  claim(worker: string, leaseMs: number, only?: string): Promise<Claim | undefined>;
  /** False once the claim is void, as after a cancel. */
  heartbeat(claim: Claim, leaseMs: number): Promise<boolean>;
  /** False if the claim is void. Nothing is stored then. */
  finish(claim: Claim, ending: Ending): Promise<boolean>;
  /** Ends the leases of a worker that is known to be dead, so that the next claim takes over. */
  expire(worker: string): Promise<void>;
  retry(id: string): Promise<Task>;
  cancel(id: string): Promise<Task>;
  approve(id: string, by: string): Promise<Task>;
  /** All that a task depends on, directly or not, in the order of delivery. */
  ancestors(id: string): Promise<Task[]>;
  file(id: string, name: string): Promise<Uint8Array | undefined>;
  transitions(id?: string): Promise<Transition[]>;
  counts(): Promise<Partial<Record<TaskStatus, number>>>;
  /** Only a queue that machines share has it. */
  carry?(claim: Claim, places: RunPlaces): Promise<Carried>;
  close(): Promise<void>;
}
