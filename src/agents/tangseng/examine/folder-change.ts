import { readFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { isSecretFile } from "../../../../sandbox/index.ts";
import { isSourceFile } from "../../../languages/layout.ts";
import { UsageError } from "../../../run/errors.ts";
import { isPackage, isProject } from "../../../run/workspace/find-root.ts";
import { findRoot, hashFiles } from "../../../run/workspace/index.ts";
import { maxEntries, tooMany } from "../../../run/workspace/list-files.ts";
import { isWithin, lineage } from "../../../run/workspace/paths.ts";
import { childrenOf, walk } from "../../../run/workspace/walk.ts";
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
  if (![...old.hashes.keys()].some(isSourceFile)) {
    throw new UsageError(`${before} holds no source files.`);
  }
  return { root, ...sortChanges(old, fresh, after) };
}

/** A release that was unpacked inside some other project is a project of its own. */
function rootAround(folder: string): string {
  const top = lineage(folder).find((each) => !isPackage(each)) ?? dirname(folder);
  const nearest = lineage(top).find(isProject);
  return nearest && isWithin(findRoot(folder), nearest) ? nearest : top;
}

export function treeOf(folder: string, prefix: string): Tree {
  const listed = walk(folder, { under: ".", maxEntries })?.map(({ path }) => path);
  if (!listed) throw tooMany(folder);
  const withheld = withheldBeside(folder, new Set(listed));
  const hashes = Object.entries(hashFiles(folder, [...listed, ...withheld]));
  const pathOf = (file: string): string => join(folder, posix.relative(prefix, file));
  return {
    hashes: new Map(hashes.map(([path, hash]) => [posix.join(prefix, path), hash])),
    withheld: new Set(withheld.map((path) => posix.join(prefix, path))),
    prefix,
    isPackage: isPackage(folder),
    pathOf,
    read: (file) => readFileSync(pathOf(file)),
  };
}

/** Secret files and links that lead outside are never copied, but a change to one must not go unseen. */
function withheldBeside(folder: string, listed: Set<string>): string[] {
  return [...new Set([...listed].flatMap((path) => lineage(posix.dirname(path))))].flatMap((parent) =>
    childrenOf(join(folder, parent)).flatMap((child) => {
      const path = posix.join(parent, child.name);
      return !listed.has(path) && (child.isSymbolicLink() || isSecretFile(path)) ? path : [];
    }),
  );
}
