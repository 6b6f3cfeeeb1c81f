import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import type { Engine } from "../src/gate/compare.ts";
import { type Evidence, together } from "../src/gate/evidence.ts";
import type { Inquiry, Sorted } from "../src/gate/sort.ts";
import * as gate from "../src/gate/steps.ts";

const State = Annotation.Root({
  sorted: Annotation<Sorted[]>,
  evidence: Annotation<Evidence>({ reducer: (known, more) => together([known, more]), default: () => together([]) }),
});

/** `xiyou gate`. The engine is the graph of `verify`, and starts only if source is left that needs a run. */
export function gateGraph(inquiry: Inquiry, engine: Engine) {
  return new StateGraph(State)
    .addNode("sort", () => gate.sort(inquiry))
    .addNode("compare", (state) => gate.compare(inquiry, state, engine))
    .addNode("measure", (state) => gate.measure(inquiry, state))
    .addNode("review", () => gate.review(inquiry))
    .addEdge(START, "sort")
    .addConditionalEdges("sort", (state) => (gate.hasOpenSource(state) ? "compare" : "review"), ["compare", "review"])
    .addEdge("compare", "measure")
    .addEdge("measure", "review")
    .addEdge("review", END);
}
