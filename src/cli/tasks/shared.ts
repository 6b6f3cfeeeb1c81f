import type { Command } from "commander";
import type { Queue } from "../../queue/types.ts";
import { type OutputFlags, printable } from "../output.ts";

export interface QueueFlags extends OutputFlags {
  queueUrl?: string;
}

export function withQueueFlag(command: Command): Command {
  return command.option("--queue-url <url>", "a PostgreSQL URL (default: XIYOU_QUEUE_URL, else .xiyou/queue.sqlite)");
}

export function queueUrl(flags: QueueFlags): string | undefined {
  return flags.queueUrl || process.env.XIYOU_QUEUE_URL || undefined;
}

/** Opens the queue of the project around a folder, for one piece of work. */
export async function withQueue<T>(
  flags: QueueFlags,
  use: (queue: Queue, root: string) => Promise<T>,
  folder: string = process.cwd(),
): Promise<T> {
  const root = (await import("../../run/workspace/find-root.ts")).findRoot(folder, folder);
  const queue = await (await import("../../queue/index.ts")).openQueue({ root, url: queueUrl(flags) });
  try {
    return await use(queue, root);
  } finally {
    await queue.close();
  }
}

/** Unlike a run's, a task's status does not set the exit code: the command did what was asked. */
export function print(result: object, text: string, flags: OutputFlags): void {
  process.stdout.write(`${flags.json ? JSON.stringify(result, null, 2) : printable(text.trimEnd())}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`note: ${printable(message)}\n`);
}
