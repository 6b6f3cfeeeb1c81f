import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { cp, lstat, readFile, readlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import type { Changes } from "../../goal/types.ts";
import { decodeSource } from "../../languages/source.ts";
import type { ProjectPath, Sources, Workspace } from "../../languages/types.ts";
import { UsageError } from "../../run/errors.ts";
import { filesUnder, sha256, writeAtomically } from "../../run/files.ts";
import { withoutKeys } from "../../run/keys.ts";
import { copyEntries } from "../../run/workspace/snapshot.ts";
import { envWithoutRepository } from "./agent-process.ts";
import { applyChanges } from "./goal/changes.ts";

/** Caches, and what agents keep of their own sessions. None of it is ever taken from the copy. */
const litter: RegExp =
  /^(\.git|node_modules|__pycache__|.*\.pyc|\.\w+_cache|\.cache|\.hypothesis|\.coverage|\.DS_Store|\.aider.*|\.(claude|codex|cursor|gemini|opencode|qwen))$/;

/** What an agent leaves by building the project or running its tests. Only new files count as such. */
const buildOutput: RegExp =
  /(^|\/)(target|build|dist|out|coverage|\.gradle|\.nyc_output|\.venv|[^/]+\.egg-info)\/|\.(class|o|tsbuildinfo)$|(^|\/)(Cargo\.lock|package-lock\.json)$/;

export function isLitterPath(file: ProjectPath): boolean {
  return file.split("/").some((name) => litter.test(name));
}

export function isBuildOutput(file: ProjectPath, before: Fingerprints): boolean {
  return !before.has(file) && buildOutput.test(file);
}

/** A repository of its own, whose first commit is the original. The changes are in its files, and a commit if `isKept`. */
export async function makeWorkingCopy(
  original: string,
  copy: string,
  changes: Changes,
  isKept?: boolean,
): Promise<void> {
  await copyVersion(original, copy, {});
  // The user's hooks, signing and filters have no business here.
  const env = { ...withoutKeys(envWithoutRepository()), GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]): Promise<unknown> => promisify(execFile)("git", args, { cwd: copy, env });
  await git("init", "--quiet").catch((error: Error) => {
    throw new UsageError(`--agent-command needs git, which did not run: ${error.message}`);
  });
  // aider edits .gitignore unless its files are ignored already.
  await writeAtomically(join(copy, ".git", "info", "exclude"), ".aider*\n.env\n__pycache__/\n");
  const commit = async (message: string): Promise<void> => {
    await git("add", "--all", "--force");
    await git("-c", "user.name=xiyou", "-c", "user.email=", "commit", "--quiet", "--allow-empty", "-m", message);
  };
  await commit("The original");
  applyChanges(copy, changes);
  if (isKept && Object.keys(changes).length > 0) await commit("The work so far");
}

export async function copyVersion(original: string, copy: string, changes: Changes): Promise<void> {
  await cp(original, copy, { recursive: true, verbatimSymlinks: true });
  applyChanges(copy, changes);
}

export type Fingerprints = Map<ProjectPath, string>;

export async function fingerprints(folder: string): Promise<Fingerprints> {
  const found: Fingerprints = new Map();
  for (const path of await filesUnder(folder, (name) => litter.test(name)))
    found.set(relative(folder, path), await fingerprint(path));
  return found;
}

/** What was added, changed or deleted. Told by content, since the agent controls the repository. */
export async function editedFiles(before: Fingerprints, folder: string): Promise<ProjectPath[]> {
  const now = await fingerprints(folder);
  return [...new Set([...before.keys(), ...now.keys()])].filter((file) => before.get(file) !== now.get(file));
}

/** The agent has the user's rights, so it can edit the snapshot that it is judged against. Undoes such edits. */
export async function restoreSnapshot({ root, original }: Workspace, before: Fingerprints): Promise<ProjectPath[]> {
  const edited = await editedFiles(before, original);
  const lost = edited.filter((file) => before.has(file));
  for (const file of lost) {
    if ((await fingerprint(join(root, file))) !== before.get(file))
      throw new UsageError(`The agent changed xiyou's copy of the original ${file}, which cannot be restored.`);
  }
  // With no await between, so that the roles which read the snapshot meanwhile miss no file.
  for (const file of edited) rmSync(join(original, file), { recursive: true, force: true });
  copyEntries(root, original, lost);
  return edited;
}

/** The new text of edited source files, with the line ends that they had. */
export async function readEdits(
  original: string,
  copy: string,
  files: ProjectPath[],
): Promise<{ candidate: Sources; fault?: string }> {
  const candidate: Sources = {};
  for (const file of files) {
    const stats = await lstat(join(copy, file)).catch(() => undefined);
    if (!stats?.isFile()) return { candidate, fault: `The agent deleted ${file}, or put something else in its place.` };
    try {
      const { text, isOriginal } = await readEdit(original, copy, file);
      if (!isOriginal) candidate[file] = text;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return { candidate, fault: `The agent left ${file} unreadable: ${error.message}` };
    }
  }
  return { candidate };
}

/** The text of a file in the copy, which may be a new one. */
export async function readEdit(
  original: string,
  copy: string,
  file: ProjectPath,
): Promise<{ text: string; isOriginal: boolean }> {
  const bytes = await readFile(join(original, file)).catch(() => undefined);
  const before = bytes && decodeSource(file, bytes);
  const text = withLineEndsOf(before ?? "", decodeSource(file, await readFile(join(copy, file))));
  return { text, isOriginal: text === before };
}

export function withLineEndsOf(old: string, text: string): string {
  const isAllCrlf = old.includes("\r\n") && !/(?<!\r)\n/.test(old);
  return isAllCrlf ? text.replace(/\r?\n/g, "\r\n") : text;
}

async function fingerprint(path: string): Promise<string> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats?.isSymbolicLink()) return `link to ${await readlink(path)}`;
  return stats?.isFile() ? sha256(await readFile(path)) : String(stats?.mode);
}
