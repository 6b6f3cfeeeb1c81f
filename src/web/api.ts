import type { Report } from "../../reports/document.ts";
import type { GoalRecord, Question } from "../goal/types.ts";
import type { Flow, Priority, Task, TaskStatus, Transition } from "../queue/types.ts";
import type { RunEvent } from "../run/events.ts";
import type { RunRecord, Status } from "../run/record.ts";
import type { SkillRecord } from "../skills/types.ts";

/**
 * The routes of `xiyou serve`. Each takes and gives JSON, and fails with a `Failure`: 400 for bad input, 401 without
 * the token, 403 from another site, 404, 409 in the wrong state, 413 for a large body.
 *
 * Beside these:
 * - `GET /api/runs/:id/events` streams a `LiveEvent` in each server-sent message.
 * - `GET /api/runs/:id/files/PATH` and `GET /api/tasks/:id/files/NAME` give a file: an image, or else a download.
 * - `GET /` and `GET /NAME` give the page, from dist/web/.
 */
export interface Routes {
  "GET /api/project": { reply: Project };
  "GET /api/runs": { reply: { runs: RunSummary[] } };
  /** Replies once the run has a work folder. */
  "POST /api/runs": { body: StartRun; reply: RunSummary };
  "GET /api/runs/:id": { reply: RunDetail };
  "GET /api/runs/:id/diff": { reply: { files: FileDiff[] } };
  /** Answers the question `id`. Empty text takes the proposal, and `yes` takes every later one too. */
  "POST /api/runs/:id/answer": { body: { id: string; text: string; yes?: boolean }; reply: RunSummary };
  "POST /api/runs/:id/approve": { body: { approved: boolean }; reply: RunSummary };
  "POST /api/runs/:id/resume": { reply: RunSummary };
  "POST /api/runs/:id/cancel": { reply: RunSummary };
  /** Replies as `xiyou plan --json` does. Nothing is queued. */
  "POST /api/plan": { body: { text: string }; reply: object };
  /** Queues the plan of that text. */
  "POST /api/plan/queue": { body: { text: string; flow?: Flow; priority?: Priority }; reply: { tasks: Task[] } };
  "GET /api/tasks": { reply: { tasks: Task[]; counts: Partial<Record<TaskStatus, number>> } };
  /** Each is as in a task file. */
  "POST /api/tasks": { body: { tasks: object[] }; reply: { tasks: Task[] } };
  "GET /api/tasks/:id": { reply: TaskDetail };
  "POST /api/tasks/:id/approve": { reply: Task };
  "POST /api/tasks/:id/retry": { reply: Task };
  "POST /api/tasks/:id/cancel": { reply: Task };
}

export interface Failure {
  error: string;
}

export interface Project {
  root: string;
  version: string;
  /** What the server's flags gave the roles. `develop`, `optimize` and `design-tests` need an agent or a model. */
  mind: "embedded" | "agent" | "model";
  model?: string;
}

/** Paths lead from the project's root, and stay inside it. A budget is such as "30s". */
export type StartRun =
  | { workflow: "refactor"; paths: string[]; rules?: string[]; only?: string[]; flow?: Flow; budget?: string }
  | { workflow: "verify"; before: string; after: string; budget?: string }
  | ({ workflow: "develop"; keep?: string[] } & Goal)
  | ({ workflow: "optimize"; benchmark?: string; target?: number; maximize?: boolean } & Goal)
  | { workflow: "design-tests"; inputs: string[]; goal?: string; until?: string };

interface Goal {
  goal: string;
  editable?: string[];
  testCommand?: string;
  flow?: Flow;
  budget?: string;
  yes?: boolean;
}

/** `waiting`: at a question or for approval. `interrupted`: it has no result, and no process works on it. */
export type RunState = "running" | "waiting" | "interrupted" | "finished";

export interface RunSummary {
  /** The name of its work folder. */
  id: string;
  /** refactor, verify, pin, gate, develop, optimize, or the name of a skill, such as design-tests. */
  workflow: string;
  /** Its goal, or its files. */
  title: string;
  state: RunState;
  /** Of a finished run. */
  status?: Status;
  summary: string;
  startedAt: string;
  seconds?: number;
  question?: Question;
  /** The cost that waits for approval, as a sentence. */
  approval?: string;
  /** Only a run that this server started. */
  canCancel: boolean;
  canResume: boolean;
}

export interface RunDetail extends RunSummary {
  record?: RunRecord | GoalRecord | SkillRecord;
  report?: Report;
  /** Paths from the work folder, for `/api/runs/:id/files/`. */
  files: string[];
  charts: string[];
  zip?: string;
}

export interface FileDiff {
  path: string;
  /** Null where the file does not exist, or its text can no longer be had. */
  before: string | null;
  after: string | null;
  /** The file's part of changes.patch. Each line starts with " ", "-" or "+". */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
}

/**
 * The data of one server-sent message, which has no event name. A stream gives the run from its start, or from after
 * Last-Event-ID, and stays open, since a run may be resumed. `done` and `error` tell that the run has stopped.
 */
export interface LiveEvent {
  kind: "thinking" | "acting" | "refusal" | "phase" | "notice" | "waiting" | "done" | "error";
  time: string;
  role?: string;
  /** One line for people. */
  text: string;
  /** The line of events.jsonl that it comes from. */
  event?: RunEvent;
}

export interface TaskDetail {
  task: Task;
  transitions: Transition[];
  /** Names for `/api/tasks/:id/files/`. */
  files: string[];
}
