import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isSourceFile } from "../../../languages/layout.ts";
import { mostSourceBytes, textWithinLimits } from "../../../languages/source-limits.ts";
import { UsageError } from "../../../run/errors.ts";
import { pathWithin, realPath } from "../../../run/files.ts";
import { findRoot } from "../../../run/workspace/index.ts";
import { notASource } from "../validate.ts";
import { folderChange } from "./folder-change.ts";
import { candidateText } from "./source-text.ts";
import type { Subject } from "./types.ts";

const example: string = "Example: xiyou verify src/utils.py utils_new.py";

/** What changed between two files or two folders. */
export async function findChange(before: string, after: string, cwd: string): Promise<Subject> {
  const [old, fresh] = [locate(before, cwd), locate(after, cwd)];
  if (old.isFolder !== fresh.isFolder) {
    throw new UsageError(`Give two files or two folders: only ${old.isFolder ? before : after} is a folder.`);
  }
  if (old.isFolder) return folderChange(old.path, fresh.path);

  const root = findRoot(old.path, cwd);
  const file = pathWithin(root, old.path) ?? "";
  if (!isSourceFile(file)) {
    throw new UsageError(`${before} ${notASource}\n${example}`);
  }
  textWithinLimits(file, readFileSync(old.path), before);
  const candidate = { [file]: candidateText(file, readFileSync(fresh.path), after) };
  return { root, files: [file], change: { candidate, addedData: {}, location: fresh.path, doubts: [], notes: [] } };
}

function locate(given: string, cwd: string): { path: string; isFolder: boolean } {
  const stats = given === "" ? undefined : statSync(resolve(cwd, given), { throwIfNoEntry: false });
  if (!stats) {
    throw new UsageError(`${given || '""'} does not exist. Check its spelling, and that it leads from ${cwd}.`);
  }
  if (!stats.isDirectory() && !stats.isFile()) throw new UsageError(`${given} is not a file or a folder.\n${example}`);
  if (stats.isFile() && stats.size > mostSourceBytes) throw new UsageError(`${given} is larger than 2 MB.`);
  return { path: realPath(resolve(cwd, given)), isFolder: stats.isDirectory() };
}
