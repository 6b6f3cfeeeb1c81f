import { posix } from "node:path";
import { importStatements } from "../../../languages/python/project/import-scan.ts";
import { isTestCode } from "../../../languages/python/project/index.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { someOf } from "../../../run/words.ts";
import { candidateText, mostBytes, removedModule } from "./source-text.ts";
import type { Change, Subject } from "./types.ts";

/** One version's files, by the paths that they have, or would have, in the original's project. */
export interface Tree {
  hashes: Map<ProjectPath, string>;
  /** The folder that was compared. */
  prefix: ProjectPath;
  pathOf(file: ProjectPath): string;
  read(file: ProjectPath): Buffer;
}

const tooling: RegExp = /^(tests?\/|docs?\/|\.[^/]+\/|(setup|noxfile)\.py$)|\.(egg|dist)-info\//;
const prose: RegExp =
  /\.(md|rst|pyi|lock)$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE|HISTORY|NEWS|PKG-INFO|MANIFEST|Makefile|py\.typed|pyproject\.toml|setup\.cfg|tox\.ini|requirements|\.git)[^/]*$/;

/** Sorts the files that differ into those to search, those to put in place, and those that cannot be checked. */
export function sortChanges(before: Tree, after: Tree, location: string): Omit<Subject, "root"> {
  const change: Change = { candidate: {}, addedData: {}, location, doubts: [], notes: [] };
  const files: ProjectPath[] = [];
  const [added, ignored, unchecked]: [ProjectPath[], ProjectPath[], ProjectPath[]] = [[], [], []];
  const looksAside = (file: ProjectPath): boolean =>
    isTestCode(file) ||
    tooling.test(posix.relative(before.prefix, file)) ||
    /\/tests?\//.test(file.slice(before.prefix.length));
  const code = [...after.hashes.keys()]
    .filter((file) => file.endsWith(".py") && !looksAside(file) && after.hashes.get(file) !== "missing")
    .map((file) => after.read(file).toString())
    .join("\n");
  const imported = new Set(importStatements(code).flatMap(({ module, names }) => [...module.split("."), ...names]));
  const isQuoted = (name: string): boolean => code.includes(`${name}"`) || code.includes(`${name}'`);

  for (const file of [...new Set([...before.hashes.keys(), ...after.hashes.keys()])].sort()) {
    const [was, is] = [before.hashes.get(file), after.hashes.get(file)];
    if (was === is) continue;
    if (!file.endsWith(".py")) {
      if (!was) {
        if (is !== "missing") change.addedData[file] = after.pathOf(file);
      } else if ((looksAside(file) || prose.test(file)) && !isQuoted(posix.basename(file))) ignored.push(file);
      else unchecked.push(file);
    } else if (looksAside(file) && !moduleParts(before, file).every((part) => imported.has(part))) ignored.push(file);
    else if (is) {
      const text = readable(after, file);
      if (text === undefined) unchecked.push(file);
      else {
        change.candidate[file] = text;
        (was ? files : added).push(file);
        if (!was && runsForOldModules(before, file, text)) unchecked.push(file);
      }
    } else if (isPublic(before, file) || imported.has(stemOf(file))) {
      change.candidate[file] = removedModule;
      files.push(file);
    } else (isQuoted(stemOf(file)) ? unchecked : ignored).push(file);
  }

  const reshaped = files.filter((file) => !after.hashes.has(file) && livesOn(after, file));
  if (reshaped.length > 0) {
    const doubt = `${someOf(reshaped)} changed between a module, a package and a compiled file, so nothing was compared.`;
    return { files: [], change: { ...change, candidate: {}, addedData: {}, doubts: [doubt] } };
  }
  if (unchecked.length > 0) change.doubts.push(`Changed, but cannot be checked: ${someOf(unchecked, 20)}.`);
  if (added.length > 0) change.notes.push(`Added, and run only where changed code uses it: ${someOf(added, 20)}.`);
  if (ignored.length > 0) change.notes.push(`Changed, but not code that callers run: ${someOf(ignored, 20)}.`);
  return { files, change };
}

function readable(tree: Tree, file: ProjectPath): string | undefined {
  const bytes = tree.read(file);
  try {
    return bytes.length > mostBytes ? undefined : candidateText(file, bytes);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function modulePath(file: ProjectPath): string {
  return file.replace(/(\/__init__)?\.py$/, "");
}

function stemOf(file: ProjectPath): string {
  return posix.basename(modulePath(file));
}

function moduleParts({ prefix }: Tree, file: ProjectPath): string[] {
  return posix.relative(prefix, modulePath(file)).split("/").slice(-2);
}

function isPublic({ prefix }: Tree, file: ProjectPath): boolean {
  return !/(^|\/)_(?!_\w+__\.py$)/.test(posix.relative(prefix, file));
}

/** A new `__init__.py` above old modules runs whenever they are imported. */
function runsForOldModules(before: Tree, file: ProjectPath, text: string): boolean {
  const folder = file.slice(0, -"__init__.py".length);
  const isAbove = file.endsWith("__init__.py") && [...before.hashes.keys()].some((old) => old.startsWith(folder));
  return isAbove && text.trim() !== "";
}

/** Whether the name of a removed file can still be imported, from a file of another kind. */
function livesOn(after: Tree, file: ProjectPath): boolean {
  const path = modulePath(file);
  return [...after.hashes.keys()].some(
    (other) => /\.(py|so|pyd)$/.test(other) && (other.startsWith(`${path}/`) || other.startsWith(`${path}.`)),
  );
}
