import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Agent } from "../src/agents/agent.ts";
import { checkOnly } from "../src/agents/tangseng/check-only.ts";
import { chooseRules } from "../src/agents/tangseng/choose-rules.ts";
import type { Run } from "../src/agents/tangseng/run.ts";
import { checkMind, findTargets, unreadableFiles } from "../src/agents/tangseng/validate.ts";
import { warmUp } from "../src/agents/warm-up.ts";
import type { ProjectPath } from "../src/languages/types.ts";
import { readConfig, withConfig } from "../src/run/config.ts";
import { UsageError } from "../src/run/errors.ts";
import { EventLog } from "../src/run/events.ts";
import { changedFiles, loadManifest, type Manifest, saveManifest } from "../src/run/manifest.ts";
import type { RefactorOptions, RunHooks } from "../src/run/options.ts";
import { someOf } from "../src/run/words.ts";
import { newRunId, workFolderFor } from "../src/run/work-folder.ts";
import { hashFiles } from "../src/run/workspace/index.ts";
import { hire, holdAgain, holdOpen } from "./hold-open.ts";

/** A refactor with its sandbox, its copies and the lock on its work folder, until it is closed. */
interface OpenRun extends Run {
  close(): Promise<void>;
}

/** Checks the request and sets its stage. Nothing is written until the checks have passed. */
export async function beginRun(asked: RefactorOptions, hooks: RunHooks): Promise<OpenRun> {
  const { signal, onEvent } = hooks;
  const [began, startedAt, id] = [performance.now(), new Date().toISOString(), newRunId()];
  const events = new EventLog(onEvent);
  const { root, files } = await findTargets(asked.paths, asked.cwd, "refactor", events);
  const configured = withConfig(asked, await readConfig(root));
  const hired = await hire(configured, hooks, events);
  const options = { ...configured, ...(hired && { hasModel: true }) };
  checkMind(files, options);
  const rules = chooseRules(options, events);
  await hired?.approve(root, files);
  const work = workFolderFor(options, root, id);

  const register = async (master: Agent): Promise<Manifest> => {
    const { workspace } = master.stage;
    // LangGraph loads while the interpreter checks the syntax.
    const loading = setTimeout(0).then(() => import("./drive.ts"));
    const [skipped] = await Promise.all([unreadableFiles(master.job, files, { toRewrite: true }), loading]);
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
      models: hired?.settings,
      rules,
      hashes,
      skipped,
    };
    await saveManifest(manifest);
    events.emit({ type: "start", id, workDir: work.path });
    return manifest;
  };
  return holdOpen({ id, root, files, options, work, events, signal }, hired, (master) =>
    warmed(master, files, began, () => register(master)),
  );
}

/** Sets the stage afresh for the run in a work folder. Given an id, it must still be that run. */
export async function reopenRun(folder: string, hooks: RunHooks, runId?: string): Promise<OpenRun> {
  const [began, manifest] = [performance.now(), await loadManifest(folder)];
  const { id } = manifest;
  if (manifest.workflow !== "refactor" || (runId !== undefined && runId !== id))
    throw new UsageError(`Run ${id} has replaced run ${runId} in ${folder}.`);
  const files = Object.keys(manifest.hashes);
  return holdAgain(manifest, files, hooks, {
    check(): string[] {
      const changed = changedFiles(manifest);
      if (changed.length > 0)
        throw new UsageError(`${someOf(changed)} changed after run ${id} began. Start a new run.`);
      return files;
    },
    prepare: (master) => warmed(master, files, began, async () => manifest),
  });
}

/** Starts the probes and the test runner first, since they take longest to be ready. */
async function warmed(master: Agent, files: ProjectPath[], began: number, open: () => Promise<Manifest>): Promise<Run> {
  // A probe for each version: the one that learns the original stays for the first attack.
  const judge = warmUp(master, files, 2);
  try {
    return { manifest: await open(), master, began, judge };
  } catch (error) {
    await judge.close();
    throw error;
  }
}
