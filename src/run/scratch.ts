import { existsSync, mkdirSync } from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { UsageError } from "./errors.ts";
import { pathWithin, realPath } from "./files.ts";

/** Where a run keeps its copies. It follows from the id, so that a resumed run finds what a killed one left. */
export function scratchPath(id: string, root: string): string {
  // Inside the project, a copy would be found by the project's own tools, and hidden from the sandbox.
  const base = [tmpdir(), "/tmp", "/var/tmp"]
    .map(realPath)
    .find((path) => existsSync(path) && pathWithin(root, path) === undefined);
  if (!base)
    throw new UsageError(`No temporary folder lies outside ${root}. Set TMPDIR to one, or run in a subfolder.`);
  return join(base, `xiyou-${basename(id)}`);
}

export function makeScratch(path: string): void {
  mkdirSync(path, { mode: 0o700 });
}

export async function removeScratch(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  // Code under test may leave folders that it made read-only.
  await remove().catch(() => unlock(path).then(remove));
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}
