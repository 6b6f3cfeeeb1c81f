import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "./errors.ts";
import { realPath } from "./files.ts";

/** Inside a work folder: what xiyou keeps for itself. */
export const stateFolder: string = ".xiyou-state";

/** From the work folder of a `verify`, which has no patch: the two versions that it compared. */
export const sidesFile: string = `${stateFolder}/notes/shaseng/sides.json`;

/** What the queue keeps of a task's work folder. */
export const storedFiles: string[] = ["changes.patch", "result.json", "xiyou-refactor-output.zip"];

export function runsFolder(root: string): string {
  return join(root, ".xiyou", "runs");
}

/** Starts the name of a task's work folder. Such a run had a copy for its project, so only the queue can resume or apply it. */
export const taskPrefix: string = "task-";

export function isTaskFolder(folder: string): boolean {
  return dirname(folder).endsWith("/.xiyou/runs") && basename(folder).startsWith(taskPrefix);
}

export function manifestPath(workDir: string): string {
  return join(workDir, stateFolder, "run.json");
}

export function ledgerPath(workDir: string): string {
  return join(workDir, stateFolder, "phases.json");
}

export function resultPath(workDir: string): string {
  return join(workDir, "result.json");
}

export function agreementPath(workDir: string): string {
  return join(workDir, "agreement.json");
}

/** The work folder of a run, named by its id or by the folder itself. */
export function namedRun(name: string, cwd: string, root: string): string {
  const folder = [resolve(cwd, name), join(runsFolder(root), name)].find(
    (path) => existsSync(manifestPath(path)) || existsSync(resultPath(path)),
  );
  if (!folder) throw new UsageError(`No run is called "${name}". Give its id from ${runsFolder(root)}, or its folder.`);
  return realPath(folder);
}

/** The project's runs, newest first. */
export function listRuns(root: string): string[] {
  const runs = runsFolder(root);
  const startedAt = (folder: string): number => statSync(manifestPath(folder)).mtimeMs;
  return (existsSync(runs) ? readdirSync(runs) : [])
    .map((id) => join(runs, id))
    .filter((folder) => existsSync(manifestPath(folder)))
    .sort((a, b) => startedAt(b) - startedAt(a));
}
