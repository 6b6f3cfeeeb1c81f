import { join } from "node:path";
import { runScript } from "../../languages/python/project/run-script.ts";
import { pythonOf } from "../../languages/python/project/toolchain.ts";
import type { JobContext } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import type { Change } from "./change.ts";

/** The oldest Python 3 that parses a text, and what the one before it stumbles on. */
interface Need {
  minor: number;
  line: number;
  cause: string;
}

/** As pyproject.toml, Poetry, setup.cfg and setup.py spell it. */
const declarations: [string, RegExp][] = [
  ["pyproject.toml", /^[ \t]*["']?requires-python["']?\s*=\s*["']([^"']*)/m],
  ["pyproject.toml", /^\[tool\.poetry\.dependencies\](?:(?!^\[)[\s\S])*?^[ \t]*python\s*=\s*["']([^"']*)/m],
  ["setup.cfg", /^python[_-]requires\s*[=:]\s*(.*)/m],
  ["setup.py", /^[^#\n]*\bpython_requires\s*=\s*["']([^"']*)/m],
];

/** Syntax that the project's oldest Python cannot read, unless the file already needed as new a one. */
export async function newerSyntax({ workspace, sandbox, signal }: JobContext, changes: Change[]): Promise<string[]> {
  const oldest = changes.length > 0 ? oldestMinor(workspace.original) : undefined;
  if (oldest === undefined) return [];
  const { executable, readPaths, version } = pythonOf(workspace);
  if (oldest >= version[1]) return [];
  const stdin = JSON.stringify([oldest, changes.flatMap(({ before, after }) => [before, after])]);
  const finished = await runScript("oldest", { sandbox, executable, readPaths, flags: ["-I", "-S"], stdin, signal });
  signal?.throwIfAborted();
  if (finished.exitCode !== 0) throw new Error(`${executable} could not check syntax: ${finished.stderr.trim()}`);
  const needs = JSON.parse(finished.stdout) as Need[];
  return changes.flatMap(({ file }, index) => {
    const [before, { minor, line, cause }] = needs.slice(2 * index) as [Need, Need];
    if (minor <= before.minor) return [];
    return `${file}:${line}: needs Python 3.${minor}, but the project supports 3.${oldest} (${cause})`;
  });
}

function oldestMinor(root: string): number | undefined {
  const [specifier = ""] = declarations.flatMap(
    ([file, pattern]) => pattern.exec(readIfPresent(join(root, file)))?.[1] ?? [],
  );
  const bounds = [...specifier.matchAll(/(?:^|[,|]|>=?|~=?|==|\^)\s*([23])(?:\.(\d+))?/g)];
  // The parser knows no grammar older than 3.4's.
  const minors = bounds.map(([, major, minor = 0]) => Math.max(4, major === "3" ? Number(minor) : 0));
  return minors.length > 0 ? Math.min(...minors) : undefined;
}
