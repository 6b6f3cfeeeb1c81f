import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { readIfPresent, realPath, sha256, writeAtomically } from "../../run/files.ts";
import { refuseNewer, versionIn } from "../../run/formats.ts";
import { settingsFolder } from "../../run/user-settings.ts";
import { isWithin } from "../../run/workspace/paths.ts";
import type { Scope } from "./scope.ts";

/** Stands in for the record where nobody is there to approve: it holds the lock file's hash. */
export const lockVariable: string = "XIYOU_SKILLS_LOCK_SHA256";

/** Whether this user approved these contents in this place. A repository can write a lock file, but not this record. */
export function isTrusted(scope: Scope, folder: string, hash: string): boolean {
  return !isInProject(scope) && readIfPresent(recordFile(folder)) === recordOf(folder, hash);
}

export async function trust(scope: Scope, folder: string, hash: string): Promise<void> {
  checkRecordPlace(scope);
  await writeAtomically(recordFile(folder), recordOf(folder, hash));
}

export async function distrust(folder: string): Promise<void> {
  await rm(recordFile(folder), { force: true });
}

export function checkRecordPlace(scope: Scope): void {
  if (isInProject(scope)) {
    throw new UsageError(`Approvals are kept in ${settingsFolder()}, inside the project. Set XDG_CONFIG_HOME outside.`);
  }
}

/** Refuses a record that a newer xiyou wrote, as every use of it does. */
export function checkRecord(folder: string): void {
  recordFile(folder);
}

function recordFile(folder: string): string {
  const file = join(settingsFolder(), "trusted-skills", sha256(folder));
  refuseNewer(`The approval ${file}`, versionIn(file, "version"));
  return file;
}

function recordOf(folder: string, hash: string): string {
  return `${JSON.stringify({ version: 1, folder, hash })}\n`;
}

function isInProject({ base, isUser }: Scope): boolean {
  return !isUser && isWithin(base, realPath(settingsFolder())) && !isWithin(base, realPath(homedir()));
}
