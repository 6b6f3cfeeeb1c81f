import { Annotation, END, type LangGraphRunnableConfig, Send, START, StateGraph } from "@langchain/langgraph";
import pLimit from "p-limit";
import { applyGuardrails, judgeTogether } from "../src/agents/tangseng/accept.ts";
import { firstAttempt } from "../src/agents/tangseng/batch.ts";
import { maxRounds } from "../src/agents/tangseng/decide.ts";
import { type Accepted, archive, publishTests } from "../src/agents/tangseng/deliver.ts";
import { planBatches, poolSize } from "../src/agents/tangseng/plan.ts";
import { ask, propose, type ReviewState } from "../src/agents/tangseng/review.ts";
import type { Batch, BatchResult, Run } from "../src/agents/tangseng/run.ts";
import { defaults } from "../src/run/options.ts";
import { batchGraph } from "./batch.ts";

// For the driver, which loads LangGraph only with this file.
export { Command, INTERRUPT, isInterrupted } from "@langchain/langgraph";

const State = Annotation.Root({
  batches: Annotation<Batch[]>,
  review: Annotation<ReviewState["review"]>,
  finished: Annotation<BatchResult[]>({ reducer: (all, more) => [...all, ...more], default: () => [] }),
  accepted: Annotation<Accepted>,
  /** The path of result.json. */
  record: Annotation<string>,
});

/** `xiyou refactor`. The batches run side by side, a few at a time. */
export function refactorGraph(run: Run) {
  const refactorBatch = batchRunner(run);
  return new StateGraph(State)
    .addNode("plan", async () => ({ batches: await planBatches(run), review: { index: 0 } }))
    .addNode("propose", (state) => propose(run, state))
    .addNode("ask", (state) => ask(run, state))
    .addNode("batch", async (job: BatchJob, config) => ({ finished: [await refactorBatch(job, config)] }))
    .addNode("combine", async ({ finished }, config) => {
      const redo = (batch: Batch): Promise<BatchResult> => refactorBatch({ batch, isAlone: false }, config);
      return { accepted: { guardrails: [], ...(await judgeTogether(run, finished, redo)) } };
    })
    .addNode("guard", async ({ accepted }) => ({
      accepted: { ...accepted, ...(await applyGuardrails(run, accepted.results)) },
    }))
    .addNode("publish", ({ accepted }) => publishTests(run, accepted.results).then(() => ({})))
    .addNode("archive", async ({ accepted }) => ({ record: await archive(run, accepted) }))
    .addEdge(START, "plan")
    .addConditionalEdges("plan", (state) => (run.manifest.options.interactive ? "propose" : fanOut(state)), [
      "propose",
      "batch",
    ])
    .addEdge("propose", "ask")
    .addConditionalEdges("ask", afterAsking, ["ask", "propose", "batch"])
    .addEdge("batch", "combine")
    .addEdge("combine", "guard")
    .addEdge("guard", "publish")
    .addEdge("publish", "archive")
    .addEdge("archive", END);
}

function afterAsking(state: ReviewState): "ask" | "propose" | Send[] {
  if (state.review.index === state.batches.length) return fanOut(state);
  return state.review.account ? "ask" : "propose";
}

function fanOut({ batches }: ReviewState): Send[] {
  return batches.map((batch) => new Send("batch", { batch, isAlone: batches.length === 1 }));
}

interface BatchJob {
  batch: Batch;
  isAlone: boolean;
}

function batchRunner(run: Run): (job: BatchJob, config: LangGraphRunnableConfig) => Promise<BatchResult> {
  const graph = batchGraph(run);
  const attempts = (run.manifest.options.maxRetries ?? defaults.maxRetries) + 1;
  const recursionLimit = 4 * attempts * maxRounds + 2;
  // Not LangGraph's `maxConcurrency`: after an error it saves the tasks that it has not started as done,
  // and a resumed run would leave those modules out.
  const inPool = pLimit(poolSize);
  return async ({ batch, isAlone }, config) => {
    if (batch.obstacle) return { batch, status: "unverified", rulings: [], fault: batch.obstacle };
    try {
      return (await inPool(() => graph.invoke(firstAttempt(batch, isAlone), { ...config, recursionLimit }))).result;
    } catch (error) {
      if (isAlone || run.master.stage.signal?.aborted) throw error;
      // One bad file must not sink the rest.
      const fault = `xiyou could not work on it: ${error instanceof Error ? error.message : String(error)}`;
      run.master.stage.events.emit({ type: "warning", message: `${batch.files.join(", ")}: ${fault}` });
      return { batch, status: "needs-human", rulings: [], fault };
    }
  };
}
