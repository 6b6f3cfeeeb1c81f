import { ensureConfig } from "@langchain/core/runnables";
import { IterableReadableStream } from "@langchain/core/utils/stream";
import { CompiledStateGraph, isCommand, type LangGraphRunnableConfig } from "@langchain/langgraph";
import type * as z from "zod";
import { inputNames } from "../../graphs/request.ts";
import { recursionLimit, Visit } from "../../graphs/visit.ts";
import { UsageError } from "../run/errors.ts";
import { explained } from "../run/machine-faults.ts";
import type { RunHooks } from "../run/options.ts";
import { checked, grants } from "../run/schemas.ts";
import { untraced } from "./untraced.ts";

type Compiled = CompiledStateGraph<object, object, string>;

interface Setup {
  schema: z.ZodObject;
  presets: object;
  hooks: RunHooks;
}

/**
 * The same graph, with a visit around each call. LangGraph has no hook for the end of a call, but `invoke`,
 * `streamEvents` and a parent graph all go through `stream`. A subclass, because `withConfig` copies by constructor.
 */
export function withVisits(compiled: object, setup: Setup): object {
  class Graph extends CompiledStateGraph<object, object, string> {
    // biome-ignore lint/suspicious/noExplicitAny: the chunks' type follows from the options, and passes through.
    override async stream(input: unknown, options?: object): Promise<IterableReadableStream<any>> {
      const config: LangGraphRunnableConfig = { ...ensureConfig(options), recursionLimit };
      // A graph that is called from inside a node is a subgraph, whether or not it was handed the configuration.
      const ambient = ensureConfig().configurable;
      if (ambient?.__pregel_read) config.configurable = { ...ambient, ...config.configurable };
      const request = asRequest(input, setup, Boolean((options as typeof config)?.configurable?.__pregel_read));
      config.signal?.throwIfAborted();
      const visit = new Visit({ ...setup.hooks, signal: config.signal }, undefined, setup.presets);
      return closing(visit, await untraced(visit.configure(config), (own) => super.stream(request as never, own)));
    }
  }
  return new Graph({ ...(compiled as Compiled) });
}

/** As a node, a graph gets its parent's whole state, and takes what it knows. Else an unknown option is a slip. */
function asRequest(input: unknown, { schema, presets }: Setup, isNode: boolean): unknown {
  if (input === null || input === undefined || isCommand(input)) return input;
  if (!isNode) {
    const grant = Object.keys(input).find((name) => Object.hasOwn(grants, name));
    if (grant) throw new UsageError(`A graph's input cannot set "${grant}". Give it where the graph is created.`);
    const stated = Object.entries(input).filter(([, value]) => value !== undefined && value !== null);
    checked(schema, { ...presets, ...Object.fromEntries(stated) }, "The graph's input");
  }
  // Every option is written, or a thread's next run would inherit those of its last.
  return Object.fromEntries(inputNames(schema).map((name) => [name, Reflect.get(Object(input), name) ?? null]));
}

/** Ends only when the visit is closed. It reads ahead, so a stream that nobody reads still ends. */
function closing<Chunk>(visit: Visit, chunks: AsyncIterable<Chunk>): IterableReadableStream<Chunk> {
  let isCancelled = false;
  let ended: Promise<void>;
  async function pump(reader: ReadableStreamDefaultController<Chunk>): Promise<void> {
    try {
      for await (const chunk of chunks) if (!isCancelled) reader.enqueue(chunk);
    } catch (error) {
      throw visit.hooks.signal.aborted ? visit.hooks.signal.reason : explained(error);
    } finally {
      await visit.close();
    }
    if (!isCancelled) reader.close();
  }
  return new IterableReadableStream<Chunk>({
    start(reader): void {
      ended = pump(reader).catch((error: unknown) => reader.error(error));
    },
    async cancel(): Promise<void> {
      isCancelled = true;
      await visit.close();
      await ended;
    },
  });
}
