import { setTimeout as sleep } from "node:timers/promises";
import { loadManifest } from "../../run/manifest.ts";
import { removeScratch, scratchPath } from "../../run/scratch.ts";
import type { Claim, Ending, Queue } from "../types.ts";
import { branchesOf } from "./branches.ts";
import { removeAbandoned } from "./copy.ts";
import { endingOfError } from "./ending.ts";
import { taskFolder } from "./folder.ts";
import { deliveriesOf } from "./patches.ts";
import type { Runner } from "./runner.ts";
import type { DrainHooks, DrainOptions } from "./types.ts";

export interface Shift extends DrainOptions, DrainHooks {
  queue: Queue;
  runner: Runner;
  lease: number;
}

/** A heartbeat is also how a cancel is noticed, so a long lease does not space them further than this. */
const longestBeatMs: number = 2000;
const longestTimerMs: number = 2 ** 31 - 1;

/** Sees a claimed task to its ending: renews the lease, and stops the run when the claim is void or the time is up. */
export async function attend(claim: Claim, shift: Shift): Promise<void> {
  const { queue, signal } = shift;
  const [stopping, over] = [new AbortController(), new AbortController()];
  const stop = (outcome: Ending["outcome"], reason: string): void => stopping.abort({ outcome, reason });
  const release = (): void => stop("released", "The worker was stopped.");
  const limit = Math.min(claim.task.time_limit, longestTimerMs);
  const timer = setTimeout(() => stop("retry", `It passed its time limit of ${limit / 1000}s.`), limit);
  if (signal?.aborted) release();
  signal?.addEventListener("abort", release);
  void keepLease(claim, shift, over.signal).then(() => stop("released", "The claim is void."));
  try {
    const ending = await work(claim, shift, stopping.signal).catch(endingOfError);
    const wasCutShort = stopping.signal.aborted && ending.outcome !== "delivered";
    await queue.finish(claim, wasCutShort ? (stopping.signal.reason as Ending) : ending);
  } finally {
    over.abort();
    clearTimeout(timer);
    signal?.removeEventListener("abort", release);
  }
}

/** Returns when the claim is void, or the work is over. */
async function keepLease(claim: Claim, { queue, lease, onWarning }: Shift, over: AbortSignal): Promise<void> {
  while (await sleep(Math.min(lease / 3, longestBeatMs), true, { signal: over }).catch(() => false)) {
    try {
      if (!(await queue.heartbeat(claim, lease))) return;
    } catch (error) {
      // The run goes on: if the task is taken over meanwhile, its delivery is refused.
      if (!over.aborted) onWarning?.(`The lease could not be renewed: ${(error as Error).message}`);
    }
  }
}

async function work(claim: Claim, shift: Shift, signal: AbortSignal): Promise<Ending> {
  const { queue, runner, root, url, settings = {} } = shift;
  const { task_id: id, workflow, runs } = claim.task;
  if (!workflow) {
    const reason = "It names no workflow, so nothing was run and nothing changed.";
    return { outcome: "delivered", reason, files: { "changes.patch": new Uint8Array() } };
  }
  const deliveries = await deliveriesOf(queue, await queue.ancestors(id));
  const branches = await branchesOf(queue, deliveries);
  const isCostApproved = runs > 1 && (await wasCostApproved(queue, id));
  const job = { claim, root, url: url || process.env.XIYOU_QUEUE_URL, settings, deliveries, branches, isCostApproved };
  const ending = await runner.run(job, signal, (event) => shift.onEvent?.(id, event));
  if (runner.hasDied && (await removeAbandoned(root, id))) {
    const manifest = await loadManifest(taskFolder(root, id)).catch(() => undefined);
    if (manifest) await removeScratch(scratchPath(manifest.id, manifest.root));
  }
  return ending;
}

/** An approval from before the task ran says nothing of a cost that no one had yet seen. */
async function wasCostApproved(queue: Queue, id: string): Promise<boolean> {
  const steps = await queue.transitions(id);
  return steps.some(
    ({ from, to }, index) => from === "running" && to === "awaiting-approval" && steps[index + 1]?.to === "ready",
  );
}
