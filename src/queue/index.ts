import { accessSync, appendFileSync, constants, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../run/errors.ts";
import { TransitionLog } from "./log.ts";
import { StoredQueue } from "./rules/queue.ts";
import { migrate } from "./rules/schema.ts";
import type { Store } from "./store.ts";
import type { Queue } from "./types.ts";

export interface QueuePlace {
  root: string;
  /** Of a PostgreSQL database. By default XIYOU_QUEUE_URL, and without either the queue is a file in the project. */
  url?: string;
}

/** The caller closes it. */
export async function openQueue({ root, url = process.env.XIYOU_QUEUE_URL }: QueuePlace): Promise<Queue> {
  if (url && !/^postgres(ql)?:\/\//.test(url))
    throw new UsageError("The queue's URL must start with postgres://. Leave it out to keep the queue in the project.");
  const folder = join(root, ".xiyou");
  mkdirSync(folder, { recursive: true });
  // SQLite would only say that it cannot open the file.
  accessSync(folder, constants.W_OK);
  hideFromGit(folder);
  const store = await openStore(folder, url);
  try {
    const log = new TransitionLog(join(folder, "tasks.jsonl"), store, await migrate(store));
    await log.catchUp();
    return new StoredQueue(store, log);
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function openStore(folder: string, url: string | undefined): Promise<Store> {
  if (url) return (await import("./postgres/index.ts")).openPostgresStore(url);
  return (await import("./sqlite.ts")).openSqliteStore(join(folder, "queue.sqlite"));
}

/** By name, since the project's skills are in the same folder. */
function hideFromGit(folder: string): void {
  const path = join(folder, ".gitignore");
  const listed = readFileSync(path, { encoding: "utf8", flag: "a+" }).split(/\r?\n/);
  const missing = ["/.gitignore", "/queue.sqlite*", "/tasks.jsonl"].filter((line) => !listed.includes(line));
  if (missing.length > 0) appendFileSync(path, `${listed.at(-1) ? "\n" : ""}${missing.join("\n")}\n`);
}
