import type { Listener } from "./events.ts";

/** What every kind of run takes. Mirrors the flags. */
export interface RunOptions {
  cwd: string;
  workDir?: string;
  python?: string;
  testFramework?: string;
  testCommand?: string;
  seed?: number;
  env?: string[];
  allowRead?: string[];
  allowNetwork?: boolean;
  /** False for `--no-sandbox`. */
  sandbox?: boolean;
  sensitiveWords?: string[];
}

export interface RefactorOptions extends RunOptions {
  paths: string[];
  rules?: string[];
  maxRetries?: number;
  agentCommand?: string;
  /** The longest that one attempt of the outside agent may take, in milliseconds. */
  agentTimeout?: number;
  /** The longest that Bajie attacks one file, in milliseconds. */
  budget?: number;
}

/** How a caller follows a run, and stops it. */
export interface RunHooks {
  signal?: AbortSignal;
  onEvent?: Listener;
}

export const defaults = {
  maxRetries: 3,
  seed: 1,
  agentTimeout: 1_800_000,
  budget: 10_000,
  learningBudget: 1500,
} as const;
