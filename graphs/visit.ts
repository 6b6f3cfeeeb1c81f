import { setMaxListeners } from "node:events";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import type { RunEvent } from "../src/run/events.ts";
import type { RunHooks } from "../src/run/options.ts";

/** A run of any workflow, which holds a sandbox, copies and a lock until it is closed. */
export interface Closable {
  close(): Promise<void>;
}

/** Every loop of xiyou's has a bound of its own, and a review takes two steps for each file. */
export const recursionLimit: number = 1_000_000;

/** One call of a graph. It holds what no checkpoint can: the open run, the model, and the steps under way. */
export class Visit {
  readonly hooks: RunHooks & { signal: AbortSignal };
  private readonly ending: AbortController = new AbortController();
  private readonly steps: Set<Promise<unknown>> = new Set();
  private opening: Promise<Closable> | undefined;
  private writer: LangGraphRunnableConfig["writer"];

  constructor(
    hooks: RunHooks,
    run?: Closable,
    /** The options that the graph was made with. */
    readonly presets: object = {},
  ) {
    const signal = AbortSignal.any([this.ending.signal, ...(hooks.signal ? [hooks.signal] : [])]);
    const onEvent = (event: RunEvent): void => {
      if (!signal.aborted) this.writer?.(event);
      hooks.onEvent?.(event);
    };
    this.hooks = { ...hooks, signal, onEvent };
    this.opening = run && Promise.resolve(run);
  }

  /** A node that works on the visit which its call belongs to. */
  static node<State, Update>(
    work: (visit: Visit, state: State, config: LangGraphRunnableConfig) => Promise<Update>,
  ): (state: State, config: LangGraphRunnableConfig) => Promise<Update> {
    return (state, config) => {
      const visit: Visit = config.configurable?.__xiyou_visit();
      visit.hooks.signal.throwIfAborted();
      visit.writer = config.writer;
      // Each subgraph listens to these, which Node would report as a leak.
      const shared = [config.signal, config.configurable?.__pregel_abort_signals?.externalAbortSignal];
      for (const signal of shared) if (signal) setMaxListeners(0, signal);
      const step = work(visit, state, config);
      visit.steps.add(step);
      return step.finally(() => visit.steps.delete(step));
    };
  }

  /** LangGraph is given no signal: it would leave the steps running. They watch the visit's, and stop in good order. */
  configure<Config extends LangGraphRunnableConfig>(config: Config): Config {
    // A function, so that whatever serialises a configuration leaves it out.
    const own = { __xiyou_visit: (): Visit => this, __pregel_abort_signals: undefined };
    const configurable = { ...config.configurable, ...own };
    return { durability: "sync", recursionLimit, ...config, signal: undefined, configurable };
  }

  /** The first step that needs the run opens it. */
  run<Run extends Closable>(open: (hooks: RunHooks) => Promise<Run>): Promise<Run> {
    this.opening ??= open(this.hooks);
    return this.opened();
  }

  /** The run that the driver, or an earlier step, has opened. */
  opened<Run>(): Promise<Run> {
    if (!this.opening) throw new Error("This graph must be called with an open run.");
    return this.opening as Promise<Run>;
  }

  async close(): Promise<void> {
    this.ending.abort();
    await Promise.allSettled(this.steps);
    await (await this.opening?.catch(() => undefined))?.close();
  }
}
