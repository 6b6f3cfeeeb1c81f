import { Annotation, type LangGraphRunnableConfig } from "@langchain/langgraph";
import type { GoalRun } from "../src/goal/run.ts";
import type { GoalOptions } from "../src/goal/types.ts";
import { Visit } from "./visit.ts";

/** What every goal's graph holds. It starts with `runId` and `folder`, and ends with `record`, the path of result.json. */
export const GoalState = Annotation.Root({
  runId: Annotation<string>,
  folder: Annotation<string>,
  record: Annotation<string>,
});

/** A node that works on the open run. */
export function goalStep<Options extends GoalOptions, State, Update>(
  work: (run: GoalRun<Options>, state: State, config: LangGraphRunnableConfig) => Promise<Update>,
): (state: State, config: LangGraphRunnableConfig) => Promise<Update> {
  return Visit.node(async (visit, state: State, config) => work(await visit.opened<GoalRun<Options>>(), state, config));
}
