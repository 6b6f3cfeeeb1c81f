import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { realPath } from "../../run/files.ts";
import { isWithin } from "../../run/workspace/paths.ts";
import { hashAt } from "./contents.ts";
import { readLock, updateLock } from "./lock.ts";
import { locate } from "./scope.ts";
import { folderLabel } from "./source.ts";
import { distrust } from "./user-record.ts";
import type { Outcome } from "./vet.ts";

/** Unpins a skill. Its folder goes too, unless it holds work that exists nowhere else. */
export async function removeSkill(
  root: string,
  name: string,
  options: { user?: boolean; force?: boolean } = {},
): Promise<Outcome> {
  const { scope, places } = locate(root, [name], options.user ?? false);
  const [place = ""] = places;
  const entry = readLock(scope.lockFile).skills[place];
  const folder = join(scope.base, place);
  const real = realPath(folder);
  const isCopy = entry && entry.source !== folderLabel(real, scope) && entry.hash === hashAt(folder);
  const deletes = isCopy || options.force || !existsSync(folder);
  if (deletes && !scope.isUser && !isWithin(scope.base, realPath(dirname(folder)))) {
    throw new UsageError(`${dirname(folder)} is a link that leaves the project, so nothing in it is deleted.`);
  }
  await distrust(real);
  if (entry) await updateLock(scope.lockFile, { [place]: undefined });
  if (deletes) await rm(folder, { recursive: true, force: true });
  const summary = deletes
    ? `Removed ${name}.`
    : `${name} no longer loads. It was written or edited here, so ${folder} is kept; --force deletes it.`;
  return {
    status: "passed",
    summary,
    lockFile: scope.lockFile,
    skills: entry ? [{ ...entry, folder }] : [],
    findings: [],
  };
}
