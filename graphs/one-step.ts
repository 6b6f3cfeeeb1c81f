import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import type * as z from "zod";
import type { RunHooks } from "../src/run/options.ts";
import type { RunRecord } from "../src/run/record.ts";
import { resultPath } from "../src/run/runs.ts";
import { inputChannels, Outcome, requestIn } from "./request.ts";
import { Visit } from "./visit.ts";

type Ending = Pick<RunRecord, "status" | "summary" | "workDir">;

/** A workflow as one node. An examination's steps share scratch files, so a thread cannot be resumed between them. */
export function oneStepGraph<Schema extends z.ZodObject>(
  name: string,
  schema: Schema,
  work: (options: z.output<Schema>, hooks: RunHooks) => Promise<Ending>,
) {
  const Input = Annotation.Root(inputChannels(schema));
  const node = Visit.node(async (visit, state: object) => {
    const { status, summary, workDir } = await work(requestIn(state, schema, visit), visit.hooks);
    return { status, summary, folder: workDir, record: resultPath(workDir) };
  });
  return new StateGraph({
    stateSchema: Annotation.Root({ ...Input.spec, ...Outcome.spec }),
    input: Input,
    output: Outcome,
  })
    .addNode(name, node)
    .addEdge(START, name)
    .addEdge(name, END);
}
