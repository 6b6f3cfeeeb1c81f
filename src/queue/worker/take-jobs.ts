import { setMaxListeners } from "node:events";
import { UsageError } from "../../run/errors.ts";
import type { RunEvent } from "../../run/events.ts";
import { stopSignals } from "../../run/signals.ts";
import { openQueue } from "../index.ts";
import type { Queue } from "../types.ts";
import { endingOfError } from "./ending.ts";
import { runTask } from "./run-task.ts";
import { graceMs } from "./runner.ts";
import type { FromRunner, Job, ToRunner } from "./types.ts";

/** The runner's side: does the jobs that the worker sends, and ends when the worker does. */
export function takeJobs(): void {
  if (!process.send) throw new UsageError("Only a worker starts this command. Run: xiyou worker");
  setMaxListeners(0);
  const send = (message: FromRunner): unknown => process.connected && process.send?.(message, undefined, {}, () => {});
  let stopping = new AbortController();
  let running: Promise<unknown> = Promise.resolve();
  process.on("message", (message: ToRunner) => {
    if ("stop" in message) return stopping.abort();
    stopping = new AbortController();
    const hooks = { signal: stopping.signal, onEvent: (event: RunEvent) => send({ event }) };
    running = sharedQueue(message.job)
      .then((queue) => runTask(message.job, hooks, queue))
      .catch(endingOfError)
      .then((ending) => send({ ending }));
  });
  process.on("disconnect", () => {
    stopping.abort();
    setTimeout(() => process.kill(-process.pid, "SIGKILL"), graceMs);
    void running.finally(() => process.exit());
  });
  // A service manager signals every process at once. It is for the worker to hand the task back.
  for (const signal of stopSignals) process.on(signal, () => {});
}

let shared: Queue | undefined;

/** Only a queue that machines share keeps checkpoints, and so concerns the runner. */
async function sharedQueue({ root, url }: Job): Promise<Queue | undefined> {
  if (url) shared ??= await openQueue({ root, url });
  return shared;
}
