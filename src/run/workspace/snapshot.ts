import { execFile } from "node:child_process";
import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import type { ProjectPath } from "../../languages/types.ts";
import { sum } from "../collections.ts";
import { UsageError } from "../errors.ts";
import { withoutKeys } from "../keys.ts";
import { isGitTop, isProject } from "./find-root.ts";
import { maxEntries, tooMany } from "./list-files.ts";
import { neighbours } from "./neighbours.ts";
import { builtFolders, forgetPackageFolders } from "./node-packages.ts";
import { originOf } from "./origin.ts";
import { isWithin, lineage, realPathIfPresent } from "./paths.ts";
import { isAllowed, walk } from "./walk.ts";

const megabyte: number = 1024 * 1024;
const limits = { looseEntries: 1_000, looseBytes: 20 * megabyte, dataFile: 20 * megabyte, total: 1024 * megabyte };

/**
 * Copies the project to `into`, and returns what it copied. `alsoInclude` names the files that the run is about:
 * they are copied even if ignored, and in a folder that is no project they decide what else is needed.
 */
export async function snapshot(root: string, into: string, alsoInclude: ProjectPath[]): Promise<ProjectPath[]> {
  forgetPackageFolders(root);
  const asked = new Set(alsoInclude);
  const others = (await filesAround(root, alsoInclude)).filter(
    (file) => !asked.has(file) && !isWithin(into, join(root, file)),
  );
  const wanted = others.filter((file) => /\.(so|pyd|dylib)\b/.test(file) || sizeOf(root, [file]) <= limits.dataFile);
  if (sizeOf(root, wanted) > limits.total) {
    throw new UsageError(`${root} holds more than 1 GB. List the folders that are not code in .gitignore.`);
  }

  makeFolders(into, [...asked, ...wanted]);
  for (const file of asked) copyFile(join(root, file), join(into, file));
  const folders = new Set(alsoInclude.flatMap(lineage));
  const copied = wanted.filter((file) => !folders.has(file) && copyIfReadable(root, into, file));
  return [...asked, ...copied].sort();
}

export function copyEntries(from: string, to: string, files: ProjectPath[]): void {
  makeFolders(to, files);
  for (const file of files) copyEntry(from, to, file);
}

function makeFolders(root: string, files: ProjectPath[]): void {
  for (const folder of new Set([".", ...files.map(dirname)])) mkdirSync(join(root, folder), { recursive: true });
}

/** Copies a file, or makes the same link again so that it stays inside the copy. */
function copyEntry(from: string, to: string, file: ProjectPath): void {
  const [source, target] = [join(from, file), join(to, file)];
  if (!lstatSync(source).isSymbolicLink()) {
    copyFile(source, target);
    return;
  }
  const destination = realPathIfPresent(source);
  if (destination) symlinkSync(relative(realPathIfPresent(dirname(source)) ?? from, destination) || ".", target);
}

/** On Linux, what `copyFileSync` wrote took over ten times as long to remove again. */
function copyFile(source: string, target: string): void {
  writeFileSync(target, readFileSync(source), { mode: statSync(source).mode & 0o777 });
}

function copyIfReadable(root: string, into: string, file: ProjectPath): boolean {
  try {
    copyEntry(root, into, file);
    return true;
  } catch (error) {
    if (["EACCES", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

async function filesAround(root: string, asked: ProjectPath[]): Promise<ProjectPath[]> {
  const isShared = [homedir(), tmpdir(), "/tmp"].some((folder) => isWithin(root, realPathIfPresent(folder) ?? folder));
  if (isShared) return neighbours(root, asked);
  const project = isProject(root);
  const tracked = trackedButIgnored(root);
  const files = walk(root, { under: ".", maxEntries: project ? maxEntries : limits.looseEntries })?.map(
    ({ path }) => path,
  );
  if (!project) return files && sizeOf(root, files) <= limits.looseBytes ? files : neighbours(root, asked);
  if (!files) throw tooMany(root);
  const present = new Set([...files, ...asked]);
  const listed = new Set(files);
  const ignoredAndAsked = asked.filter((file) => !listed.has(file));
  const built = builtFolders(root).flatMap((under) => walk(root, { under, maxEntries })?.map(({ path }) => path) ?? []);
  return [...new Set([...present, ...built, ...(await tracked), ...neighbours(root, ignoredAndAsked)])];
}

/** Fixtures are often committed in spite of a pattern such as `*.log`. */
async function trackedButIgnored(root: string): Promise<ProjectPath[]> {
  if (!isGitTop(root)) return [];
  // A repository's own configuration can name a program as its file monitor.
  const args = ["-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  const options = { cwd: originOf(root), env: withoutKeys(), timeout: 10_000 };
  const { stdout } = await promisify(execFile)("git", args, options).catch(() => ({ stdout: "" }));
  return stdout.split("\0").filter((file) => file && isAllowed(root, file) && statSync(join(root, file)).isFile());
}

function sizeOf(root: string, files: ProjectPath[]): number {
  return sum(files, (file) => lstatSync(join(root, file), { throwIfNoEntry: false })?.size ?? 0);
}
