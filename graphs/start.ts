import { shellCommand } from "../reports/text.ts";
import { ModelError } from "../src/agents/models/errors.ts";
import { UsageError } from "../src/run/errors.ts";
import { readJson } from "../src/run/files.ts";
import { finalRecord, findRun, type RunChoice } from "../src/run/find-run.ts";
import { loadManifest } from "../src/run/manifest.ts";
import type { RefactorOptions, RunHooks, StepQuestion } from "../src/run/options.ts";
import type { RunRecord } from "../src/run/record.ts";
import { removeScratch, scratchPath } from "../src/run/scratch.ts";
import { beginRun, type OpenRun, reopenRun } from "./open-run.ts";

const needsTerminal: string = "--interactive asks about each step, and there is no terminal to ask on.";

/** Runs the refactor graph, with checkpoints in the work folder. The run opens first, so its probes boot while LangGraph loads. */
export async function refactor(asked: RefactorOptions, hooks: RunHooks = {}): Promise<RunRecord> {
  if (asked.interactive && !hooks.ask) throw new UsageError(`${needsTerminal} Run it in one, or leave the flag out.`);
  return drive(await beginRun(asked, hooks), hooks);
}

/** Takes a run up from its last checkpoint. */
export async function resume(choice: RunChoice, hooks: RunHooks = {}): Promise<RunRecord> {
  const folder = await findRun(choice, "resume");
  const record = await finalRecord(folder);
  if (!record) return drive(await reopenRun(folder, hooks), hooks);
  const { id, root } = await loadManifest(folder);
  await removeScratch(scratchPath(id, root));
  hooks.onEvent?.({ type: "notice", message: `Run ${id} has already finished.` });
  return record;
}

async function drive(run: OpenRun, { ask, signal }: RunHooks): Promise<RunRecord> {
  const { manifest } = run;
  try {
    const [{ refactorGraph, Visit, Command, INTERRUPT, isInterrupted }, { openCheckpoints }] = await Promise.all([
      import("./refactor.ts"),
      import("../src/run/checkpoints.ts"),
    ]);
    const checkpointer = openCheckpoints(run.master.stage.work.state);
    const graph = refactorGraph().compile({ checkpointer, name: "refactor" });
    const config = new Visit({ signal }, run).configure({ configurable: { thread_id: manifest.id } });
    const runToTheEnd = async (): Promise<string> => {
      const isBegun = (await checkpointer.getTuple(config)) !== undefined;
      let state = await graph.invoke(isBegun ? null : {}, config);
      while (isInterrupted<string>(state)) {
        if (!ask) throw new UsageError(`${needsTerminal} Resume the run in one.`);
        const reply = await ask(await readJson<StepQuestion>(state[INTERRUPT][0]?.value ?? ""));
        state = await graph.invoke(new Command({ resume: reply }), config);
      }
      return state.record;
    };
    return await readJson<RunRecord>(await runToTheEnd().finally(() => checkpointer.db.close()));
  } catch (error) {
    const command = shellCommand(["xiyou", "resume", manifest.options.workDir ?? manifest.id]);
    if (error instanceof ModelError) error.message += `\nFinish the run with: ${command}`;
    if (!signal?.aborted) throw error;
    throw new UsageError(`Interrupted. Finish the run with: ${command}`);
  } finally {
    await run.close();
  }
}
