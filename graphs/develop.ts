import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { type Clock, onTheClock } from "../src/goal/clock.ts";
import { agree, confirmTests, reviewTests } from "../src/goal/develop/acceptance.ts";
import { handOver } from "../src/goal/develop/handoff.ts";
import { clarifyImpact } from "../src/goal/develop/impact.ts";
import { implement } from "../src/goal/develop/implement.ts";
import { judge } from "../src/goal/develop/judge.ts";
import type { DevelopRun, DevelopState } from "../src/goal/develop/types.ts";
import { GoalState, goalStep } from "./goal-step.ts";

const State = Annotation.Root({
  ...GoalState.spec,
  spent: Annotation<number>,
  impact: Annotation<DevelopState["impact"]>,
  review: Annotation<DevelopState["review"]>,
  best: Annotation<DevelopState["best"]>,
  draft: Annotation<DevelopState["draft"]>,
  pending: Annotation<DevelopState["pending"]>,
  last: Annotation<DevelopState["last"]>,
  history: Annotation<DevelopState["history"]>,
  ending: Annotation<DevelopState["ending"]>,
});

type State = typeof State.State;
type Update = typeof State.Update;

/** A feature or a bug fix: Clarify, Loop, Handoff. Call it with a `Visit`. */
export function developGraph() {
  return new StateGraph(State)
    .addNode("clarify-impact", step(clarifyImpact))
    .addNode("review-tests", step(reviewTests))
    .addNode("confirm-tests", step(confirmTests))
    .addNode("agree", step(agree))
    .addNode("implement", step(implement))
    .addNode("judge", step(judge))
    .addNode("hand-over", step(handOver))
    .addEdge(START, "clarify-impact")
    .addEdge("clarify-impact", "review-tests")
    .addEdge("review-tests", "confirm-tests")
    .addConditionalEdges("confirm-tests", ({ review }) => (review.isAccepted ? "agree" : "review-tests"), [
      "agree",
      "review-tests",
    ])
    .addConditionalEdges("agree", unlessEnded("implement"), ["implement", "hand-over"])
    .addConditionalEdges("implement", unlessEnded("judge"), ["judge", "hand-over"])
    .addConditionalEdges("judge", unlessEnded("implement"), ["implement", "hand-over"])
    .addEdge("hand-over", END);
}

function unlessEnded<Next extends string>(next: Next): (state: State) => Next | "hand-over" {
  return ({ ending }) => (ending ? "hand-over" : next);
}

function step(work: (run: DevelopRun, state: State, clock: Clock) => Promise<Update>) {
  return goalStep((run: DevelopRun, state: State) => onTheClock(run, state, (clock) => work(run, state, clock)));
}
