import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Changes } from "../../../goal/types.ts";
import { encodeSource } from "../../../languages/source.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { pathWithin, realPath, sha256 } from "../../../run/files.ts";

/** Turns a copy of the original into that version. A file keeps its mode and its BOM, and no link is written through. */
export function applyChanges(folder: string, changes: Changes): void {
  const top = realPath(folder);
  const entries = Object.entries(changes);
  // Removals first: a module may give way to a folder of its name.
  for (const [file, text] of entries) if (text === null) remove(top, placeOf(top, file));
  for (const [file, text] of entries) {
    if (text === null) continue;
    const path = placeOf(top, file);
    const old = statSync(path, { throwIfNoEntry: false });
    const bytes = encodeSource(file, text, old ? readFileSync(path) : new Uint8Array());
    rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes, { mode: old ? old.mode & 0o777 : text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** A short name for a version, whatever the order of its files. */
export function versionOf(changes: Changes): string {
  return sha256(JSON.stringify(Object.entries(changes).sort(([a], [b]) => (a < b ? -1 : 1)))).slice(0, 12);
}

/** The files in which two versions differ. */
export function filesBetween(one: Changes, other: Changes): ProjectPath[] {
  return Object.keys({ ...one, ...other }).filter((file) => one[file] !== other[file]);
}

function placeOf(top: string, file: ProjectPath): string {
  const path = join(top, file);
  if (pathWithin(top, realPath(dirname(path))) === undefined) throw new UsageError(`${file} lies outside the project.`);
  return path;
}

/** With the folders that it leaves empty, which Python would still import. */
function remove(top: string, path: string): void {
  rmSync(path, { force: true });
  for (let at = dirname(path); at !== top && existsSync(at) && readdirSync(at).length === 0; at = dirname(at))
    rmdirSync(at);
}

/** Without the files that are removed. */
export function textsOf(changes: Changes): Sources {
  return Object.fromEntries(Object.entries(changes).flatMap(([file, text]) => (text === null ? [] : [[file, text]])));
}
