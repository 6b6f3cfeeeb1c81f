import { join, resolve } from "node:path";
import type { Agent } from "../src/agents/agent.ts";
import type { Hired } from "../src/agents/models/hire.ts";
import { mayNameModel } from "../src/agents/models/user-settings.ts";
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
  const work = new WorkFolder(realPath(resolve(options.cwd, options.workDir ?? join(runsFolder(root), id))));

  return holdOpen({ id, root, files, options, work, events, signal }, hired, began, async (master) => {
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
      models: hired?.settings,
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
export async function reopenRun(folder: string, hooks: RunHooks, runId?: string): Promise<OpenRun> {
  const { signal, onEvent, model } = hooks;
  const began = performance.now();
  const [events, work, manifest] = [new EventLog(onEvent), new WorkFolder(folder), await loadManifest(folder)];
  if (manifest.workflow !== "refactor") throw new UsageError(`${folder} now holds another run.`);
  const { id, root, options, hashes } = manifest;
  if (runId !== undefined && runId !== id) throw new UsageError(`Run ${id} has replaced run ${runId} in ${folder}.`);
  const hired =
    options.hasModel && (model || manifest.models) ? await hire(options, hooks, events, manifest.models) : undefined;
  if (options.hasModel ? !hired : model && model !== "none") {
    const way = options.hasModel
      ? "with a chat model. Resume it with resume({ model }), or with --model"
      : "without a model. Resume it without one";
    throw new UsageError(`Run ${id} began ${way}.`);
  }
  const files = Object.keys(hashes);
  work.open();
  try {
    await removeScratch(scratchPath(id, root));
    const now = hashFiles(root, files);
    const changed = files.filter((file) => now[file] !== hashes[file]);
    if (changed.length > 0) throw new UsageError(`${someOf(changed)} changed after run ${id} began. Start a new run.`);
    await hired?.approve(root, files);
    if (hired?.settings) await saveManifest({ ...manifest, models: hired.settings });
    events.saveTo(work.events);
    events.emit({ type: "resume", id, workDir: work.path });
    events.emit({ type: "notice", message: `Resuming run ${id}.` });
  } catch (error) {
    work.close();
    throw error;
  }
  return holdOpen({ id, root, files, options, work, events, signal }, hired, began, async () => manifest);
}

/** A graph's steps are separate calls, so the session's body waits here until the run is closed. */
function holdOpen(
  request: SessionRequest,
  hired: Hired | undefined,
  began: number,
  prepare: (master: Agent) => Promise<Manifest>,
): Promise<OpenRun> {
  return new Promise((opened, failed) => {
    const ended: Promise<void> = withSession(request, async (master) => {
      master.stage.models = hired?.models;
      master.stage.caps = hired?.caps;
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

/** Undefined for a run without a model, which then loads none of their code. */
async function hire(
  options: RefactorOptions,
  hooks: RunHooks,
  events: EventLog,
  saved?: Manifest["models"],
): Promise<Hired | undefined> {
  // A standing choice of model gives way to a flag that asks for another mind.
  const isWanted =
    hooks.model !== undefined || saved || (!options.agentCommand && !options.interactive && mayNameModel());
  const hired = isWanted
    ? (await import("../src/agents/models/hire.ts")).hireModels(options, hooks, events, saved)
    : undefined;
  if (hired) return hired;
  const { baseUrl, fallbackModel, topModel } = hooks.modelOptions ?? {};
  const needs = { "--base-url": baseUrl, "--fallback-model": fallbackModel, "--top-model": topModel };
  const [flag] = Object.entries(needs).find(([, value]) => value) ?? [];
  const asked = options.flow && options.flow !== "simple" ? `--flow ${options.flow}` : flag;
  if (asked) throw new UsageError(`${asked} needs a model. Name one with --model PROVIDER:NAME.`);
  return undefined;
}
