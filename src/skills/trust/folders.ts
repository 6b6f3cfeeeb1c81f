import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isWithin, realPathIfPresent } from "../../run/workspace/paths.ts";
import { mainFileOf, readSkill } from "../parse.ts";

const maxDepth: number = 6;

/** The skills at or under a folder, each once. Links are followed only while they stay within `bounds`. */
export function skillFolders(
  start: string,
  bounds: string,
  seen: Set<string> = new Set(),
  depth: number = 0,
): string[] {
  const real = realPathIfPresent(start);
  if (!real || seen.has(real) || !isWithin(bounds, real) || !statSync(real).isDirectory()) return [];
  seen.add(real);
  if (mainFileOf(real)) return [start];
  if (depth === maxDepth) return [];
  return readdirSync(real)
    .filter((name) => name !== ".git" && name !== "node_modules")
    .sort()
    .flatMap((name) => skillFolders(join(start, name), bounds, seen, depth + 1));
}

/** One broken skill must not bar its neighbours. */
export function nameOf(folder: string): string {
  try {
    return readSkill(folder).name;
  } catch {
    return basename(folder);
  }
}
