import { type Dirent, existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { isBuildOutput } from "./build-output.ts";
import { isPackage } from "./find-root.ts";
import { isWithin, lineage, realPathIfPresent } from "./paths.ts";

interface Entry {
  path: ProjectPath;
  /** By .gitignore. Such a file is listed only where an import could need it. */
  ignored: boolean;
  link: boolean;
}

interface Rules {
  folder: ProjectPath;
  patterns: Ignore;
}

const neverCopied: RegExp =
  /^(\.(git|hg|svn|xiyou|tox|nox|eggs|cache|hypothesis|ipynb_checkpoints|\w+_cache)|node_modules|__pycache__|__pypackages__)$/;
const importable: RegExp = /\.(pyi?|so(\.\d+)*|pyd|dylib)$/;
const metadata: RegExp = /\.(egg|dist)-info$/;

/** The files under a folder of the project, or undefined as soon as there prove to be too many. */
export function walk(root: string, options: { under: ProjectPath; maxEntries: number }): Entry[] | undefined {
  const entries: Entry[] = [];
  let allowance = options.maxEntries;

  function visit(folder: ProjectPath, inherited: Rules[], insideIgnored: boolean): boolean {
    const children = childrenOf(join(root, folder));
    allowance -= children.length;
    if (allowance < 0) return false;
    const rules = [...rulesIn(root, folder, ".gitignore"), ...inherited];
    const inPackage = children.some(({ name }) => name === "__init__.py");
    return children.every((child) => {
      const path = posix.join(folder, child.name);
      if (!isCopyable(root, path, child)) return true;
      const ignored = insideIgnored || isIgnored(rules, child.isDirectory() ? `${path}/` : path);
      const needed = !ignored || inPackage || metadata.test(folder);
      if (child.isDirectory()) {
        return !(needed || metadata.test(path) || isPackage(join(root, path))) || visit(path, rules, ignored);
      }
      if (needed || importable.test(path)) entries.push({ path, ignored, link: child.isSymbolicLink() });
      return true;
    });
  }

  const start = posix.normalize(options.under).replace(/\/$/, "");
  const above = lineage(start).slice(1);
  const rules = [
    ...above.flatMap((folder) => rulesIn(root, folder, ".gitignore")),
    ...rulesIn(root, ".", ".git/info/exclude"),
  ];
  // A folder that was asked for by name is taken even if the rules above it ignore it.
  const isOverruled = start !== "." && isIgnored(rules, `${start}/`);
  return visit(start, isOverruled ? [] : rules, false) ? entries : undefined;
}

/** Whether a path may be in a copy at all: it is no secret, and lies in no repository's or tool's own folder. */
export function isAllowed(root: string, path: ProjectPath): boolean {
  const real = realPathIfPresent(join(root, path));
  const realRoot = realPathIfPresent(root) ?? root;
  if (real === undefined || !isWithin(realRoot, real)) return false;
  return [path, relative(realRoot, real)].every(
    (spelling) => !isSecretFile(spelling) && !spelling.split("/").some((name) => neverCopied.test(name)),
  );
}

/** Patterns as .gitignore holds them. */
export function ignoreRules(patterns: string | string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

export function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function isCopyable(root: string, path: ProjectPath, child: Dirent): boolean {
  if (child.isSymbolicLink()) return isAllowed(root, path);
  if (neverCopied.test(child.name) || isSecretFile(path)) return false;
  if (!child.isDirectory()) return child.isFile();
  if (isBuildOutput(join(root, path))) return false;
  return !["pyvenv.cfg", "conda-meta"].some((marker) => existsSync(join(root, path, marker)));
}

function rulesIn(root: string, folder: ProjectPath, name: string): Rules[] {
  const path = join(root, folder, name);
  if (!existsSync(path)) return [];
  return [{ folder, patterns: ignoreRules(readFileSync(path, "utf8")) }];
}

/** The nearest .gitignore that has an opinion decides. */
function isIgnored(rules: Rules[], path: string): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(folder === "." ? path : path.slice(folder.length + 1));
    if (ignored || unignored) return ignored;
  }
  return false;
}
