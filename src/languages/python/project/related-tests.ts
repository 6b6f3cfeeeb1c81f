import { join, posix } from "node:path";
import { groupBy } from "../../../run/collections.ts";
import { readIfPresent } from "../../../run/files.ts";
import { lineage } from "../../../run/workspace/paths.ts";
import { ImportGraph, importQuestions } from "../../import-graph.ts";
import type { ProjectPath, Workspace } from "../../types.ts";
import { importedPaths } from "./import-scan.ts";
import { pythonOf } from "./toolchain.ts";

/** A test also reaches a file through a conftest.py. */
export const { relatedTests, importersOf } = importQuestions(scan);

function scan(workspace: Workspace, files: ProjectPath[]): ImportGraph {
  const modules = files.filter((file) => file.endsWith(".py"));
  const tests = new Set(modules.filter((file) => isTestFile(file) && !isSaved(workspace, file)));
  return new ImportGraph(tests, () => usersByModule(workspace, modules), modulePath);
}

/** By the names that pytest, unittest and Django look for. */
export function isTestFile(file: ProjectPath): boolean {
  return /^(test_.*|test[A-Z].*|.*_tests?|tests?)\.py$/.test(posix.basename(file));
}

export function isTestCode(file: ProjectPath): boolean {
  return isTestFile(file) || posix.basename(file) === "conftest.py";
}

/** A suite in an earlier run's work folder is not the project's own. */
function isSaved(workspace: Workspace, file: ProjectPath): boolean {
  return /"formatVersion"/.test(readIfPresent(join(workspace.original, file, "../../result.json")));
}

function usersByModule(workspace: Workspace, modules: ProjectPath[]): Map<string, ProjectPath[]> {
  const users = new Map(modules.map((file): [string, ProjectPath[]] => [modulePath(file), []]));
  const byStem = groupBy(users.keys(), (path) => posix.basename(path));

  for (const file of modules) {
    const text = readIfPresent(join(workspace.original, file));
    const folders = lineage(posix.dirname(file));
    const used = [
      ...folders,
      ...importedPaths(file, text, [...new Set([...pythonOf(workspace).importRoots, ...folders])]),
    ];
    if (isTestFile(file)) used.push(...folders.map((folder) => posix.join(folder, "conftest")));
    if (isTestCode(file)) {
      // Tests also edit `sys.path`, run scripts and load modules by name, so there the last part of a name is enough.
      const quoted = [...text.matchAll(/([\p{ID_Continue}-]+)(?:\.py)?["']/gu)].map(([, stem = ""]) => stem);
      const imported = importedPaths(file, text, ["."]).map((path) => posix.basename(path));
      used.push(...[...new Set([...quoted, ...imported])].flatMap((stem) => byStem.get(stem) ?? []));
    }
    for (const path of new Set(used)) users.get(path)?.push(file);
  }
  return users;
}

function modulePath(file: ProjectPath): string {
  return posix.basename(file) === "__init__.py" ? posix.dirname(file) : file.replace(/\.py$/, "");
}
