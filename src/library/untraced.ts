import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { CallbackManager } from "@langchain/core/callbacks/manager";
import { type RunnableConfig, RunnableLambda } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import { ConsoleCallbackHandler } from "@langchain/core/tracers/console";
import { LangChainTracer, type LangChainTracerFields } from "@langchain/core/tracers/tracer_langchain";
import { recursionLimit } from "../../graphs/visit.ts";
import { tracingVariables } from "../run/tracing.ts";

/** Does some work outside any graph that the caller is in, whose checkpointer and tracer it would inherit. */
export function apart<T>(work: () => Promise<T>): Promise<T> {
  return untraced({ recursionLimit }, (config) => RunnableLambda.from(() => work()).invoke(null, config) as Promise<T>);
}

/**
 * Calls a runnable with this configuration and no other, so that an inherited LANGSMITH_TRACING uploads nothing.
 * LangChain has no switch for one run, but it adds no tracer or logger where it finds one of the same name.
 */
export function untraced<Config extends RunnableConfig, T>(config: Config, call: (config: Config) => T): T {
  // A tracer takes over the client of any run that is under way.
  return AsyncLocalStorageProviderSingleton.getInstance().run(undefined, () => {
    if (tracingVariables().length === 0) return call(config);
    const given = config.callbacks ?? [];
    const callbacks = Array.isArray(given) ? (CallbackManager.configure(given) ?? new CallbackManager()) : given.copy();
    for (const handler of [...callbacks.handlers]) {
      if (["langchain_tracer", "console_callback_handler"].includes(handler.name)) callbacks.removeHandler(handler);
    }
    for (const silent of [silentTracer(), silentLogger()]) callbacks.addHandler(silent, true);
    return call({ ...config, callbacks });
  });
}

function silentTracer(): LangChainTracer {
  const client = { createRun: async (): Promise<void> => {}, updateRun: async (): Promise<void> => {} };
  return new LangChainTracer({ client: client as LangChainTracerFields["client"], replicas: [] });
}

function silentLogger(): BaseCallbackHandler {
  // LangChain looks for the prototype's name, which is not that of an instance.
  return Object.assign(BaseCallbackHandler.fromMethods({}), { name: ConsoleCallbackHandler.prototype.name });
}
