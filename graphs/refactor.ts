import { Annotation, END, type LangGraphRunnableConfig, Send, START, StateGraph } from "@langchain/langgraph";
import { applyGuardrails, judgeTogether } from "../src/agents/tangseng/accept.ts";
import { type Accepted, archive, publishTests } from "../src/agents/tangseng/deliver.ts";
import { planBatches } from "../src/agents/tangseng/plan.ts";
import { ask, propose, type ReviewState } from "../src/agents/tangseng/review.ts";
import type { Batch, BatchResult, Run } from "../src/agents/tangseng/run.ts";
import { readJson } from "../src/run/files.ts";
import type { RunRecord } from "../src/run/record.ts";
import { refactorOptions } from "../src/run/schemas.ts";
import { runnerOf } from "./batch-runner.ts";
import { beginRun, reopenRun } from "./open-run.ts";
import { noteStanding, unfinished } from "./outage.ts";
import { inputChannels, Outcome, requestIn } from "./request.ts";
import { Visit } from "./visit.ts";

/** Enough to open the run again, in this process or another. */
interface Address {
  runId: string;
  folder: string;
}

interface BatchJob extends Address {
  batch: Batch;
  isAlone: boolean;
}

const Input = Annotation.Root(inputChannels(refactorOptions));

const State = Annotation.Root({
  ...Input.spec,
  ...Outcome.spec,
  runId: Annotation<string>,
  /** Whether the user is asked about each step. */
  isReviewed: Annotation<boolean>,
  batches: Annotation<Batch[]>,
  review: Annotation<ReviewState["review"]>,
  /** Null empties it, for a thread's next run. */
  finished: Annotation<BatchResult[], BatchResult[] | null>({
    reducer: (all, more) => (more ? [...all, ...more] : []),
    default: () => [],
  }),
  accepted: Annotation<Accepted>,
});

type State = typeof State.State;
type Update = typeof State.Update;

/** A refactor, for the command line and the library. Call it with a `Visit`. The batches run side by side, a few at a time. */
export function refactorGraph() {
  return new StateGraph({ stateSchema: State, input: Input, output: Outcome })
    .addNode("open", Visit.node(open))
    .addNode("plan", step(plan))
    .addNode("propose", step<State>(propose))
    .addNode("ask", step<State>(ask))
    .addNode("batch", step(oneBatch))
    .addNode("combine", step(combine))
    .addNode("guard", step(guard))
    .addNode("publish", step(publish))
    .addNode("archive", step(finish))
    .addEdge(START, "open")
    .addEdge("open", "plan")
    .addConditionalEdges("plan", (state) => (state.isReviewed ? "propose" : fanOut(state)), ["propose", "batch"])
    .addEdge("propose", "ask")
    .addConditionalEdges("ask", afterAsking, ["ask", "propose", "batch"])
    .addEdge("batch", "combine")
    .addEdge("combine", "guard")
    .addEdge("guard", "publish")
    .addEdge("publish", "archive")
    .addEdge("archive", END);
}

/** A node that works on the run. In a resumed thread, whichever comes first opens it again. */
function step<Given extends Address>(
  work: (run: Run, state: Given, config: LangGraphRunnableConfig) => Promise<Update>,
): (state: Given, config: LangGraphRunnableConfig) => Promise<Update> {
  return Visit.node(async (visit, state: Given, config) =>
    work(await visit.run((hooks) => reopenRun(state.folder, hooks, state.runId)), state, config),
  );
}

async function open(visit: Visit, state: State): Promise<Update> {
  const { manifest } = await visit.run((hooks) => beginRun(requestIn(state, refactorOptions, visit), hooks));
  // A thread may still hold the outcome of an earlier run.
  const cleared = { finished: null, status: undefined, summary: undefined, record: undefined };
  return { ...cleared, runId: manifest.id, folder: manifest.workDir };
}

async function plan(run: Run): Promise<Update> {
  const batches = await planBatches(run);
  for (const batch of batches) await noteStanding(run, unfinished(batch));
  return { batches, review: { index: 0 }, isReviewed: run.manifest.options.interactive };
}

function afterAsking(state: State): "ask" | "propose" | Send[] {
  if (state.review.index === state.batches.length) return fanOut(state);
  return state.review.account ? "ask" : "propose";
}

function fanOut({ batches, runId, folder }: State): Send[] {
  return batches.map((batch) => new Send("batch", { batch, isAlone: batches.length === 1, runId, folder }));
}

async function oneBatch(run: Run, job: BatchJob, config: LangGraphRunnableConfig): Promise<Update> {
  return { finished: [await runnerOf(run)(job, config)] };
}

async function combine(run: Run, { finished }: State, config: LangGraphRunnableConfig): Promise<Update> {
  const redo = (batch: Batch): Promise<BatchResult> => runnerOf(run)({ batch, isAlone: false }, config);
  return { accepted: { guardrails: [], ...(await judgeTogether(run, finished, redo)) } };
}

async function guard(run: Run, { accepted }: State): Promise<Update> {
  return { accepted: { ...accepted, ...(await applyGuardrails(run, accepted.results)) } };
}

async function publish(run: Run, { accepted }: State): Promise<Update> {
  await publishTests(run, accepted.results);
  return {};
}

async function finish(run: Run, { accepted }: State): Promise<Update> {
  const record = await archive(run, accepted);
  const { status, summary } = await readJson<RunRecord>(record);
  run.master.stage.events.emit({ type: "end", status, summary });
  return { status, summary, record };
}
