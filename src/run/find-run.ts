import { existsSync } from "node:fs";
import { UsageError } from "./errors.ts";
import { readJson } from "./files.ts";
import { resumable } from "./manifest.ts";
import type { RunRecord } from "./record.ts";
import { isTaskFolder, listRuns, manifestPath, namedRun, resultPath, runsFolder } from "./runs.ts";
import { findRoot } from "./workspace/index.ts";

export interface RunChoice {
  /** An id or a work folder. */
  run?: string;
  cwd: string;
  /** A work folder that the caller has found itself, as a worker does a task's. */
  folder?: string;
}

/** The work folder that the user named, else that of the newest run which the command can take. */
export async function findRun({ run, cwd }: RunChoice, command: "apply" | "resume"): Promise<string> {
  const root = findRoot(cwd, cwd);
  if (run !== undefined) {
    const folder = namedRun(run, cwd, root);
    if (!isTaskFolder(folder)) return folder;
    const way = command === "apply" ? "xiyou apply TASK_ID" : "xiyou tasks run TASK_ID";
    throw new UsageError(`${run} is the run of a task. Use: ${way}`);
  }
  for (const folder of listRuns(root).filter((each) => !isTaskFolder(each))) {
    const { workflow } = await readJson<{ workflow: string }>(manifestPath(folder));
    if (!resumable.includes(workflow)) continue;
    if (command === "apply" ? workflow !== "skill" : !(await finalRecord(folder))) return folder;
  }
  throw new UsageError(
    `${runsFolder(root)} holds no run to ${command}. If it had a --work-dir, name that: xiyou ${command} DIR`,
  );
}

/** Undefined for a run that can be resumed. One that a model stopped has a record too, of its work so far. */
export async function finalRecord(folder: string): Promise<RunRecord | undefined> {
  const record = existsSync(resultPath(folder)) ? await readJson<RunRecord>(resultPath(folder)) : undefined;
  return record?.status === "error" ? undefined : record;
}
