import { type BaseCheckpointSaver, type CompiledStateGraph, INTERRUPT, isInterrupted } from "@langchain/langgraph";
import { withCheckpoints } from "../src/run/checkpoints.ts";
import type { RunHooks } from "../src/run/options.ts";
import type { Driven } from "./start.ts";
import { Visit } from "./visit.ts";

export { Command } from "@langchain/langgraph";

export interface Builder {
  compile(options: { checkpointer: BaseCheckpointSaver; name: string }): object;
}

/** Runs a graph from its last checkpoint to its end, and gives the path of its record. `reply` makes the input that follows an interrupt. */
export async function runToTheEnd(
  builder: Builder,
  run: Driven,
  { signal, checkpointer: given }: RunHooks,
  reply: (question: never) => Promise<object | null>,
): Promise<string> {
  const { id, workflow, workDir } = run.manifest;
  const finish = async (checkpointer: BaseCheckpointSaver): Promise<string> => {
    const graph = builder.compile({ checkpointer, name: workflow }) as CompiledStateGraph<object, object, string>;
    // A shared checkpoint takes the notes with it, so the next step must not change them meanwhile.
    const durability = given && ("sync" as const);
    const config = { ...new Visit({ signal }, run).configure({ configurable: { thread_id: id } }), durability };
    const isBegun = (await checkpointer.getTuple(config)) !== undefined;
    let state: unknown = await graph.invoke(isBegun ? null : { runId: id, folder: workDir }, config);
    while (isInterrupted(state)) state = await graph.invoke(await reply(state[INTERRUPT][0]?.value as never), config);
    return (state as { record: string }).record;
  };
  return given ? finish(given) : withCheckpoints(run.master.stage.work.state, finish);
}
