import { existsSync } from "node:fs";
import { readFile, rm, stat } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { GoalRecord } from "../goal/types.ts";
import { UsageError } from "./errors.ts";
import { pathWithin, readJson, realPath, sha256, writeAtomically } from "./files.ts";
import { refuseNewerRun } from "./formats.ts";
import type { RunRecord } from "./record.ts";
import { resultPath } from "./runs.ts";
import { count, someOf } from "./words.ts";

export interface Applied {
  status: "delivered" | "unchanged";
  summary: string;
  id: string;
  files: string[];
}

interface Change {
  file: string;
  path: string;
  /** Undefined for a file that is removed. */
  bytes?: Buffer;
  mode?: number;
}

type Delivery = RunRecord | GoalRecord;

/** Writes a run's verified code over the sources. Every file is checked before the first is written. */
export async function applyRun(workDir: string): Promise<Applied> {
  const record = await readRecord(workDir);
  const { id } = record;
  const all: GoalRecord["files"] = record.files;
  const changed = all.filter((file) => file.resultHash !== file.originalHash);
  if (changed.length === 0) {
    if (record.status === "unchanged")
      return { status: "unchanged", summary: `Run ${id} changed nothing.`, id, files: [] };
    throw new UsageError(`Run ${id} ended ${record.status}, with no verified change to apply.`);
  }

  if (record.workflow === "develop" && record.status !== "delivered") {
    const patch = join(workDir, "changes.patch");
    throw new UsageError(
      `Run ${id} ended ${record.status}, with tests that fail. To take its work anyway, use git apply on ${patch}`,
    );
  }
  const root = rootOf(record, workDir);
  const changes: Change[] = [];
  for (const file of changed) {
    const change = await checkedChange(file, root, workDir);
    if (change) changes.push(change);
  }
  if (changes.length === 0) return { status: "unchanged", summary: `Run ${id} is already applied.`, id, files: [] };

  for (const { path, bytes, mode } of changes) await (bytes ? writeAtomically(path, bytes, mode) : rm(path));
  const files = changes.map((change) => change.file);
  return {
    status: "delivered",
    summary: `Applied run ${id} to ${count(files.length, "file")}: ${someOf(files)}.`,
    id,
    files,
  };
}

async function readRecord(workDir: string): Promise<Delivery> {
  refuseNewerRun(workDir);
  const path = resultPath(workDir);
  if (!existsSync(path)) throw new UsageError(`The run in ${workDir} has not finished. Finish it with: xiyou resume`);
  const record = await readJson<Delivery>(path).catch(() => undefined);
  if (record?.formatVersion !== 1) throw new UsageError(`${path} is not a result that this xiyou can read.`);
  if (!["refactor", "develop", "optimize"].includes(record.workflow))
    throw new UsageError(`Run ${record.id} is a ${record.workflow}: it has no patch.`);
  return record;
}

/** A work folder inside the project moves with it: a copy of the project must not patch the one it came from. */
function rootOf(record: Delivery, workDir: string): string {
  const way = pathWithin(record.root, record.workDir);
  const carried = way !== undefined && workDir.endsWith(`/${way}`);
  return carried ? resolve(workDir, relative(record.workDir, record.root)) : record.root;
}

async function checkedChange(
  file: GoalRecord["files"][number],
  root: string,
  workDir: string,
): Promise<Change | undefined> {
  const refuse = (reason: string): never => {
    throw new UsageError(`${reason}, so nothing was applied. Start a new run.`);
  };
  const path = realPath(join(root, file.path));
  if (pathWithin(root, path) === undefined) refuse(`${file.path} leads outside the project`);
  const current = await readFile(path).then(sha256, () => null);
  if (current === file.resultHash) return undefined;
  if (current !== file.originalHash) refuse(`${file.path} has changed since the run`);
  if (file.resultHash === null) return { file: file.path, path };
  const bytes = await readFile(join(workDir, "code", file.path)).catch(() => undefined);
  if (!bytes || sha256(bytes) !== file.resultHash) return refuse(`code/${file.path} is not what the run verified`);
  return { file: file.path, path, bytes, mode: current === null ? undefined : (await stat(path)).mode };
}
