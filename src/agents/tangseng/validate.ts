import { statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { isSecretFile } from "../../../sandbox/index.ts";
import { adapterOf } from "../../languages/adapter.ts";
import { isJavaScript } from "../../languages/javascript/toolchain.ts";
import { isTestFile, readSource } from "../../languages/python/project/index.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { UsageError } from "../../run/errors.ts";
import type { EventLog } from "../../run/events.ts";
import { pathWithin, realPath } from "../../run/files.ts";
import { count } from "../../run/words.ts";
import { findRoot, listFiles } from "../../run/workspace/index.ts";

export interface Targets {
  root: string;
  files: ProjectPath[];
}

export const notASource: string = "is not a Python, JavaScript or TypeScript source file.";
const mostBytes: number = 2 * 1024 * 1024;

/** The source files that the paths stand for, and the project that holds them. */
export async function findTargets(paths: string[], cwd: string, command: string, events: EventLog): Promise<Targets> {
  const example = `Example: xiyou ${command} src/utils.py`;
  if (paths.length === 0) throw new UsageError(`Name a file or a folder.\n${example}`);
  const found = paths.map((given) => {
    const stats = given === "" ? undefined : statSync(resolve(cwd, given), { throwIfNoEntry: false });
    if (stats) return { given, stats, path: realPath(resolve(cwd, given)) };
    throw new UsageError(
      `${given || '""'} does not exist. Check its spelling, and that it leads from ${cwd}.\n${example}`,
    );
  });
  const root = found
    .map(({ path }) => findRoot(path))
    .find((folder) => found.every(({ path }) => pathWithin(folder, path) !== undefined));
  if (!root) throw new UsageError("These paths lie in different projects. Give each project a run of its own.");

  const files = new Set<ProjectPath>();
  for (const { given, stats, path } of found) {
    const file = pathWithin(root, path) || ".";
    if (stats.isDirectory()) {
      const sources = await sourcesUnder(root, file);
      if (sources.length === 0) throw new UsageError(`${given} holds no Python files but tests and ignored ones.`);
      const message = `${given} is a folder: taking its ${count(sources.length, "source file")} recursively, without tests and what .gitignore lists.`;
      events.emit({ type: "notice", message });
      for (const source of sources) files.add(source);
    } else {
      if (command === "refactor" && isJavaScript(file)) {
        throw new UsageError(`${given}: refactor takes only Python. On JavaScript and TypeScript, use verify and pin.`);
      }
      if (!stats.isFile() || !isSourceFile(file)) throw new UsageError(`${given} ${notASource}\n${example}`);
      files.add(file);
    }
  }
  if (new Set([...files].map(isJavaScript)).size > 1) throw new UsageError("Give Python and JavaScript a run each.");
  return { root, files: [...files] };
}

export function isSourceFile(file: ProjectPath): boolean {
  return (file.endsWith(".py") || isJavaScript(file)) && !isSecretFile(file);
}

async function sourcesUnder(root: string, folder: ProjectPath): Promise<ProjectPath[]> {
  const isTestSupport = (file: ProjectPath): boolean =>
    /(^|\/)(tests?\/|conftest\.py$)/.test(posix.relative(folder, file));
  return (await listFiles(root, folder)).filter(
    (file) =>
      file.endsWith(".py") &&
      !isTestFile(file) &&
      !isTestSupport(file) &&
      // A link's target is taken under its own name, or is not in the folder.
      realPath(join(root, file)) === join(root, file),
  );
}

/** The files that do not parse, each with its line and cause. Refuses the run when no other is left. */
export async function unreadableFiles(context: JobContext, files: ProjectPath[]): Promise<Record<ProjectPath, string>> {
  const faults: Record<ProjectPath, string> = {};
  const sources: Sources = {};
  for (const file of files) {
    try {
      if (statSync(join(context.workspace.original, file)).size > mostBytes)
        faults[file] = `${file} is larger than 2 MB`;
      else sources[file] = readSource(context.workspace, file);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      faults[file] = error.message;
    }
  }
  for (const { file, line, cause } of await adapterOf(context.workspace).checkSyntax(context, sources))
    faults[file] = `${file}, line ${line}: ${cause}`;
  if (files.every((file) => file in faults)) throw new UsageError(Object.values(faults).join("\n"));
  return faults;
}
