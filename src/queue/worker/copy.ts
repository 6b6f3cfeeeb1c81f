import { lstatSync, mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../run/errors.ts";
import { removeScratch } from "../../run/scratch.ts";
import { WorkFolder } from "../../run/work-folder.ts";
import { listFiles, snapshot } from "../../run/workspace/index.ts";
import { forgetPackageFolders, linkPackages } from "../../run/workspace/node-packages.ts";
import { origins } from "../../run/workspace/origin.ts";
import { isAllowed } from "../../run/workspace/walk.ts";
import { taskScratch } from "./folder.ts";
import { editsToApply, writeEdits } from "./patches.ts";
import type { Job } from "./types.ts";

/** Gives `body` a private copy of the project that holds all that the task depends on, and removes it afterwards. */
export async function withCopy<T>(
  job: Job,
  signal: AbortSignal | undefined,
  body: (copy: string) => Promise<T>,
): Promise<T> {
  const { root, claim } = job;
  const folder = taskScratch(root, claim.task.task_id);
  const lock = await lockWhenFree(folder, signal);
  const copy = join(folder, `copy-of-${basename(root)}`);
  try {
    await removeScratch(copy);
    await fill(copy, job);
    await writeEdits(copy, editsToApply(copy, job.deliveries));
    linkPackages(root, copy);
    origins.set(copy, root);
    return await body(copy);
  } finally {
    origins.delete(copy);
    forgetPackageFolders(copy);
    await removeScratch(folder).finally(() => lock.close());
  }
}

/** Removes the copy that a killed runner left, unless another has taken the task up. */
export async function removeAbandoned(root: string, id: string): Promise<boolean> {
  const folder = taskScratch(root, id);
  const lock = lockIfFree(folder);
  if (lock) await removeScratch(folder).finally(() => lock.close());
  return Boolean(lock);
}

async function fill(copy: string, { root, claim: { task }, deliveries }: Job): Promise<void> {
  if (task.repository) {
    const { checkOut } = await import("../../skills/trust/git.ts");
    const label = task.repository.replace(/(?<=:\/\/)[^/]*@/, "");
    await checkOut({ location: task.repository, label, isFolder: false }, task.commit ?? "HEAD", copy);
    return forgetPackageFolders(root);
  }
  const { paths, inputs, agreement } = task.options;
  const named = [task.files, paths, inputs, agreement, deliveries.map(({ file }) => file)].flat();
  const present = named.filter((path): path is string => typeof path === "string" && isAllowed(root, path));
  const files = present.map((path) => (statSync(join(root, path)).isDirectory() ? listFiles(root, path) : [path]));
  await snapshot(root, copy, (await Promise.all(files)).flat());
  // Marks the top, as the project's own repository does.
  mkdirSync(join(copy, ".git"));
}

/** The run of a worker that has just died may take a moment to stop. */
async function lockWhenFree(folder: string, signal?: AbortSignal): Promise<WorkFolder> {
  for (;;) {
    const lock = lockIfFree(folder);
    if (lock) return lock;
    await sleep(50, undefined, { signal });
  }
}

function lockIfFree(folder: string): WorkFolder | undefined {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (stats && (!stats.isDirectory() || stats.uid !== process.getuid?.()))
    throw new UsageError(`${folder} belongs to someone else. Set TMPDIR to a folder of your own.`);
  const lock = new WorkFolder(folder);
  try {
    lock.open();
    return lock;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
