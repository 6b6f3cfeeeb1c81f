import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { UsageError } from "../../run/errors.ts";
import { maxEntries, tooMany } from "../../run/workspace/list-files.ts";
import { git, type Repository } from "./repository.ts";

export interface Entry {
  kind: "file" | "executable" | "link" | "submodule";
  /** The id that git has, or would have, for its content. */
  id: string;
}

/** The files of a commit, of the index or of the working tree. */
export type Version = Map<ProjectPath, Entry>;

const neverAChange: string[] = [".xiyou/", "node_modules", "__pycache__/", ".pytest_cache/"];
const kinds: Record<string, Entry["kind"]> = { 100755: "executable", 120000: "link", 160000: "submodule" };

export async function versionAt(repository: Repository, commit: string): Promise<Version> {
  const lines = commit ? await listed(repository, ["ls-tree", "-r", "-z", "--full-tree", commit]) : [];
  return new Map(
    lines.map(columns).map(([[mode = "", , id = ""], path]) => [path, { kind: kinds[mode] ?? "file", id }]),
  );
}

/** The index, and the working tree with its untracked files. Only files that may have changed are read. */
export async function uncommitted(
  repository: Repository,
): Promise<{ index: Version; disk: Version; conflicts: ProjectPath[] }> {
  const [staged, touched, others] = await Promise.all([
    listed(repository, ["ls-files", "-z", "--stage", "-v"]),
    listed(repository, ["diff-files", "-z", "--name-only", "--ignore-submodules=dirty"]),
    listed(repository, [
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
      ...neverAChange.map((name) => `--exclude=${name}`),
    ]),
  ]);
  // Before Python 3.13, a virtual environment did not hide itself from git.
  const environments = others.flatMap((path) => /^(.+\/)pyvenv\.cfg$/.exec(path)?.[1] ?? []);
  const untracked = others.filter((path) => !environments.some((folder) => path.startsWith(folder)));
  if (staged.length + untracked.length > maxEntries) throw tooMany(repository.root);
  const index: Version = new Map();
  const conflicts: ProjectPath[] = [];
  const suspects = new Set([...touched, ...untracked]);
  for (const [[flag, mode = "", id = "", stage], path] of staged.map(columns)) {
    index.set(path, { kind: kinds[mode] ?? "file", id });
    if (stage !== "0") conflicts.push(path);
    // Git was told not to look at these. A sparse checkout leaves its own out, and they are not deleted.
    const isSparse = flag?.toUpperCase() === "S" && !statOf(repository, path);
    if (flag !== "H" && !isSparse) suspects.add(path);
  }
  return { index, conflicts, disk: await asOnDisk(repository, index, suspects) };
}

/** The paths whose content differs, sorted. */
export function changedPaths(before: Version, after: Version): ProjectPath[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !isSameEntry(before.get(path), after.get(path)))
    .sort();
}

export function isSameEntry(one: Entry | undefined, other: Entry | undefined): boolean {
  return one?.id === other?.id && isRegular(one) === isRegular(other);
}

export function isRegular(entry: Entry | undefined): boolean {
  return entry?.kind === "file" || entry?.kind === "executable";
}

/** With the hash function that made the id `like`. */
export function blobId(bytes: Uint8Array, like: string): string {
  const hash = createHash(like.length === 64 ? "sha256" : "sha1");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

async function asOnDisk(repository: Repository, index: Version, suspects: Set<ProjectPath>): Promise<Version> {
  const disk = new Map(index);
  const like = index.values().next().value?.id ?? "";
  const edited: [ProjectPath, Entry][] = [];
  for (const path of suspects) {
    const [stats, known, full] = [statOf(repository, path), index.get(path), join(repository.root, path)];
    if (!stats && path.includes("\ufffd")) throw new UsageError(`Rename ${path}: its name is not valid UTF-8.`);
    if (stats?.isSymbolicLink()) disk.set(path, { kind: "link", id: blobId(readlinkSync(full, "buffer"), like) });
    else if (stats?.isDirectory() && known?.kind === "submodule") disk.set(path, { ...known, id: "moved" });
    else if (!stats?.isFile()) disk.delete(path);
    else {
      const id = stats.size > 2 ** 26 ? `${stats.size} bytes at ${stats.mtimeMs}` : blobId(readFileSync(full), like);
      const entry: Entry = { kind: stats.mode & 0o100 ? "executable" : "file", id };
      disk.set(path, entry);
      if (known && known.id !== id) edited.push([path, entry]);
    }
  }
  if (edited.length === 0) return disk;
  // Only git knows what its line-end rules and filters make of a file.
  const quoted = edited.map(([path]) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  const ids = (await git(repository, ["hash-object", "--stdin-paths"], quoted.join(""))).split("\n");
  for (const [at, [, entry]] of edited.entries()) entry.id = ids[at] ?? entry.id;
  return disk;
}

function statOf({ root }: Repository, path: ProjectPath): Stats | undefined {
  try {
    return lstatSync(join(root, path));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

async function listed(repository: Repository, args: string[]): Promise<string[]> {
  return (await git(repository, args)).split("\0").filter(Boolean);
}

function columns(line: string): [string[], ProjectPath] {
  const tab = line.indexOf("\t");
  return [line.slice(0, tab).split(" "), line.slice(tab + 1)];
}
