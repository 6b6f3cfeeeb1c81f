import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import type { ProjectPath, Workspace } from "../../types.ts";
import { importStatements, readIfPresent } from "../project/import-scan.ts";
import { isTestFile } from "../project/index.ts";
import type { Target } from "./target.ts";

const SOURCES = /\.py$|(^|\/)(pyproject\.toml|setup\.cfg)$/;
const scanned = new WeakMap<Workspace, Promise<Map<ProjectPath, string>>>();

/** The module's names that other source files or entry points use. That makes even a private or imported one public. */
export async function namesUsedElsewhere(workspace: Workspace, { name, file }: Target): Promise<Set<string>> {
  const stem = name.split(".").at(-1) ?? name;
  const used = new Set<string>();
  if (!/^[\p{L}\d_]+$/u.test(stem)) return used;
  const isPackage = file.endsWith("__init__.py");
  for (const [path, text] of await sourcesOf(workspace)) {
    const isInside = isPackage && path.startsWith(file.slice(0, -"__init__.py".length));
    if (path === file || !(isInside || text.includes(stem))) continue;
    const imports = importStatements(text);
    for (const { module, level, names } of imports) {
      const isThisModule = module
        ? module.split(".").at(-1) === stem && (level > 0 || name.endsWith(module))
        : isInside;
      if (isThisModule) for (const imported of names) used.add(imported);
    }
    const isImported = imports.some(({ module, names }) => module.split(".").at(-1) === stem || names.includes(stem));
    const aliases = [...text.matchAll(new RegExp(`\\b${stem} as (\\w+)`, "g"))].map((match) => match[1]);
    const mention = new RegExp(`\\b(?:${[stem, ...aliases].join("|")})${isImported ? "[.:]" : ":"}(\\w+)`, "g");
    for (const [, attribute = ""] of text.matchAll(mention)) used.add(attribute);
  }
  return used;
}

function sourcesOf(workspace: Workspace): Promise<Map<ProjectPath, string>> {
  const sources = scanned.get(workspace) ?? readSources(workspace.original);
  scanned.set(workspace, sources);
  return sources;
}

async function readSources(root: string): Promise<Map<ProjectPath, string>> {
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  const sources = paths.filter(
    (path) => SOURCES.test(path) && !isTestFile(path) && !/(^|\/)(tests?\/|conftest\.py$)/.test(path),
  );
  return new Map(sources.map((path) => [path, readIfPresent(join(root, path))]));
}
