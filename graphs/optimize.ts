import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { onTheClock } from "../src/goal/clock.ts";
import { agreeOnRuler, agreeOnTerms, takeBaseline, testBaseline } from "../src/goal/optimize/clarify.ts";
import { handOver, remeasure } from "../src/goal/optimize/finish.ts";
import { change, check, keepOrRollBack, measureGain } from "../src/goal/optimize/loop.ts";
import type { OptimizeState, Step } from "../src/goal/optimize/state.ts";
import type { OptimizeOptions } from "../src/goal/types.ts";
import { GoalState, goalStep } from "./goal-step.ts";

const State = Annotation.Root({
  ...GoalState.spec,
  spent: Annotation<number>,
  ruler: Annotation<OptimizeState["ruler"]>,
  baseline: Annotation<OptimizeState["baseline"]>,
  tests: Annotation<OptimizeState["tests"]>,
  original: Annotation<OptimizeState["original"]>,
  best: Annotation<OptimizeState["best"]>,
  reserve: Annotation<number>,
  candidate: Annotation<OptimizeState["candidate"]>,
  attempts: Annotation<OptimizeState["attempts"]>,
  versions: Annotation<string[]>,
  stop: Annotation<OptimizeState["stop"]>,
  final: Annotation<OptimizeState["final"]>,
  notes: Annotation<string[]>,
});

/** Makes one number better: Clarify, a do-while loop, Handoff. Call it with a `Visit`. */
export function optimizeGraph() {
  return (
    new StateGraph(State)
      .addSequence({
        "agree-on-ruler": step(agreeOnRuler),
        "take-baseline": step(takeBaseline),
        "agree-on-terms": step(agreeOnTerms),
        "test-baseline": step(testBaseline),
      })
      .addNode("change", step(change))
      .addSequence({ check: step(check), measure: step(measureGain), "keep-or-roll-back": step(keepOrRollBack) })
      .addNode("measure-again", step(remeasure))
      .addNode("hand-over", step(handOver))
      .addEdge(START, "agree-on-ruler")
      .addConditionalEdges("test-baseline", ({ stop }) => (stop ? "hand-over" : "change"), ["change", "hand-over"])
      .addConditionalEdges("change", ({ stop }) => (stop ? "measure-again" : "check"), ["check", "measure-again"])
      .addConditionalEdges("keep-or-roll-back", ({ stop }) => (stop ? "measure-again" : "change"), [
        "change",
        "measure-again",
      ])
      // A target that was met only by luck sends the loop round again.
      .addConditionalEdges("measure-again", ({ stop }) => (stop ? "hand-over" : "change"), ["change", "hand-over"])
      .addEdge("hand-over", END)
  );
}

function step(work: Step) {
  return goalStep<OptimizeOptions, typeof State.State, typeof State.Update>((run, state) =>
    onTheClock(run, state, (clock) => work(run, state, clock)),
  );
}
