import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { Question } from "../goal/types.ts";
import type { Step } from "../rewrite/types.ts";
import type { Listener } from "./events.ts";
import type { RunRecord } from "./record.ts";

/** What every kind of run takes. Mirrors the flags. */
export interface RunOptions {
  cwd: string;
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
  sensitiveWords?: string[];
}

export interface RefactorOptions extends RunOptions {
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
  /** Beyond `simple`, a reviewer instructs the model and an auditor reads its work. */
  flow?: "simple" | "full" | "advanced";
  /** Set by the run, so that it is resumed with the mind that it began with. */
  hasModel?: boolean;
  /** The longest that one attempt of the outside agent may take, in milliseconds. */
  agentTimeout?: number;
  /** The longest that Bajie attacks one file, in milliseconds. */
  budget?: number;
}

/** What `verify` and `pin` take. */
export interface ExamineOptions extends RunOptions {
  /** The longest that Bajie searches one file, in milliseconds. */
  budget?: number;
  /** Also measure how many seeded faults the saved suite catches. */
  strength?: boolean;
}

export interface VerifyOptions extends ExamineOptions {
  /** Two files, or two folders. */
  before: string;
  after: string;
}

export interface PinOptions extends ExamineOptions {
  paths: string[];
}

/** Mirrors the flags that go with `--model`. A project can set none of them. */
export interface ModelOptions {
  /** The address of the server of `model`. */
  baseUrl?: string;
  /** Asked when the primary model cannot answer. */
  fallbackModel?: string;
  /** The model of the `advanced` flow. */
  topModel?: string;
  /** The longest wait for one answer. */
  modelTimeout?: number;
  maxTokens?: number;
  /** In US dollars. */
  maxCost?: number;
  /** An estimate over this many US dollars needs approval. By default 100. */
  approveCost?: number;
}

/** How a caller follows a run, and stops it. */
export interface RunHooks {
  signal?: AbortSignal;
  onEvent?: Listener;
  /** The roles' mind in a refactor: a chat model, or PROVIDER:NAME. */
  model?: BaseChatModel | string;
  modelOptions?: ModelOptions;
  /** Keeps the checkpoints in place of the work folder. The caller closes it. */
  checkpointer?: BaseCheckpointSaver;
  /** Asks a person whether the estimated cost may be spent. */
  approve?(question: string): Promise<boolean>;
  /** Needed for an interactive run. */
  ask?(question: StepQuestion): Promise<Reply>;
  /** Answers a question of Clarify. An empty answer takes the proposal, and none leaves the question open. */
  answer?(question: Question): Promise<string | undefined>;
}

/** One step, put to the user. */
export interface StepQuestion extends Pick<Step, "file" | "line" | "scope" | "rule" | "why"> {
  /** The lines of a unified diff. */
  diff: string[];
  /** Among the file's steps, as now planned. */
  position: number;
  total: number;
}

export type Reply = "take" | "leave" | "take-rest" | "leave-rest";

export const defaults = {
  maxRetries: 3,
  seed: 1,
  agentTimeout: 1_800_000,
  modelTimeout: 240_000,
  approveCost: 100,
  /** How often a built-in role's model may answer one question, when it calls tools. */
  modelTurns: 5,
  budget: 10_000,
  /** A rule has checked its own preconditions, so the search of a small file may be shorter than an agent's. */
  leastRulesBudget: 4000,
  learningBudget: 1000,
  /** Rounds spent on making saved tests smaller. */
  pinPolish: 12,
  refactorPolish: 2,
} as const;

/** Parts the choice of models, which a run takes as hooks, from the other options. */
export function splitModels<Given extends ModelOptions & Pick<RunHooks, "model">>(
  given: Given,
): [hooks: Pick<RunHooks, "model" | "modelOptions">, rest: Omit<Given, "model" | keyof ModelOptions>] {
  const { model, baseUrl, fallbackModel, topModel, modelTimeout, maxTokens, maxCost, approveCost, ...rest } = given;
  const modelOptions = { baseUrl, fallbackModel, topModel, modelTimeout, maxTokens, maxCost, approveCost };
  return [{ model, modelOptions }, rest as Omit<Given, "model" | keyof ModelOptions>];
}

/** The user's own coding agent, which works in a role's place. */
export interface OutsideAgent {
  command: string;
  timeoutMs: number;
}

type MindOptions = Pick<RefactorOptions, "agentCommand" | "agentTimeout" | "hasModel">;

export function outsideAgentOf(options: MindOptions): OutsideAgent | undefined {
  const { agentCommand: command, agentTimeout: timeoutMs = defaults.agentTimeout } = options;
  return command ? { command, timeoutMs } : undefined;
}

export function mindOf({ agentCommand, hasModel }: MindOptions): RunRecord["mind"] {
  return agentCommand ? "agent" : hasModel ? "model" : "embedded";
}
