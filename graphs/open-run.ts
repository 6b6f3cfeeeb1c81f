import { join, resolve } from "node:path";
import type { Agent, Stage } from "../src/agents/agent.ts";
import { type SessionRequest, withSession } from "../src/agents/session.ts";
import { checkOnly } from "../src/agents/tangseng/check-only.ts";
import { chooseRules } from "../src/agents/tangseng/choose-rules.ts";
import type { Run } from "../src/agents/tangseng/run.ts";
import { checkMind, findTargets, unreadableFiles } from "../src/agents/tangseng/validate.ts";
import { warmUp } from "../src/agents/warm-up.ts";
import { readConfig, withConfig } from "../src/run/config.ts";
import { UsageError } from "../src/run/errors.ts";
import { EventLog } from "../src/run/events.ts";
import { realPath } from "../src/run/files.ts";
import { loadManifest, type Manifest, saveManifest } from "../src/run/manifest.ts";
import type { RefactorOptions, RunHooks } from "../src/run/options.ts";
import { runsFolder } from "../src/run/runs.ts";
import { removeScratch, scratchPath } from "../src/run/scratch.ts";
import { someOf } from "../src/run/words.ts";
import { newRunId, WorkFolder } from "../src/run/work-folder.ts";
import { hashFiles } from "../src/run/workspace/index.ts";

/** A refactor with its sandbox, its copies and the lock on its work folder, until it is closed. */
export interface OpenRun extends Run {
  close(): Promise<void>;
}

/** Checks the request and sets its stage. Nothing is written until the checks have passed. */
export async function beginRun(asked: RefactorOptions, { signal, onEvent, model }: RunHooks): Promise<OpenRun> {
  const [began, startedAt, id] = [performance.now(), new Date().toISOString(), newRunId()];
  const events = new EventLog(onEvent);
  const { root, files } = await findTargets(asked.paths, asked.cwd, "refactor", events);
  const options = { ...withConfig(asked, await readConfig(root)), ...(model && { hasModel: true }) };
  checkMind(files, options);
  const rules = chooseRules(options, events);
  const work = new WorkFolder(realPath(resolve(options.cwd, options.workDir ?? join(runsFolder(root), id))));

  return holdOpen({ id, root, files, options, work, events, signal }, everyRole(model), began, async (master) => {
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
    return manifest;
  });
}

/** Sets the stage afresh for the run in a work folder. Given an id, it must still be that run. */
export async function reopenRun(
  folder: string,
  { signal, onEvent, model }: RunHooks,
  runId?: string,
): Promise<OpenRun> {
  const began = performance.now();
  const [events, work, manifest] = [new EventLog(onEvent), new WorkFolder(folder), await loadManifest(folder)];
  const { id, root, options, hashes } = manifest;
  if (runId !== undefined && runId !== id) throw new UsageError(`Run ${id} has replaced run ${runId} in ${folder}.`);
  if (Boolean(options.hasModel) !== Boolean(model)) {
    const way = model
      ? "without a model. Resume it without one"
      : "with a chat model. Resume it with resume({ model })";
    throw new UsageError(`Run ${id} began ${way}.`);
  }
  const files = Object.keys(hashes);
  work.open();
  try {
    await removeScratch(scratchPath(id, root));
    const now = hashFiles(root, files);
    const changed = files.filter((file) => now[file] !== hashes[file]);
    if (changed.length > 0) throw new UsageError(`${someOf(changed)} changed after run ${id} began. Start a new run.`);
    events.saveTo(work.events);
    events.emit({ type: "resume", id, workDir: work.path });
    events.emit({ type: "notice", message: `Resuming run ${id}.` });
  } catch (error) {
    work.close();
    throw error;
  }
  return holdOpen({ id, root, files, options, work, events, signal }, everyRole(model), began, async () => manifest);
}

/** A graph's steps are separate calls, so the session's body waits here until the run is closed. */
function holdOpen(
  request: SessionRequest,
  models: Stage["models"],
  began: number,
  prepare: (master: Agent) => Promise<Manifest>,
): Promise<OpenRun> {
  return new Promise((opened, failed) => {
    const ended: Promise<void> = withSession(request, async (master) => {
      master.stage.models = models;
      const manifest = await prepare(master);
      // One probe to learn the original, and two for the first attack.
      const judge = warmUp(master, Object.keys(manifest.hashes), 3);
      await new Promise<void>((release) => {
        const close = (): Promise<void> => {
          release();
          return ended;
        };
        opened({ manifest, master, judge, began, close });
      });
      await judge.close();
    }).finally(() => request.work.close());
    ended.catch(failed);
  });
}

function everyRole(model: RunHooks["model"]): Stage["models"] {
  return { wukong: model, bajie: model, reviewer: model, auditor: model };
}
