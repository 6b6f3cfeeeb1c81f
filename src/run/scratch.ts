import { randomUUID } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { UsageError } from "./errors.ts";
import { pathWithin, realPath } from "./files.ts";

/** Ends the name of a link beside each scratch folder, whose text says which process owns it. */
const ownerSuffix: string = ".xiyou-owner";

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
  own(path);
  mkdirSync(path, { mode: 0o700 });
}

/** A scratch folder that belongs to no run. */
export function makeTemporary(purpose: string): string {
  const path = join(realPath(tmpdir()), `xiyou-${purpose}-${randomUUID().slice(0, 8)}`);
  makeScratch(path);
  return path;
}

export async function removeScratch(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  // Code under test may leave folders that it made read-only.
  await remove().catch(() => unlock(path).then(remove));
  await rm(path + ownerSuffix, { force: true });
}

/** A folder of its own for a test runner, by its real path, which is how the runner will report its files. */
export function runnerFolder(scratch: string): string {
  mkdirSync(scratch, { recursive: true });
  return realpathSync(mkdtempSync(join(scratch, "judge-")));
}

export function removeScratchSync(path: string): void {
  for (const each of [path, path + ownerSuffix]) rmSync(each, { recursive: true, force: true });
}

/** Removes what this user's killed processes left in a temporary folder. It never fails: a later run tries again. */
export async function sweepScratch(base: string): Promise<void> {
  const names = await readdir(base).catch(() => []);
  const links = names.filter((name) => name.startsWith("xiyou-") && name.endsWith(ownerSuffix));
  await Promise.allSettled(links.map((name) => removeIfOrphaned(join(base, name))));
}

async function removeIfOrphaned(link: string): Promise<void> {
  const [pid, place] = readlinkSync(link).split("@");
  if (lstatSync(link).uid !== process.getuid?.() || place !== thisPlace() || isAlive(Number(pid))) return;
  // It moves aside at once, since a resumed run may want its name again.
  const [path, aside] = [link.slice(0, -ownerSuffix.length), join(link, "..", `xiyou-swept-${randomUUID()}`)];
  own(aside);
  try {
    if (existsSync(path)) renameSync(path, aside);
    rmSync(link);
  } finally {
    await removeScratch(aside);
  }
}

/** A link is made whole or not at all, and comes before its folder. */
function own(path: string): void {
  symlinkSync(`${process.pid}@${thisPlace()}`, path + ownerSuffix);
}

/** Containers may share a temporary folder, and cannot see each other's processes. */
function thisPlace(): string {
  return hostname() + (process.platform === "linux" ? readlinkSync("/proc/self/ns/pid") : "");
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}
