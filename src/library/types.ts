import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Question } from "../goal/types.ts";
import type { RunEvent } from "../run/events.ts";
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
export interface CommonOptions {
  /** Where relative paths lead from. By default the process's current folder. */
  cwd?: string;
  /** Where the results go. By default `.xiyou/runs/<id>`. */
  workDir?: string;
  python?: string;
  testFramework?: string;
  testCommand?: string;
  seed?: number;
  /** The environment variables to let into the sandbox, by name. */
  env?: string[];
  allowRead?: string[];
  allowNetwork?: boolean;
  /** False runs the project's code unconfined. */
  sandbox?: boolean;
  /** The longest search for a difference, per file. */
  budget?: Duration;
}

export interface RefactorOptions extends CommonOptions {
  /** Files or folders. */
  paths: string[];
  /** Rules, families or goals. */
  rules?: string[];
  /** The only functions to change, by dotted or bare name. */
  only?: string[];
  /** Put each step to `ask`, or in a graph to an interrupt. */
  interactive?: boolean;
  maxRetries?: number;
  /** An outside agent that rewrites in Wukong's place. */
  agentCommand?: string;
  agentTimeout?: Duration;
  /** Beyond `simple`, a reviewer instructs the model and an auditor reads its work. */
  flow?: "simple" | "full" | "advanced";
}

export interface ModelOptions {
  /** A chat model, or PROVIDER:NAME, for what the rules leave. The code in scope is sent to it. */
  model?: BaseChatModel | string;
  /** The address of the server of `model`. */
  baseUrl?: string;
  /** Asked when the primary model cannot answer. */
  fallbackModel?: string;
  /** The model of the `advanced` flow. */
  topModel?: string;
  /** The longest wait for one answer. */
  modelTimeout?: Duration;
  maxTokens?: number;
  /** In US dollars. */
  maxCost?: number;
  /** An estimate over this many US dollars needs approval. By default 100. */
  approveCost?: number;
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

export interface DevelopOptions extends GoalOptions {
  /** Functions, classes or files whose behaviour must stay. */
  keep?: string[];
}

export interface OptimizeOptions extends GoalOptions {
  /** A command. Its score is the last number that it prints. */
  benchmark?: string;
  target?: number;
  maximize?: boolean;
}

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

export interface VerifyOptions extends CommonOptions {
  /** Two files, or two folders. */
  before: string;
  after: string;
  /** Also measure how many seeded faults the saved tests catch. */
  strength?: boolean;
}

export interface PinOptions extends CommonOptions {
  paths: string[];
  strength?: boolean;
}

export interface GateOptions extends CommonOptions {
  /** Check only the changed files at or under these paths. */
  paths?: string[];
  /** The branch or commit that the change will join. With `staged`, HEAD if absent. */
  base?: string;
  /** Check the index, and not the working tree. */
  staged?: boolean;
  /** Intended changes of behaviour, each as `name`, `path:name` or `path`. */
  accept?: string[];
  /** Check only the commits whose subject starts with `refactor:`. */
  refactorOnly?: boolean;
  /** Check only this share of the changed files, as in "1/4". */
  shard?: string;
  cache?: boolean;
  strength?: boolean;
}

export interface RunChoice {
  /** An id or a work folder. By default the newest run. */
  run?: string;
  cwd?: string;
}
