import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { shellCommand } from "../reports/text.ts";
import type { Agent } from "../src/agents/agent.ts";
import { withSession } from "../src/agents/session.ts";
import { checkOnly } from "../src/agents/tangseng/check-only.ts";
import { chooseRules } from "../src/agents/tangseng/choose-rules.ts";
import { checkMind, findTargets, unreadableFiles } from "../src/agents/tangseng/validate.ts";
import { warmUp } from "../src/agents/warm-up.ts";
import { readConfig, withConfig } from "../src/run/config.ts";
import { UsageError } from "../src/run/errors.ts";
import { EventLog } from "../src/run/events.ts";
import { readJson, realPath } from "../src/run/files.ts";
import { findRun, type RunChoice } from "../src/run/find-run.ts";
import { loadManifest, type Manifest, saveManifest } from "../src/run/manifest.ts";
import type { RefactorOptions, RunHooks, StepQuestion } from "../src/run/options.ts";
import type { RunRecord } from "../src/run/record.ts";
import { resultPath, runsFolder } from "../src/run/runs.ts";
import { removeScratch, scratchPath } from "../src/run/scratch.ts";
import { forbidTracing } from "../src/run/tracing.ts";
import { someOf } from "../src/run/words.ts";
import { newRunId, WorkFolder } from "../src/run/work-folder.ts";
import { hashFiles } from "../src/run/workspace/index.ts";

const needsTerminal: string = "--interactive asks about each step, and there is no terminal to ask on.";

/** Checks the request, then runs the refactor graph. Nothing is written until the checks have passed. */
export async function refactor(asked: RefactorOptions, { signal, onEvent, ask }: RunHooks = {}): Promise<RunRecord> {
  const [began, startedAt, id] = [performance.now(), new Date().toISOString(), newRunId()];
  const events = new EventLog(onEvent);
  const { root, files } = await findTargets(asked.paths, asked.cwd, "refactor", events);
  const options = withConfig(asked, await readConfig(root));
  checkMind(files, options);
  const rules = chooseRules(options, events);
  if (options.interactive && !ask) throw new UsageError(`${needsTerminal} Run it in one, or leave the flag out.`);
  const work = new WorkFolder(realPath(resolve(options.cwd, options.workDir ?? join(runsFolder(root), id))));

  return withSession({ id, root, files, options, work, events, signal }, async (master) => {
    const { workspace } = master.stage;
    const skipped = await unreadableFiles(master.job, files);
    for (const fault of Object.values(skipped)) events.emit({ type: "warning", message: `Skipping ${fault}` });
    await checkOnly(
      workspace,
      files.filter((file) => !(file in skipped)),
      options.only,
    );
    await work.claim(
      files.map((file) => join(root, file)),
      events,
    );
    const hashes = hashFiles(workspace.original, files);
    const manifest: Manifest = {
      formatVersion: 1,
      workflow: "refactor",
      id,
      startedAt,
      root,
      workDir: work.path,
      options,
      rules,
      hashes,
      skipped,
    };
    await saveManifest(manifest);
    events.emit({ type: "start", id, workDir: work.path });
    return drive(manifest, master, began, ask);
  }).finally(() => work.close());
}

/** Takes a run up from its last checkpoint. */
export async function resume(choice: RunChoice, { signal, onEvent, ask }: RunHooks = {}): Promise<RunRecord> {
  const began = performance.now();
  const events = new EventLog(onEvent);
  const work = new WorkFolder(await findRun(choice, "resume"));
  const manifest = await loadManifest(work.path);
  const { id, root, options, hashes } = manifest;
  work.open();
  try {
    await removeScratch(scratchPath(id, root));
    if (existsSync(resultPath(work.path))) {
      events.emit({ type: "notice", message: `Run ${id} has already finished.` });
      return await readJson<RunRecord>(resultPath(work.path));
    }
    const files = Object.keys(hashes);
    const now = hashFiles(root, files);
    const changed = files.filter((file) => now[file] !== hashes[file]);
    if (changed.length > 0) throw new UsageError(`${someOf(changed)} changed after run ${id} began. Start a new run.`);
    events.saveTo(work.events);
    events.emit({ type: "resume", id, workDir: work.path });
    events.emit({ type: "notice", message: `Resuming run ${id}.` });
    return await withSession({ id, root, files, options, work, events, signal }, (master) =>
      drive(manifest, master, began, ask),
    );
  } finally {
    work.close();
  }
}

async function drive(manifest: Manifest, master: Agent, began: number, ask: RunHooks["ask"]): Promise<RunRecord> {
  const { work, events, signal } = master.stage;
  forbidTracing();
  // One probe to learn the original, and two for the first attack.
  const judge = warmUp(master, Object.keys(manifest.hashes), 3);
  try {
    const [{ refactorGraph, Command, INTERRUPT, isInterrupted }, { openCheckpoints }] = await Promise.all([
      import("./refactor.ts"),
      import("../src/run/checkpoints.ts"),
    ]);
    const checkpointer = openCheckpoints(work.state);
    const graph = refactorGraph({ manifest, master, judge, began }).compile({ checkpointer, name: "refactor" });
    // Between two questions, the review may pass over every file.
    const recursionLimit = 2 * Object.keys(manifest.hashes).length + 10;
    const config = { configurable: { thread_id: manifest.id }, durability: "sync", recursionLimit } as const;
    const isBegun = (await checkpointer.getTuple(config)) !== undefined;
    const runToTheEnd = async (): Promise<string> => {
      let state = await graph.invoke(isBegun ? null : { finished: [] }, config);
      while (isInterrupted<string>(state)) {
        if (!ask) throw new UsageError(`${needsTerminal} Resume the run in one.`);
        const reply = await ask(await readJson<StepQuestion>(state[INTERRUPT][0]?.value ?? ""));
        state = await graph.invoke(new Command({ resume: reply }), config);
      }
      return state.record;
    };
    const record = await readJson<RunRecord>(await runToTheEnd().finally(() => checkpointer.db.close()));
    events.emit({ type: "end", status: record.status, summary: record.summary });
    return record;
  } catch (error) {
    if (!signal?.aborted) throw error;
    const command = shellCommand(["xiyou", "resume", manifest.options.workDir ?? manifest.id]);
    throw new UsageError(`Interrupted. Finish the run with: ${command}`);
  } finally {
    await judge.close();
  }
}
