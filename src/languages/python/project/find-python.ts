import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { Sandbox } from "../../../../sandbox/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { originOf } from "../../../run/workspace/origin.ts";
import { isWithin, realPathIfPresent } from "../../../run/workspace/paths.ts";
import type { ProjectPath, PythonToolchain } from "../../types.ts";
import { chooseInterpreter } from "./choose-interpreter.ts";
import { editableFolders, installationPaths, isSafeToRead } from "./installation.ts";
import { remember } from "./remember.ts";
import { runScript } from "./run-script.ts";

interface PythonRequest {
  root: string;
  /** `--python`: an executable, a name on PATH, or an environment's folder. */
  python?: string;
  sandbox: Sandbox;
}

interface Facts extends Pick<PythonToolchain, "version" | "hasPytest" | "hasBlack"> {
  sites: string[];
}

/** The project's interpreter and what it needs in the sandbox. Nothing that the project controls runs outside it. */
export async function findPython({ root, python, sandbox }: PythonRequest): Promise<PythonToolchain> {
  const origin = originOf(root);
  const executable = await chooseInterpreter(origin, python);
  const installation = installationPaths(executable, origin);
  // The sandbox has a HOME of its own, which would hide what `pip install --user` installed.
  const userBase = process.env.PYTHONUSERBASE || join(homedir(), ".local");
  const env = { PYTHONUSERBASE: userBase };
  const { sites, ...facts } = await remember<Facts>(
    ["facts", executable, installation, userBase],
    (known) => [executable, join(dirname(executable), "../pyvenv.cfg"), ...known.sites],
    () => askInterpreter(sandbox, executable, [...installation, join(userBase, "lib")].filter(existsSync), env),
  );
  if (facts.version[0] === 3 && facts.version[1] < 9) throw tooOld(executable, facts.version.join("."));

  const readable = sites.filter((site) =>
    [...installation, join(userBase, "lib"), "/usr"].some((folder) => isWithin(folder, realPathIfPresent(site) ?? "/")),
  );
  const linked = [...readable.flatMap(editableFolders), ...(process.env.PYTHONPATH?.split(":") ?? [])]
    .flatMap((folder) => (folder && realPathIfPresent(folder)) || [])
    .filter((folder) => !installation.some((part) => isWithin(part, folder)));
  const realRoot = realPathIfPresent(origin) ?? origin;
  const inside = linked.filter((folder) => isWithin(realRoot, folder));
  const outside = linked.filter((folder) => !inside.includes(folder) && isSafeToRead(folder, realRoot));
  const userSites = readable.filter((site) => isWithin(userBase, site));
  return {
    executable,
    ...facts,
    readPaths: [...new Set([...installation, ...userSites, ...outside])],
    importRoots: [...new Set([...usualRoots(root), ...inside.map((folder) => relative(realRoot, folder) || ".")])],
    ...(userSites.length > 0 && { env }),
  };
}

export function usualRoots(root: string): ProjectPath[] {
  return existsSync(join(root, "src")) && !existsSync(join(root, "src/__init__.py")) ? [".", "src"] : ["."];
}

async function askInterpreter(
  sandbox: Sandbox,
  executable: string,
  readPaths: string[],
  env: Record<string, string>,
): Promise<Facts> {
  const { exitCode, stdout, stderr } = await runScript("toolchain", { sandbox, executable, readPaths, flags: [], env });
  const answer = stdout.trim().split("\n").at(-1) ?? "";
  if (exitCode === 0 && answer.startsWith('{"version"')) return JSON.parse(answer) as Facts;
  if (/ask_toolchain[\s\S]*SyntaxError/.test(stderr)) throw tooOld(executable, "2");
  const cause = stderr.trim().split("\n").at(-1) || "it gave no answer";
  throw new UsageError(`${executable} does not run as Python: ${cause}. Name another with --python PATH.`);
}

function tooOld(executable: string, version: string): UsageError {
  return new UsageError(`${executable} is Python ${version}. xiyou needs 3.9 or later: name one with --python PATH.`);
}
