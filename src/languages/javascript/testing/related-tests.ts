import { readdir } from "node:fs/promises";
import { join, posix, relative } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import { ImportGraph } from "../../import-graph.ts";
import { groupBy } from "../../probing/group-by.ts";
import type { ProjectPath, Workspace } from "../../types.ts";
import { openResolver } from "../resolve/index.ts";
import { isJavaScript } from "../toolchain.ts";
import { packageOf } from "./packages.ts";
import { holdsTests, isJavaScriptTest, specifiersIn } from "./test-files.ts";

const SETS_UP: RegExp = /setup|support|common|bootstrap|globals|helper|\b(env|init)\b/i;

/** A snapshot never changes, so it is scanned once. */
const graphs: WeakMap<Workspace, Promise<ImportGraph>> = new WeakMap();

/** The project's test files that reach any of `files`, directly or not. With `most`, only that many of the nearest. */
export async function relatedTests(workspace: Workspace, files: ProjectPath[], most?: number): Promise<ProjectPath[]> {
  return (await graphOf(workspace)).testsReaching(files, most);
}

/** The files that import one of `files`, directly or through other modules. */
export async function importersOf(workspace: Workspace, files: ProjectPath[]): Promise<Set<ProjectPath>> {
  return (await graphOf(workspace)).importersOf(files);
}

function graphOf(workspace: Workspace): Promise<ImportGraph> {
  const graph = graphs.get(workspace) ?? scan(workspace);
  graphs.set(workspace, graph);
  return graph;
}

async function scan(workspace: Workspace): Promise<ImportGraph> {
  const { original } = workspace;
  const modules = (await readdir(original, { recursive: true, withFileTypes: true }))
    .filter((entry) => isJavaScript(entry.name) && !entry.isDirectory())
    .map((entry) => relative(original, join(entry.parentPath, entry.name)));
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
