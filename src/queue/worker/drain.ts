import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../run/errors.ts";
import { count } from "../../run/words.ts";
import type { Queue } from "../types.ts";
import { attend, type Shift } from "./attend.ts";
import { Runner } from "./runner.ts";
import type { Drained, DrainHooks, DrainOptions, Handled } from "./types.ts";
import { isDead, workerName } from "./workers.ts";

const defaultLeaseMs: number = 30_000;
const pollMs: number = 250;

/** Does the queue's tasks one at a time, and waits for more until it is stopped. */
export async function drain(queue: Queue, options: DrainOptions, hooks: DrainHooks = {}): Promise<Drained> {
  const { once, only, lease = defaultLeaseMs } = options;
  const shift: Shift = { ...options, ...hooks, queue, lease, runner: new Runner() };
  const handled = new Map<string, Handled>();
  try {
    while (!hooks.signal?.aborted) {
      await expireTheDead(queue);
      const claim = await queue.claim(workerName(), lease, only);
      if (claim) {
        hooks.onClaim?.(claim.task);
        await attend(claim, shift);
        const { task_id, status, reason } = await queue.get(claim.task.task_id);
        handled.set(task_id, { task_id, status, reason });
        hooks.onEnding?.(task_id, { task_id, status, reason });
        continue;
      }
      // A ready task that cannot be claimed waits for files that another worker holds.
      if (only !== undefined) {
        const { status, reason } = await queue.get(only);
        if (status !== "ready" && handled.size > 0) break;
        if (status !== "ready") throw new UsageError(`Task ${only} is ${status}, so it cannot run now. ${reason}`);
      } else if (once && !(await queue.counts()).ready) break;
      await sleep(pollMs, undefined, { signal: hooks.signal }).catch(() => {});
    }
  } finally {
    shift.runner.close();
  }
  return summed([...handled.values()]);
}

async function expireTheDead(queue: Queue): Promise<void> {
  for (const { worker } of await queue.list({ status: ["running"] })) {
    if (worker && isDead(worker)) await queue.expire(worker);
  }
}

function summed(tasks: Handled[]): Drained {
  if (tasks.length === 0) return { status: "unchanged", summary: "No task was ready.", tasks };
  const statuses = [...new Set(tasks.map(({ status }) => status))];
  const tally = statuses.map((each) => `${tasks.filter(({ status }) => status === each).length} ${each}`);
  const telling = (["failed", "needs-human", "delivered"] as const).find((each) => statuses.includes(each));
  return {
    status: telling ?? "unchanged",
    summary: `Took ${count(tasks.length, "task")}: ${tally.join(", ")}.`,
    tasks,
  };
}
