import { createHash, randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { DamagedFile } from "./errors.ts";
import { isWithin } from "./workspace/paths.ts";

/** A reader sees the old file or the new one, never half of either. A run writes many small files, and waiting for each call would cost more than making it. */
export async function writeAtomically(path: string, data: string | Uint8Array, mode?: number): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const partial = join(dirname(path), `.${randomUUID()}${partialSuffix}`);
  try {
    writeFileSync(partial, data);
    if (mode !== undefined) chmodSync(partial, mode);
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

/** Marks what a write that was killed leaves behind. */
export const partialSuffix: string = ".xiyou-partial";

/** Reads a file that a run saved. */
export async function readJson<T>(path: string): Promise<T> {
  try {
    return JSON.parse(await readFile(path, "utf8")) as T;
  } catch (error) {
    throw asDamage(path, error);
  }
}

export function readJsonSync<T>(path: string): T {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch (error) {
    throw asDamage(path, error);
  }
}

function asDamage(path: string, error: unknown): unknown {
  const isLost = error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === "ENOENT";
  return isLost ? new DamagedFile(path) : error;
}

/** The text of a file, near enough to scan whatever its encoding; empty if it cannot be read. */
export function readIfPresent(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Resolves links as far as the path exists, so that a file can be judged before it is written. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync(absolute) : join(realPath(dirname(absolute)), basename(absolute));
}

/** The way from a folder down to a path. Undefined when the path lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  return isWithin(folder, path) ? relative(folder, path) : undefined;
}

/** Every file and link at or under a path. Links are not followed. */
export async function filesUnder(path: string, skip: (name: string) => boolean = () => false): Promise<string[]> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => !skip(name)).sort();
  return (await Promise.all(names.map((name) => filesUnder(join(path, name), skip)))).flat();
}
