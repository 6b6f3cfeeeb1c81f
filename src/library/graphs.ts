import type { BaseCheckpointSaver, CompiledStateGraph, LastValue } from "@langchain/langgraph";
import * as z from "zod";
import { oneStepGraph } from "../../graphs/one-step.ts";
import { refactorGraph } from "../../graphs/refactor.ts";
import { pin, verify } from "../../graphs/start-examination.ts";
import { gate } from "../../graphs/start-gate.ts";
import { type RunHooks, splitModels } from "../run/options.ts";
import type { RunRecord, Status } from "../run/record.ts";
import { checked, gateOptions, type grants, pinOptions, refactorOptions, verifyOptions } from "../run/schemas.ts";
import { modelChoice } from "./running.ts";
import type { GateOptions, ModelOptions, PinOptions, RefactorOptions, VerifyOptions } from "./types.ts";
import { apart } from "./untraced.ts";
import { withVisits } from "./with-visits.ts";

/** What a graph ends with. */
export interface GraphOutcome {
  status: Status;
  summary: string;
  /** The work folder. */
  folder: string;
  /** The path of result.json. */
  record: string;
}

/** Any option is a default for the graph's calls. Those that widen a run's rights can be given only here. */
export type GraphOptions<Options> = Partial<Options> & { checkpointer?: BaseCheckpointSaver | boolean };

export type GraphInput<Options> = Omit<Options, keyof typeof grants>;

type Channels<State> = { [Name in keyof Required<State>]: LastValue<State[Name]> };

export type Graph<Options> = CompiledStateGraph<
  GraphInput<Options> & GraphOutcome,
  Partial<GraphInput<Options> & GraphOutcome>,
  string,
  Channels<GraphInput<Options>>,
  Channels<GraphOutcome>
>;

/** The graph that `xiyou refactor` runs, compiled with the caller's checkpointer and chat model. */
export function createRefactorGraph(
  options: GraphOptions<RefactorOptions> & ModelOptions = {},
): Graph<RefactorOptions> {
  return compile<RefactorOptions>("refactor", refactorGraph(), refactorOptions, options, modelChoice);
}

export function createVerifyGraph(options: GraphOptions<VerifyOptions> = {}): Graph<VerifyOptions> {
  return inOneStep("verify", verifyOptions, verify, options);
}

export function createPinGraph(options: GraphOptions<PinOptions> = {}): Graph<PinOptions> {
  return inOneStep("pin", pinOptions, pin, options);
}

export function createGateGraph(options: GraphOptions<GateOptions> = {}): Graph<GateOptions> {
  return inOneStep("gate", gateOptions, gate, options);
}

function inOneStep<Schema extends z.ZodObject, Options>(
  name: string,
  schema: Schema,
  work: (options: z.output<Schema>, hooks: RunHooks) => Promise<Pick<RunRecord, "status" | "summary" | "workDir">>,
  options: NoInfer<GraphOptions<Options>>,
): Graph<Options> {
  const builder = oneStepGraph(name, schema, (asked, hooks) => apart(() => work(asked, hooks)));
  return compile<Options>(name, builder, schema, options);
}

const saver = z.custom(
  (value) => typeof value === "boolean" || typeof Object(value).getTuple === "function",
  "expected a LangGraph checkpointer",
);

function compile<Options>(
  name: string,
  builder: { compile(options: { name: string; checkpointer?: BaseCheckpointSaver | boolean }): object },
  schema: z.ZodObject,
  options: GraphOptions<Options> & ModelOptions,
  extras: z.ZodRawShape = {},
): Graph<Options> {
  const parsed = checked(schema.extend({ ...extras, checkpointer: saver }).partial(), options, `The ${name} graph`);
  const [hooks] = splitModels(parsed as Parameters<typeof splitModels>[0]);
  const [, { checkpointer, ...presets }] = splitModels(options as GraphOptions<object> & RunHooks);
  return withVisits(builder.compile({ name, checkpointer }), { schema, presets, hooks }) as Graph<Options>;
}
