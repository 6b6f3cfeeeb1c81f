import { once, setMaxListeners } from "node:events";
import { join } from "node:path";
import { OpenQuestion } from "../goal/clarify-open.ts";
import { UsageError } from "../run/errors.ts";
import { EventLog } from "../run/events.ts";
import { messageOf } from "../run/machine-faults.ts";
import type { RunHooks } from "../run/options.ts";
import { stopSignals } from "../run/signals.ts";
import type { Job, News, Order } from "./job.ts";

/** The body of a run's own process. It stops in good order on a signal, or once the server is gone. */
export async function runJob(): Promise<void> {
  if (!process.send) throw new UsageError("--job is for the server's own use. Leave it out.");
  setMaxListeners(0);
  const stopping = new AbortController();
  const { signal } = stopping;
  for (const cause of [...stopSignals, "disconnect"])
    process.on(cause, () => stopping.abort(new UsageError("Interrupted.")));
  const tell = (news: News): Promise<unknown> => new Promise((sent) => process.send?.(news, sent));
  const hear = async (): Promise<Order> => (await once(process, "message", { signal }))[0];

  let workDir: string | undefined;
  const hooks: RunHooks = {
    signal,
    onEvent(event): void {
      if (event.type !== "start" && event.type !== "resume") return;
      workDir = event.workDir;
      void tell({ workDir });
    },
    async approve(approval): Promise<boolean> {
      void tell({ approval });
      const order = await hear();
      if ("approved" in order && order.approved) return true;
      throw new UsageError(`${approval} It was declined, so nothing was sent.`);
    },
  };
  try {
    const order = await hear();
    if ("job" in order) await start(order.job, { ...hooks, ...order.models });
  } catch (error) {
    const summary = messageOf(error);
    if (workDir && !(error instanceof OpenQuestion)) logFailure(workDir, summary);
    await tell({ error: summary });
  }
  if (process.connected) process.disconnect?.();
}

async function start({ call, options }: Job, hooks: RunHooks): Promise<unknown> {
  const work =
    call === "verify"
      ? (await import("../../graphs/start-examination.ts")).verify
      : (await import("../../graphs/start.ts"))[call];
  return work(options as never, hooks);
}

/** In the log, the cause outlasts both a reload and the server. */
function logFailure(workDir: string, summary: string): void {
  const log = new EventLog();
  log.emit({ type: "end", status: "error", summary });
  try {
    log.saveTo(join(workDir, "events.jsonl"));
  } catch {
    // The disk may be the cause. The server is told all the same.
  }
}
