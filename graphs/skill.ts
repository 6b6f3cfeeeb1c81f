import { END, START, StateGraph } from "@langchain/langgraph";
import { handOver } from "../src/phases/hand-over.ts";
import { runPhase } from "../src/phases/phase.ts";
import type { SkillRun } from "../src/phases/run.ts";
import { GoalState } from "./goal-step.ts";
import { Visit } from "./visit.ts";

type State = typeof GoalState.State;
type Update = typeof GoalState.Update;

/** A node for each phase of a skill's workflow, which waits for those that it needs. Call it with a `Visit`. */
export function skillGraph({ workflow: { phases } }: SkillRun) {
  const graph = new StateGraph<typeof GoalState, State, Update, string>(GoalState);
  const node = (name: string): string => `phase/${name}`;
  for (const phase of phases) {
    const work = Visit.node(async (visit): Promise<Update> => {
      await runPhase(await visit.opened<SkillRun>(), phase);
      return {};
    });
    graph.addNode(node(phase.name), work);
    graph.addEdge(phase.needs.length > 0 ? [...new Set(phase.needs)].map(node) : START, node(phase.name));
  }
  return graph
    .addNode(
      "hand-over",
      Visit.node(async (visit) => ({ record: await handOver(await visit.opened<SkillRun>()) })),
    )
    .addEdge(
      phases.map(({ name }) => node(name)),
      "hand-over",
    )
    .addEdge("hand-over", END);
}
