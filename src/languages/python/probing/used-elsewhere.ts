import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import { remembered } from "../../../run/remember.ts";
import { asWholeName, wordsIn } from "../../../run/words.ts";
import { isPrivate } from "../../probing/usage/tree.ts";
import type { ProjectPath, Sources, Workspace } from "../../types.ts";
import { importStatements } from "../project/import-scan.ts";
import { isTestFile } from "../project/index.ts";
import type { Target } from "./target.ts";

const SOURCES = /\.py$|(^|\/)(pyproject\.toml|setup\.cfg)$/;
/** Among the names in use, it stands for all that have no leading underscore. */
const EVERY_PLAIN_NAME = "*";

/**
 * The module's names that other source files or entry points use. That makes even a private or imported one public.
 * In a private module such as `_impl.py` no other name is, provided that its users are known.
 */
export async function namesUsedElsewhere(workspace: Workspace, target: Target): Promise<Set<string>> {
  return usedIn(await sourcesOf(workspace), target);
}

/** The same, less each private name that the candidate takes from the module and from all of its users. */
export async function namesStillUsed(workspace: Workspace, target: Target, candidate: Sources): Promise<Set<string>> {
  const before = await sourcesOf(workspace);
  const after = new Map([...before, ...Object.entries(candidate)]);
  const left = new Set([...usedIn(after, target), ...wordsIn(after.get(target.file) ?? "")]);
  return new Set([...usedIn(before, target)].filter((name) => !isPrivate(name) || left.has(name)));
}

function usedIn(sources: Map<ProjectPath, string>, { name, file }: Target): Set<string> {
  const stem = name.split(".").at(-1) ?? name;
  const used = new Set<string>();
  if (!/^\p{ID_Continue}+$/u.test(stem)) return used.add(EVERY_PLAIN_NAME);
  const isPackage = file.endsWith("__init__.py");
  for (const [path, text] of sources) {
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
    const aliases = [...text.matchAll(asWholeName(`${stem} as (\\p{ID_Continue}+)`, "g"))].map((match) => match[1]);
    const spelt = `(?:${[stem, ...aliases].join("|")})`;
    const mention = asWholeName(`${spelt}${isImported ? "[.:]" : ":"}(\\p{ID_Continue}+)`, "g");
    for (const [, attribute = ""] of text.matchAll(mention)) used.add(attribute);
    // A star import, or a module that is passed around whole, may use any name.
    const code = text.replace(/^[ \t]*(from .* )?import .*|#.*/gm, "");
    const isPassedOn = isImported && asWholeName(`${spelt}(?!\\.\\p{ID_Continue})`).test(code);
    const isStarred =
      imports.some(({ module, names }) => module.split(".").at(-1) === stem && names.length === 0) &&
      /import[ \t]*\*/.test(text);
    const isOffered = path.endsWith("__init__.py") && aliases.some((alias) => !isPrivate(alias ?? ""));
    if (isPassedOn || isStarred || isOffered) used.add(EVERY_PLAIN_NAME);
  }
  return isPrivate(stem) && used.size > 0 ? used : used.add(EVERY_PLAIN_NAME);
}

/** Whether callers may use a name at the top of the module, leaving `__all__` aside. */
export function isOpenToCallers(name: string, usedElsewhere: ReadonlySet<string>): boolean {
  return usedElsewhere.has(name) || (!isPrivate(name) && usedElsewhere.has(EVERY_PLAIN_NAME));
}

const sourcesOf = remembered((workspace: Workspace) => readSources(workspace.original));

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
