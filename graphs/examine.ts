import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import * as tangseng from "../src/agents/tangseng/examine/steps.ts";
import type { Examination } from "../src/agents/tangseng/examine/types.ts";

type Field<Name extends keyof tangseng.ExaminationState> = tangseng.ExaminationState[Name];

const State = Annotation.Root({
  targets: Annotation<Field<"targets">>,
  cosmetic: Annotation<Field<"cosmetic">>,
  candidate: Annotation<Field<"candidate">>,
  trial: Annotation<Field<"trial">>,
  judgement: Annotation<Field<"judgement">>,
  strength: Annotation<Field<"strength">>,
  record: Annotation<Field<"record">>,
});

/** `xiyou verify`, and without a change `xiyou pin`. Nobody rewrites, so there is no loop. */
export function examineGraph(run: Examination) {
  return new StateGraph(State)
    .addNode("plan", () => tangseng.plan(run))
    .addNode("search", (state) => tangseng.search(run, state))
    .addNode("judge", (state) => tangseng.judge(run, state))
    .addNode("seedFaults", (state) => tangseng.seedFaults(run, state))
    .addNode("archive", (state) => tangseng.archive(run, state))
    .addEdge(START, "plan")
    .addConditionalEdges("plan", ({ targets }) => (Object.keys(targets).length > 0 ? "search" : "archive"), [
      "search",
      "archive",
    ])
    .addEdge("search", "judge")
    .addConditionalEdges("judge", () => (run.options.strength ? "seedFaults" : "archive"), ["seedFaults", "archive"])
    .addEdge("seedFaults", "archive")
    .addEdge("archive", END);
}
