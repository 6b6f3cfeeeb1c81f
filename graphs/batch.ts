import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import * as tangseng from "../src/agents/tangseng/batch.ts";
import type { Run } from "../src/agents/tangseng/run.ts";

type Field<Name extends keyof tangseng.BatchState> = tangseng.BatchState[Name];

const State = Annotation.Root({
  batch: Annotation<Field<"batch">>,
  attempt: Annotation<number>,
  round: Annotation<number>,
  gaveUp: Annotation<boolean>,
  isAlone: Annotation<boolean>,
  excluded: Annotation<string[]>,
  troubled: Annotation<string[]>,
  draft: Annotation<Field<"draft">>,
  lesson: Annotation<Field<"lesson">>,
  measurements: Annotation<Field<"measurements">>,
  trial: Annotation<Field<"trial">>,
  rulings: Annotation<Field<"rulings">>,
  blamed: Annotation<string[]>,
  decision: Annotation<Field<"decision">>,
  result: Annotation<Field<"result">>,
  counsel: Annotation<Field<"counsel">>,
  objections: Annotation<Field<"objections">>,
  allowed: Annotation<Field<"allowed">>,
});

/** One batch, from the three parallel spawns to a ruling that ends it. `decide` and `audit` bound the rules' loops, and `weigh` the model's. */
export function batchGraph(run: Run) {
  return new StateGraph(State)
    .addNode("rewrite", (state) => tangseng.rewrite(run, state))
    .addNode("learn", (state) => tangseng.learn(run, state))
    .addNode("measure", (state) => tangseng.measure(run, state))
    .addNode("collect", () => ({}))
    .addNode("attack", (state) => tangseng.attack(run, state))
    .addNode("judge", (state) => tangseng.judge(run, state))
    .addNode("steer", (state) => tangseng.steer(run, state))
    .addNode("prune", (state) => tangseng.prune(run, state))
    .addNode("review", (state) => tangseng.withModel("review", run, state))
    .addNode("consult", (state) => tangseng.withModel("consult", run, state))
    .addNode("weigh", (state) => tangseng.withModel("weigh", run, state))
    .addNode("audit", (state) => tangseng.withModel("audit", run, state))
    .addEdge(START, "learn")
    .addEdge(START, "rewrite")
    .addEdge(START, "measure")
    .addEdge(["learn", "rewrite", "measure"], "collect")
    .addConditionalEdges("collect", ({ draft }) => (draft.status === "done" ? "attack" : "judge"), ["attack", "judge"])
    .addEdge("attack", "judge")
    .addConditionalEdges("judge", (state) => tangseng.afterJudging(run, state), {
      steer: "steer",
      prune: "prune",
      audit: "audit",
      consult: "consult",
      finish: END,
    })
    .addEdge("steer", "collect")
    .addEdge("prune", "collect")
    .addConditionalEdges("audit", tangseng.afterAuditing, ["steer", "prune", "review"])
    .addEdge("review", "consult")
    .addEdge("consult", "weigh")
    .addConditionalEdges("weigh", tangseng.afterWeighing, { consult: "consult", finish: END })
    .compile({ name: "batch" });
}
