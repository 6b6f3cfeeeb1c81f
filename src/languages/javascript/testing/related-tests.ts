import { join, posix } from "node:path";
import { groupBy } from "../../../run/collections.ts";
import { readIfPresent } from "../../../run/files.ts";
import { ImportGraph, importQuestions } from "../../import-graph.ts";
import type { ProjectPath, Workspace } from "../../types.ts";
import { openResolver } from "../resolve/index.ts";
import { isJavaScript } from "../toolchain.ts";
import { packageOf } from "./packages.ts";
import { holdsTests, isJavaScriptTest, specifiersIn } from "./test-files.ts";

const SETS_UP: RegExp = /setup|support|common|bootstrap|globals|helper|\b(env|init)\b/i;

export const { relatedTests, importersOf } = importQuestions(scan);

function scan(workspace: Workspace, files: ProjectPath[]): ImportGraph {
  const { original } = workspace;
  const modules = files.filter(isJavaScript);
  const tests = modules.filter(
    (file) => isJavaScriptTest(file) && holdsTests(file, readIfPresent(join(original, file))),
  );
  return new ImportGraph(new Set(tests), () => usersByFile(workspace, modules, tests));
}

function usersByFile(workspace: Workspace, modules: ProjectPath[], tests: ProjectPath[]): Map<string, ProjectPath[]> {
  const resolve = openResolver(workspace);
  const users = new Map(modules.map((file): [string, ProjectPath[]] => [file, []]));
  const byStem = groupBy(
    modules.filter((file) => !isJavaScriptTest(file)),
    stemOf,
  );
  for (const file of modules) {
    const text = readIfPresent(join(workspace.original, file));
    const imports = new Map(specifiersIn(text).map((specifier) => [specifier, resolve(file, specifier)]));
    const used = [...imports.values()].flatMap((found) => (found?.kind === "project" ? found.path : []));
    if (isJavaScriptTest(file)) {
      // Tests also run scripts, put paths together and import through aliases of their runner's.
      const quoted = [...text.matchAll(/["'`]([^\s"'`]+)["'`]/g)].map(([, path = ""]) => path);
      used.push(...quoted.filter((path) => !imports.get(path)).flatMap((path) => byStem.get(stemOf(path)) ?? []));
    }
    for (const path of new Set(used)) users.get(path)?.push(file);
  }
  // What no file imports, the runner's configuration may: such a file often puts the module in a global.
  for (const file of modules) {
    if (!isJavaScriptTest(file) || tests.includes(file) || !SETS_UP.test(file) || users.get(file)?.length) continue;
    const home = packageOf(workspace.original, file);
    users.get(file)?.push(...tests.filter((test) => packageOf(workspace.original, test) === home));
  }
  return users;
}

function stemOf(path: string): string {
  return posix.basename(path.replace(/\.[cm]?[jt]sx?$/, "").replace(/(?<=\w)\/index$/, ""));
}
