import { existsSync, mkdtempSync } from "node:fs";
import { join, posix } from "node:path";
import { locateModule } from "../../languages/python/project/index.ts";
import { runScript } from "../../languages/python/project/run-script.ts";
import { pythonOf } from "../../languages/python/project/toolchain.ts";
import { imports } from "../../languages/questions.ts";
import type { JobContext, ProjectPath, Sources, Workspace } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import type { Change } from "./change.ts";

interface Wanted {
  file: ProjectPath;
  line: number;
  level: number;
  module: string;
  /** Empty for `import module`. */
  name: string;
}

/** New imports that neither the project nor its interpreter can serve, even inside a `try` or an unreached function. */
export async function inventedImports(context: JobContext, changes: Change[], candidate: Sources): Promise<string[]> {
  const fresh = changes.flatMap(({ file, before, after }) => {
    const known = new Set(wantedBy(file, before).map(spell));
    return wantedBy(file, after).filter((wanted) => !known.has(spell(wanted)));
  });
  const inProject = fresh.map((wanted) => existsInProject(context.workspace, candidate, wanted));
  const outside = fresh.filter((_, index) => inProject[index] === undefined);
  const installed = await areInstalled(context, outside);
  return fresh
    .filter((wanted, index) => !(inProject[index] ?? installed[outside.indexOf(wanted)]))
    .map((wanted) => `${wanted.file}:${wanted.line}: \`${spell(wanted)}\` finds nothing to import`);
}

function wantedBy(file: ProjectPath, text: string): Wanted[] {
  return imports("module.py", text).flatMap(({ names, ...rest }) =>
    (names.length ? names : [""]).map((name) => ({ file, name, ...rest })),
  );
}

function spell({ level, module, name }: Wanted): string {
  return name ? `from ${".".repeat(level)}${module} import ${name}` : `import ${module}`;
}

/** Undefined when the module is not the project's to serve. */
function existsInProject(workspace: Workspace, candidate: Sources, wanted: Wanted): boolean | undefined {
  const { file, level, module, name } = wanted;
  const has = (path: string): boolean => path in candidate || existsSync(join(workspace.original, path));
  const sourcesOf = (path: string): string[] =>
    [`${path}.py`, `${path}.pyi`, posix.join(path, "__init__.py")].filter(has);
  const roots = level
    ? [posix.join(file, "../".repeat(level), ".")]
    : [locateModule(workspace, file).importRoot, ...pythonOf(workspace).importRoots];

  const paths = roots.map((root) => posix.join(root, ...module.split(".")));
  const path = paths.find((each) => sourcesOf(each).length > 0 || has(each));
  const isOwn = level > 0 || roots.some((root) => sourcesOf(posix.join(root, module.split(".")[0] ?? "")).length > 0);
  if (path === undefined) return isOwn ? false : undefined;
  if (name === "" || name === "*" || has(posix.join(path, name)) || sourcesOf(posix.join(path, name)).length > 0)
    return true;
  const text = sourcesOf(path)
    .map((source) => candidate[source] ?? readIfPresent(join(workspace.original, source)))
    .join("\n");
  const mayHaveIt = text.split(/\P{ID_Continue}+/u).includes(name) || /import\s+\*|^def __getattr__/m.test(text);
  return mayHaveIt || (isOwn ? false : undefined);
}

async function areInstalled({ workspace, sandbox, signal }: JobContext, wanted: Wanted[]): Promise<boolean[]> {
  if (wanted.length === 0) return [];
  const { executable, readPaths, env } = pythonOf(workspace);
  const stdin = JSON.stringify(wanted.map(({ module, name }) => [module, name]));
  const scratch = mkdtempSync(join(workspace.scratch, "imports-"));
  const { stdout } = await runScript("importable", {
    sandbox,
    executable,
    readPaths,
    scratch,
    env,
    flags: [],
    stdin,
    signal,
  });
  signal?.throwIfAborted();
  return JSON.parse(/^\[.*\]$/m.exec(stdout.trim().split("\n").at(-1) ?? "")?.[0] ?? "[]") as boolean[];
}
