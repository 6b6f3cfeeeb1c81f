import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import pLimit from "p-limit";
import { ModelError } from "../src/agents/models/errors.ts";
import { firstAttempt } from "../src/agents/tangseng/batch.ts";
import { maxRounds } from "../src/agents/tangseng/decide.ts";
import { poolSize } from "../src/agents/tangseng/plan.ts";
import type { Batch, BatchResult, Run } from "../src/agents/tangseng/run.ts";
import { defaults } from "../src/run/options.ts";
import { remembered } from "../src/run/remember.ts";
import { batchGraph } from "./batch.ts";
import { deliverSoFar, noteStanding, unfinished } from "./outage.ts";

type BatchRunner = (job: { batch: Batch; isAlone: boolean }, config: LangGraphRunnableConfig) => Promise<BatchResult>;

/** The batches of one run share a pool. */
export const runnerOf: (run: Run) => BatchRunner = remembered(batchRunner);

function batchRunner(run: Run): BatchRunner {
  const graph = batchGraph(run);
  const attempts = (run.manifest.options.maxRetries ?? defaults.maxRetries) + 1;
  const recursionLimit = 4 * attempts * maxRounds + 2;
  // Not LangGraph's `maxConcurrency`: after an error it saves the tasks that it has not started as done,
  // and a resumed run would leave those modules out.
  const inPool = pLimit(poolSize);
  let outage: ModelError | undefined;
  let delivery: Promise<void> | undefined;
  const begun: Promise<BatchResult>[] = [];

  const work: BatchRunner = async ({ batch, isAlone }, config) => {
    if (outage) throw outage;
    let last = unfinished(batch);
    const options = { ...config, recursionLimit, streamMode: "values" as const };
    for await (const { result = last } of await graph.stream(firstAttempt(batch, isAlone), options)) {
      if (result !== last) await noteStanding(run, result);
      last = result;
    }
    return last;
  };

  return async ({ batch, isAlone }, config) => {
    if (batch.obstacle) return unfinished(batch);
    try {
      const result = inPool(work, { batch, isAlone }, config);
      begun.push(result);
      return await result;
    } catch (error) {
      // A model that fails one batch stops the others too, and a resumed run must take them all up.
      // All throw the one error: of several, LangGraph would report none.
      if (error instanceof ModelError) outage ??= error;
      if (outage) {
        // The batches under way end first, each at its next question to that model.
        delivery ??= Promise.allSettled(begun).then(deliverSoFar.bind(null, run, outage));
        await delivery;
      }
      if (outage || isAlone || run.master.stage.signal?.aborted) throw outage ?? error;
      // One bad file must not sink the rest.
      const fault = `xiyou could not work on it: ${error instanceof Error ? error.message : String(error)}`;
      run.master.stage.events.emit({ type: "warning", message: `${batch.files.join(", ")}: ${fault}` });
      return { batch, status: "needs-human", rulings: [], fault };
    }
  };
}
