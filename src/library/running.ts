import { EventEmitter, once } from "node:events";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import * as z from "zod";
import type { RunEvent } from "../run/events.ts";
import { explained } from "../run/machine-faults.ts";
import type { RunHooks } from "../run/options.ts";
import { checked, modelOptions } from "../run/schemas.ts";
import type { Hooks, Running } from "./types.ts";
import { apart } from "./untraced.ts";

export function callback<Signature>(): z.ZodOptional<z.ZodType<Signature>> {
  return z.custom<Signature>((value) => typeof value === "function", "expected a function").optional();
}

/** By shape, since a model may come from another copy of LangChain. */
const chatModel: z.ZodOptional<z.ZodType<BaseChatModel>> = z
  .custom<BaseChatModel>((value) => typeof Object(value).invoke === "function", "expected a LangChain chat model")
  .optional();

/** The options that choose a refactor's models. */
export const modelChoice = {
  ...modelOptions.shape,
  model: z.union([z.string().min(1), chatModel], "expected a LangChain chat model, or PROVIDER:NAME").optional(),
};

const hooks = { signal: z.instanceof(AbortSignal).optional(), onEvent: callback<Hooks["onEvent"]>() };

/** Checks the options, then starts the work. Each iteration gets all of its events, from the first. */
export function running<Schema extends z.ZodObject, Result>(
  door: string,
  schema: Schema,
  given: unknown,
  work: (options: z.output<Schema>, hooks: RunHooks) => Promise<Result>,
): Running<Result> {
  const events: RunEvent[] = [];
  const news = new EventEmitter().setMaxListeners(0);
  let isOver = false;

  async function run(): Promise<Result> {
    const { signal: theirs, onEvent, ...options } = checked(schema.extend(hooks), given, door) as Hooks;
    const failing = new AbortController();
    const signal = AbortSignal.any([failing.signal, ...(theirs ? [theirs] : [])]);
    const tell = (event: RunEvent): void => {
      events.push(event);
      news.emit("news");
      // Thrown into the run, the caller's error would pass for a fault in one file.
      new Promise((told) => told(onEvent?.(event))).catch((error: unknown) => failing.abort(error));
    };
    signal.throwIfAborted();
    try {
      return await apart(() => work(options as z.output<Schema>, { signal, onEvent: tell }));
    } catch (error) {
      throw signal.aborted ? signal.reason : explained(error);
    }
  }

  const result = run().finally(() => {
    isOver = true;
    news.emit("news");
  });
  return Object.assign(result, {
    async *[Symbol.asyncIterator](): AsyncGenerator<RunEvent> {
      // The loop is told of a failure, so the caller need not also await the result.
      result.catch(() => {});
      for (let at = 0; at < events.length || !isOver; ) {
        if (at < events.length) yield events[at++] as RunEvent;
        else await once(news, "news");
      }
      await result;
    },
  });
}
