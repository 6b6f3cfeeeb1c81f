import { readFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { UsageError } from "../../../run/errors.ts";
import { isPackage, isProject } from "../../../run/workspace/find-root.ts";
import { findRoot, hashFiles } from "../../../run/workspace/index.ts";
import { maxEntries, tooMany } from "../../../run/workspace/list-files.ts";
import { isWithin, lineage } from "../../../run/workspace/paths.ts";
import { walk } from "../../../run/workspace/walk.ts";
import { sortChanges, type Tree } from "./sort-changes.ts";
import type { Subject } from "./types.ts";

/** Each folder may be a project, a package, or a folder inside either. */
export function folderChange(before: string, after: string): Subject {
  if (before !== after && (isWithin(before, after) || isWithin(after, before))) {
    throw new UsageError("One of the folders lies inside the other. Give two separate folders.");
  }
  const root = rootAround(before);
  const prefix = relative(root, before);
  const [old, fresh] = [treeOf(before, prefix), treeOf(after, prefix)];
  if (![...old.hashes.keys()].some((file) => file.endsWith(".py"))) {
    throw new UsageError(`${before} holds no Python files.`);
  }
  return { root, ...sortChanges(old, fresh, after) };
}

/** A release that was unpacked inside some other project is a project of its own. */
function rootAround(folder: string): string {
  const top = lineage(folder).find((each) => !isPackage(each)) ?? dirname(folder);
  const nearest = lineage(top).find(isProject);
  return nearest && isWithin(findRoot(folder), nearest) ? nearest : top;
}

function treeOf(folder: string, prefix: string): Tree {
  const entries = walk(folder, { under: ".", maxEntries });
  if (!entries) throw tooMany(folder);
  const hashes = hashFiles(
    folder,
    entries.map(({ path }) => path),
  );
  const pathOf = (file: string): string => join(folder, posix.relative(prefix, file));
  return {
    hashes: new Map(Object.entries(hashes).map(([path, hash]) => [posix.join(prefix, path), hash])),
    prefix,
    pathOf,
    read: (file) => readFileSync(pathOf(file)),
  };
}
