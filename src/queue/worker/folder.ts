import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { readIfPresent, sha256 } from "../../run/files.ts";
import { isTaskFolder, listRuns, manifestPath, resultPath, runsFolder, taskPrefix } from "../../run/runs.ts";
import { scratchPath } from "../../run/scratch.ts";
import { findRoot } from "../../run/workspace/find-root.ts";

/** A task's work folder, among the project's runs on the machine that ran it. */
export function taskFolder(root: string, id: string): string {
  return join(runsFolder(root), taskPrefix + id.replace(/[^\p{L}\p{N}_.-]/gu, encodeURIComponent));
}

/** The task that a name means: by its id, its work folder or the id of its run. Undefined if it can only mean a plain run. */
export function taskNamed(name: string, cwd: string, hasUrl: boolean): string | undefined {
  const root = findRoot(cwd, cwd);
  const isRun = (path: string): boolean => existsSync(manifestPath(path)) || existsSync(resultPath(path));
  if (isRun(taskFolder(root, name))) return name;
  const folder =
    [resolve(cwd, name), join(runsFolder(root), name)].find(isRun) ??
    listRuns(root).find((each) => readIfPresent(manifestPath(each)).includes(`"id":${JSON.stringify(name)}`));
  if (!folder) return hasUrl || existsSync(join(root, ".xiyou", "queue.sqlite")) ? name : undefined;
  return isTaskFolder(folder) ? decodeURIComponent(basename(folder).slice(taskPrefix.length)) : undefined;
}

/** Holds a task's copy of the project. It is the same for each claim, so that a checkpoint's paths stay true. */
export function taskScratch(root: string, id: string): string {
  return scratchPath(taskPrefix + sha256(taskFolder(root, id)).slice(0, 16), root);
}
