import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative } from "node:path";

/** Whether `path` is `folder` or lies under it, by spelling alone. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

/** A folder and then each of its parents, up to "/" or ".". */
export function lineage(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...lineage(dirname(folder))];
}

/** Where a path leads, past every link; undefined if nothing is there. */
export function realPathIfPresent(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
