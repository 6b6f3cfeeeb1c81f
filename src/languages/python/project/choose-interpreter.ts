import { execFile } from "node:child_process";
import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import { UsageError } from "../../../run/errors.ts";
import { readIfPresent } from "../../../run/files.ts";
import { withoutKeys } from "../../../run/keys.ts";
import { isWithin, lineage, realPathIfPresent } from "../../../run/workspace/paths.ts";
import { remember } from "./remember.ts";

/** The executable to use, past any version manager's shim. */
export async function chooseInterpreter(root: string, named: string | undefined): Promise<string> {
  const path = named === undefined ? usualInterpreter(root) : namedInterpreter(named);
  return isShim(path) && !belongsToProject(root, path) ? await behindShim(path, root) : path;
}

function namedInterpreter(named: string): string {
  const places = [...(named.includes("/") ? [] : onPath(named)), resolve(named), resolve(named, "bin/python")];
  const found = places.find(isFile);
  if (found) return found;
  throw new UsageError(`--python ${named}: no interpreter is there. Example: --python .venv/bin/python`);
}

function usualInterpreter(root: string): string {
  const { UV_PROJECT_ENVIRONMENT, VIRTUAL_ENV, CONDA_PREFIX } = process.env;
  const environments = [UV_PROJECT_ENVIRONMENT, ".venv", "venv", VIRTUAL_ENV, CONDA_PREFIX];
  const inEnvironments = environments.flatMap((folder) => (folder ? resolve(root, folder, "bin/python") : []));
  const found = inEnvironments.find(isFile) ?? [...onPath("python3"), ...onPath("python")].find(isFile);
  if (found) return found;
  throw new UsageError("No Python was found. Install Python 3.9 or later, or name one with --python PATH.");
}

function onPath(name: string): string[] {
  return (process.env.PATH ?? "").split(delimiter).flatMap((folder) => (isAbsolute(folder) ? join(folder, name) : []));
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function isShim(path: string): boolean {
  if (dirname(path).endsWith("/shims") || (process.platform === "darwin" && path === "/usr/bin/python3")) return true;
  const start = Buffer.alloc(2);
  const file = openSync(path, "r");
  readSync(file, start);
  closeSync(file);
  return start.toString() === "#!";
}

/** When the root is the home folder or above it, the version managers there are the user's, not the project's. */
function belongsToProject(root: string, path: string): boolean {
  const isManager = isWithin(root, homedir()) && dirname(path).endsWith("/shims");
  return !isManager && [path, realPathIfPresent(path) ?? path].some((spelling) => isWithin(root, spelling));
}

/**
 * A shim needs its manager's files, so it runs outside the sandbox. It does so away from the project, whose
 * version files could name a program of their own, and without `site`, which would run .pth files.
 */
async function behindShim(shim: string, root: string): Promise<string> {
  const version = process.env.PYENV_VERSION ?? pinnedVersion(root);
  const ask = async (pinned: string | undefined): Promise<string> => {
    const options = { cwd: homedir(), env: { ...withoutKeys(), PYENV_VERSION: pinned }, timeout: 20_000 };
    const answer = await promisify(execFile)(shim, ["-I", "-S", "-c", "import sys; print(sys.executable)"], options);
    return answer.stdout.trim();
  };
  const askOrDefault = (): Promise<string> =>
    // uv writes .python-version too, and pyenv may not have that version.
    ask(version).catch(() =>
      ask(undefined).catch((error: Error) => {
        throw new UsageError(`${shim} does not start. Name another with --python PATH.\n${error.message.trim()}`);
      }),
    );
  const pyenv = dirname(dirname(shim));
  if (!existsSync(join(pyenv, "versions"))) return askOrDefault();
  const settings = [join(pyenv, "version"), join(pyenv, "versions"), join(homedir(), ".python-version")];
  return remember([shim, version, process.env.PATH], (found) => [found, ...settings], askOrDefault);
}

function pinnedVersion(root: string): string | undefined {
  const file = lineage(root)
    .map((folder) => join(folder, ".python-version"))
    .find(isFile);
  return file && /^\w[\w.-]*$/m.exec(readIfPresent(file))?.[0];
}
