import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type * as Gate from "../gate/options.ts";
import type * as Goal from "../goal/types.ts";
import type { Question } from "../goal/types.ts";
import type { RunEvent } from "../run/events.ts";
import type * as Run from "../run/options.ts";
import type { Reply, StepQuestion } from "../run/options.ts";
import type { SkillRunOptions } from "../skills/types.ts";

/** "500ms", "10s", "2m" or "1h". A number is seconds, as on the command line. */
export type Duration = string | number;

/** A run under way: await its result, or iterate over its events. */
export interface Running<Result> extends Promise<Result>, AsyncIterable<RunEvent> {}

export interface Hooks {
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** An error that this throws stops the run. */
  onEvent?(event: RunEvent): void;
}

/** The flags that every kind of run takes. */
export interface CommonOptions extends Omit<Run.RunOptions, "cwd" | "sensitiveWords"> {
  /** Where relative paths lead from. By default the process's current folder. */
  cwd?: string;
  /** The longest search for a difference, per file. */
  budget?: Duration;
}

export interface RefactorOptions
  extends CommonOptions,
    Pick<Run.RefactorOptions, "paths" | "rules" | "only" | "interactive" | "maxRetries" | "agentCommand" | "flow"> {
  agentTimeout?: Duration;
}

export interface ModelOptions extends Omit<Run.ModelOptions, "modelTimeout"> {
  /** A chat model, or PROVIDER:NAME, for what the rules leave. The code in scope is sent to it. */
  model?: BaseChatModel | string;
  /** The longest wait for one answer. */
  modelTimeout?: Duration;
}

export interface RefactorHooks extends Hooks, ModelOptions {
  ask?(question: StepQuestion): Reply | Promise<Reply>;
}

/** The ways to answer Clarify. A question that none of them answers rejects the run with an `OpenQuestion`. */
export interface Replies {
  /** A YAML or JSON file. */
  agreement?: string;
  /** By the id of their question. */
  answers?: Record<string, string>;
  /** Accept every proposal. */
  yes?: boolean;
  /** An empty answer takes the proposal, and none leaves the question open. */
  answer?(question: Question): string | undefined | Promise<string | undefined>;
}

export interface GoalOptions extends Omit<RefactorOptions, "paths" | "rules" | "only" | "interactive">, Replies {
  goal: string;
  /** Files, folders or globs. */
  editable?: string[];
  /** The wall-clock budget of the whole run. */
  budget?: Duration;
}

export interface DevelopOptions extends GoalOptions, Pick<Goal.DevelopOptions, "keep"> {}

export interface OptimizeOptions extends GoalOptions, Pick<Goal.OptimizeOptions, "benchmark" | "target" | "maximize"> {}

type SandboxedOptions = Omit<CommonOptions, "python" | "testFramework" | "testCommand" | "seed" | "budget">;

export interface SkillOptions
  extends SandboxedOptions,
    Pick<RefactorOptions, "maxRetries" | "agentCommand" | "agentTimeout">,
    Pick<SkillRunOptions, "name" | "goal" | "inputs" | "until" | "redo" | "revise" | "filter" | "instruction"> {}

export interface PhaseOptions extends SandboxedOptions {
  workDir: string;
  /** A phase or a group. */
  phase: string;
}

export interface VerifyOptions extends CommonOptions, Pick<Run.VerifyOptions, "before" | "after" | "strength"> {}

export interface PinOptions extends CommonOptions, Pick<Run.PinOptions, "paths" | "strength"> {}

export interface GateOptions
  extends CommonOptions,
    Pick<Gate.GateOptions, "paths" | "base" | "staged" | "accept" | "refactorOnly" | "cache" | "strength"> {
  /** Check only this share of the changed files, as in "1/4". */
  shard?: string;
}

export interface RunChoice {
  /** An id or a work folder. By default the newest run. */
  run?: string;
  cwd?: string;
}
