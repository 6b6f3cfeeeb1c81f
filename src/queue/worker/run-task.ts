import { isDeepStrictEqual } from "node:util";
import { hire } from "../../../graphs/hold-open.ts";
import { resume } from "../../../graphs/start.ts";
import { ModelError } from "../../agents/models/errors.ts";
import { OpenQuestion } from "../../goal/clarify-open.ts";
import { NewerFormat, QueueOutage, UsageError } from "../../run/errors.ts";
import { EventLog } from "../../run/events.ts";
import { realPath } from "../../run/files.ts";
import { finalRecord } from "../../run/find-run.ts";
import { changedFiles, loadManifest } from "../../run/manifest.ts";
import { type RunHooks, splitModels } from "../../run/options.ts";
import { grants } from "../../run/schemas.ts";
import { removeScratch, scratchPath } from "../../run/scratch.ts";
import type { Carried, Ending, Queue } from "../types.ts";
import { withCopy } from "./copy.ts";
import { AwaitsApproval, endingOfError, endingOfRecord } from "./ending.ts";
import { taskFolder } from "./folder.ts";
import { checkJoin } from "./join.ts";
import { type AnyRecord, requestOf } from "./request.ts";
import type { Job } from "./types.ts";

type Asked = Parameters<Carried["restore"]>[0];

/** Runs a task's workflow on a copy of the project, from a checkpoint if it has one. Every failure is an ending. */
export async function runTask(job: Job, given: Pick<RunHooks, "signal" | "onEvent">, shared?: Queue): Promise<Ending> {
  const { task } = job.claim;
  const [models, settings] = splitModels(job.settings);
  const approve = async (question: string): Promise<boolean> => {
    if (!job.isCostApproved) throw new AwaitsApproval(question);
    return true;
  };
  const hooks: RunHooks = { ...given, ...models, approve };
  const workDir = realPath(taskFolder(job.root, task.task_id));
  let copy: string | undefined;
  try {
    return await withCopy(job, hooks.signal, async (cwd) => {
      copy = cwd;
      const workers = { ...settings, cwd, workDir };
      await checkJoin(job, workers, hooks.signal);
      const hired = await hire(workers, hooks, new EventLog());
      const isLowered = !hired && task.flow !== "simple" && task.workflow !== "skill";
      const note = isLowered
        ? `The ${task.flow} flow needs a model, and this worker has none, so it ran as simple.`
        : "";
      if (note) hooks.onEvent?.({ type: "warning", message: note });
      const request = requestOf(isLowered ? { ...task, flow: "simple" } : task, workers);
      const asked = { options: { ...request.options, hasModel: Boolean(hired) }, models: hired?.settings };
      const carried = await shared?.carry?.(job.claim, { root: cwd, workDir });
      const isHere = await hasCheckpoint(job, workDir, asked);
      const isResumable = carried ? job.claim.isTakenOver && (await carried.restore(asked)) : isHere;
      const runHooks = { ...hooks, checkpointer: carried?.checkpointer };
      const resumed = isResumable ? await resumeIfFit(cwd, workDir, runHooks) : undefined;
      if (!resumed) await carried?.forget();
      const ending = await endingOfRecord(resumed ?? (await request.start(runHooks)));
      return { ...ending, reason: `${ending.reason} ${note}`.trim() };
    });
  } catch (error) {
    const ending = endingOfError(error);
    // The copy is gone by now, and its reader knows only the project.
    return copy ? { ...ending, reason: ending.reason.replaceAll(copy, () => job.root) } : ending;
  }
}

function resumeIfFit(cwd: string, workDir: string, hooks: RunHooks): Promise<AnyRecord | undefined> {
  return resume({ cwd, folder: workDir }, hooks).catch((error: unknown) => {
    const wouldRecur = [ModelError, NewerFormat, OpenQuestion, QueueOutage, AwaitsApproval].some(
      (kind) => error instanceof kind,
    );
    if (!(error instanceof UsageError) || wouldRecur || hooks.signal?.aborted) throw error;
    hooks.onEvent?.({ type: "notice", message: `Starting afresh: ${error.message}` });
    return undefined;
  });
}

/** A run goes on only from the same code, and with the rights and the minds that this worker would give it. */
async function hasCheckpoint({ claim }: Job, workDir: string, asked: Asked): Promise<boolean> {
  const manifest = await loadManifest(workDir).catch(() => undefined);
  if (!manifest) return false;
  await removeScratch(scratchPath(manifest.id, manifest.root));
  if (Date.parse(manifest.startedAt) < Date.parse(claim.task.addedAt)) {
    // It is of an earlier task with this id.
    await removeScratch(workDir);
    return false;
  }
  const record = await finalRecord(workDir);
  // A worker may die between the end of its run and the delivery.
  if (record && !(claim.isTakenOver && ["delivered", "unchanged"].includes(record.status))) return false;
  return changedFiles(manifest).length === 0 && isDeepStrictEqual(rightsIn(manifest), rightsIn(asked));
}

function rightsIn({ options, models }: Asked): unknown {
  const { hasModel = false, ...rest } = options as Record<string, unknown>;
  return JSON.parse(JSON.stringify([hasModel, models, ...Object.keys(grants).map((name) => rest[name])]));
}
