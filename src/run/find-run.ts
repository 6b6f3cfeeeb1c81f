import { existsSync } from "node:fs";
import { UsageError } from "./errors.ts";
import { readJson } from "./files.ts";
import { listRuns, manifestPath, namedRun, resultPath, runsFolder } from "./runs.ts";
import { findRoot } from "./workspace/index.ts";

export interface RunChoice {
  /** An id or a work folder. */
  run?: string;
  cwd: string;
}

/** The work folder that the user named, else that of the newest refactor which the command can take. */
export async function findRun({ run, cwd }: RunChoice, command: "apply" | "resume"): Promise<string> {
  const root = findRoot(cwd, cwd);
  if (run !== undefined) return namedRun(run, cwd, root);
  const refactors: string[] = [];
  for (const folder of listRuns(root)) {
    const { workflow } = await readJson<{ workflow: string }>(manifestPath(folder));
    if (workflow === "refactor") refactors.push(folder);
  }
  const found = refactors.find((folder) => command === "apply" || !existsSync(resultPath(folder)));
  if (found) return found;
  throw new UsageError(
    `${runsFolder(root)} holds no run to ${command}. If it had a --work-dir, name that: xiyou ${command} DIR`,
  );
}
