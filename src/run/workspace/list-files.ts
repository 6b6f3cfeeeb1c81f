import { statSync } from "node:fs";
import { join } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { UsageError } from "../errors.ts";
import { walk } from "./walk.ts";

export const maxEntries: number = 100_000;

/** The project's own files, sorted. Give `under` to look in one folder only, still by the root's ignore rules. */
export async function listFiles(root: string, under: ProjectPath = "."): Promise<ProjectPath[]> {
  const entries = walk(root, { under, maxEntries });
  if (!entries) throw tooMany(join(root, under));
  return entries
    .filter(({ path, ignored, link }) => !ignored && (!link || statSync(join(root, path)).isFile()))
    .map(({ path }) => path)
    .sort();
}

export function tooMany(folder: string): UsageError {
  return new UsageError(
    `${folder} holds more than ${maxEntries.toLocaleString("en")} files. List the folders that are not code in .gitignore.`,
  );
}
