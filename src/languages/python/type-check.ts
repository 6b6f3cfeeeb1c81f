import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { Finished } from "../../../sandbox/types.ts";
import { readIfPresent, sha256 } from "../../run/files.ts";
import { remembered } from "../../run/remember.ts";
import { encodeSource } from "../source.ts";
import type { Style, TypeFault } from "../syntax/language.ts";
import type { JobContext, ProjectPath, PythonToolchain } from "../types.ts";
import { pythonOf } from "./project/toolchain.ts";

const SETTINGS_FILES: string[] = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"];
const SECTION: RegExp = /^\uFEFF?\[(?:tool\.)?mypy\][^\n]*(?:\n(?!\[)[^\n]*)*/m;
const DEMANDS_HINTS: RegExp = /^\s*(strict|disallow_(untyped|incomplete)_defs)\s*[=:]\s*true/im;
const FAULT: RegExp = /^(.+?):(\d+)(?::\d+)*: error: .*\[([\w-]+)\]$/gm;
const PLAIN_OUTPUT: string[] = ["--no-pretty", "--no-color-output", "--show-error-codes", "--hide-absolute-path"];
const LIMIT_SECONDS: number = 180;

/** The calls of one run share mypy's cache and shadow file, so they take turns. Each has its own workspace object. */
const stateOf = remembered((_: PythonToolchain) => ({
  inTurn: pLimit(1),
  answers: new Map<string, Promise<TypeFault[]>>(),
  toldOf: new Set<string>(),
}));

/** What the project's mypy asks of a file. Nothing, if the project has no settings for it. */
export function typingOf(
  context: JobContext,
  file: ProjectPath,
  warn?: (message: string) => void,
): Pick<Style, "needsHints" | "typeFaults"> {
  const settings = SETTINGS_FILES.map((name) => SECTION.exec(readIfPresent(join(context.workspace.original, name))))
    .map((section) => section?.[0])
    .find(Boolean);
  if (!settings) return {};
  const { inTurn, answers, toldOf } = stateOf(pythonOf(context.workspace));
  const check = async (text: string): Promise<TypeFault[]> => {
    const finished = await runMypy(context, file, text);
    const obstacle = obstacleIn(finished);
    if (obstacle && !toldOf.has(obstacle)) {
      toldOf.add(obstacle);
      warn?.(`The project has settings for mypy, but mypy could not check the changes: ${obstacle}`);
    }
    return [...finished.stdout.matchAll(FAULT)].flatMap(([, where, line, code = ""]) =>
      where === file ? { line: Number(line), code } : [],
    );
  };
  return {
    needsHints: DEMANDS_HINTS.test(settings),
    typeFaults(text: string): Promise<TypeFault[]> {
      const key = sha256(`${file}\n${text}`);
      const answer = answers.get(key) ?? inTurn(check, text);
      answers.set(key, answer);
      return answer;
    },
  };
}

/** Why mypy gave no full answer. It exits with 1 for faults, but so does an interpreter that lacks it. */
function obstacleIn({ exitCode, stoppedBy, stdout, stderr }: Finished): string | undefined {
  const fault = /^.*\berror: .*/m.exec(stdout)?.[0];
  if (exitCode === 0 || (exitCode === 1 && fault)) return undefined;
  if (stoppedBy) return stoppedBy === "signal" ? "it was stopped" : `it passed the limit on ${stoppedBy}`;
  return fault ?? (stderr.trim().split("\n").at(-1) || `it exited with ${exitCode}`);
}

function runMypy({ workspace, sandbox, signal }: JobContext, file: ProjectPath, text: string): Promise<Finished> {
  const { executable, readPaths, env } = pythonOf(workspace);
  const [cache, shadow] = [join(workspace.scratch, "mypy-cache"), join(workspace.scratch, "mypy-shadow.py")];
  mkdirSync(cache, { recursive: true });
  const original = readFileSync(join(workspace.original, file));
  const bytes = encodeSource(file, text, original);
  // At an equal size, mypy's cache takes the shadow for the file that it stands for.
  writeFileSync(shadow, bytes.length === original.length ? encodeSource(file, `${text}\n`, original) : bytes);
  const path = `./${file}`;
  return sandbox.run({
    purpose: "formatter",
    command: [executable, "-m", "mypy", ...PLAIN_OUTPUT, "--cache-dir", cache, "--shadow-file", path, shadow, path],
    cwd: workspace.original,
    read: [...readPaths, workspace.original, shadow],
    write: [cache],
    env,
    limits: { seconds: LIMIT_SECONDS },
    signal,
  });
}
