import type { Agent } from "../src/agents/agent.ts";
import type { Hired } from "../src/agents/models/hire.ts";
import { type SessionRequest, withSession } from "../src/agents/session.ts";
import { UsageError } from "../src/run/errors.ts";
import { EventLog } from "../src/run/events.ts";
import { type AnyManifest, saveManifest } from "../src/run/manifest.ts";
import type { RefactorOptions, RunHooks } from "../src/run/options.ts";
import { removeScratch, scratchPath } from "../src/run/scratch.ts";
import { mayNameModel } from "../src/run/user-settings.ts";
import { WorkFolder } from "../src/run/work-folder.ts";
import type { Closable } from "./visit.ts";

/** A graph's steps are separate calls, so the session's body waits here until the run is closed. */
export function holdOpen<Run extends object>(
  request: SessionRequest,
  hired: Hired | undefined,
  prepare: (master: Agent) => Promise<Run & { judge?: Closable }>,
): Promise<Run & Closable> {
  return new Promise((opened, failed) => {
    const ended: Promise<void> = withSession(request, async (master) => {
      master.stage.models = hired?.models;
      master.stage.caps = hired?.caps;
      const run = await prepare(master);
      await new Promise<void>((release) => {
        const close = (): Promise<void> => {
          release();
          return ended;
        };
        opened({ ...run, close });
      });
      await run.judge?.close();
    }).finally(() => request.work.close());
    ended.catch(failed);
  });
}

/** Takes the lock on a stopped run, and sets its stage afresh. `check` may refuse it, and gives the files that a model would read. */
export async function holdAgain<Run extends object>(
  manifest: AnyManifest,
  files: string[],
  hooks: RunHooks,
  steps: { check(): string[] | Promise<string[]>; prepare(master: Agent): Promise<Run> },
): Promise<Run & Closable> {
  const { signal, onEvent, model } = hooks;
  const { id, root, options, workDir } = manifest;
  const [events, work] = [new EventLog(onEvent), new WorkFolder(workDir)];
  const hired =
    options.hasModel && (model || manifest.models) ? await hire(options, hooks, events, manifest.models) : undefined;
  if (options.hasModel ? !hired : model && model !== "none") {
    const way = options.hasModel
      ? "with a chat model. Resume it with resume({ model }), or with --model"
      : "without a model. Resume it without one";
    throw new UsageError(`Run ${id} began ${way}.`);
  }
  work.open();
  try {
    await Promise.all([removeScratch(scratchPath(id, root)), work.mend()]);
    const sent = await steps.check();
    await hired?.approve(root, sent);
    if (hired?.settings) await saveManifest(Object.assign(manifest, { models: hired.settings }));
    events.saveTo(work.events);
    events.emit({ type: "resume", id, workDir });
    events.emit({ type: "notice", message: `Resuming run ${id}.` });
  } catch (error) {
    work.close();
    throw error;
  }
  return holdOpen({ id, root, files, options, work, events, signal }, hired, steps.prepare);
}

/** Undefined for a run without a model, which then loads none of their code. */
export async function hire(
  options: AnyManifest["options"] & Pick<RefactorOptions, "interactive" | "flow">,
  hooks: RunHooks,
  events: EventLog,
  saved?: AnyManifest["models"],
): Promise<Hired | undefined> {
  // A standing choice of model gives way to a flag that asks for another mind.
  const isWanted =
    hooks.model !== undefined || saved || (!options.agentCommand && !options.interactive && mayNameModel());
  const hired = isWanted
    ? (await import("../src/agents/models/hire.ts")).hireModels({ paths: [], ...options }, hooks, events, saved)
    : undefined;
  if (hired) return hired;
  const { baseUrl, fallbackModel, topModel } = hooks.modelOptions ?? {};
  const needs = { "--base-url": baseUrl, "--fallback-model": fallbackModel, "--top-model": topModel };
  const [flag] = Object.entries(needs).find(([, value]) => value) ?? [];
  const asked = options.flow && options.flow !== "simple" ? `--flow ${options.flow}` : flag;
  if (asked) throw new UsageError(`${asked} needs a model. Name one with --model PROVIDER:NAME.`);
  return undefined;
}
