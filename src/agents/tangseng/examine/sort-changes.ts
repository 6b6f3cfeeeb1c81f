import { posix } from "node:path";
import { importedPaths } from "../../../languages/python/project/import-scan.ts";
import { isTestCode } from "../../../languages/python/project/index.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { someOf } from "../../../run/words.ts";
import { lineage } from "../../../run/workspace/paths.ts";
import { candidateText, mostBytes, removedModule } from "./source-text.ts";
import type { Change, Subject } from "./types.ts";

/** One version's files, by the paths that they have, or would have, in the original's project. */
export interface Tree {
  hashes: Map<ProjectPath, string>;
  /** Those that are hashed, but never read as text or copied. */
  withheld: Set<ProjectPath>;
  /** The folder that was compared. */
  prefix: ProjectPath;
  isPackage: boolean;
  pathOf(file: ProjectPath): string;
  read(file: ProjectPath): Buffer;
}

const tooling: RegExp = /^(tests?\/|docs?\/|\.[^/]+\/|(setup|noxfile)\.py$)|\.(egg|dist)-info\//;
const prose: RegExp =
  /\.(md|rst|pyi|lock)$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE|HISTORY|NEWS|PKG-INFO|MANIFEST|Makefile|py\.typed|pyproject\.toml|setup\.cfg|tox\.ini|requirements|\.git)[^/]*$/;

type Fate = "searched" | "removed" | "added" | "added data" | "unchecked" | "ignored";

/** Sorts the files that differ into those to search, those to put in place, and those that cannot be checked. */
export function sortChanges(before: Tree, after: Tree, location: string): Omit<Subject, "root"> {
  const uses = usesIn(after);
  const fates = [...new Set([...before.hashes.keys(), ...after.hashes.keys()])]
    .filter((file) => before.hashes.get(file) !== after.hashes.get(file))
    .sort()
    .map((file) => ({ file, fate: fateOf(file, before, after, uses) }));
  const those = (...wanted: Fate[]): ProjectPath[] =>
    fates.filter(({ fate }) => wanted.includes(fate)).map(({ file }) => file);
  const [files, added, unchecked, ignored] = [
    those("searched", "removed"),
    those("added"),
    those("unchecked"),
    those("ignored"),
  ];
  const candidate = Object.fromEntries([
    ...those("searched", "added").map((file) => [file, candidateText(file, after.read(file))]),
    ...those("removed").map((file) => [file, removedModule]),
  ]);
  const addedData = Object.fromEntries(those("added data").map((file) => [file, after.pathOf(file)]));
  const change: Change = { candidate, addedData, location, doubts: [], notes: [] };

  const reshaped = those("removed").filter((file) => livesOn(after, file));
  if (reshaped.length > 0) {
    const doubt = `${someOf(reshaped)} changed between a module, a package and a compiled file, so nothing was compared.`;
    return { files: [], change: { ...change, candidate: {}, addedData: {}, doubts: [doubt] } };
  }
  if (unchecked.length > 0) change.doubts.push(`Changed, but cannot be checked: ${someOf(unchecked, 20)}.`);
  if (added.length > 0) change.notes.push(`Added, and run only where changed code uses it: ${someOf(added, 20)}.`);
  if (ignored.length > 0) change.notes.push(`Changed, but not code that callers run: ${someOf(ignored, 20)}.`);
  return { files, change };
}

function fateOf(file: ProjectPath, before: Tree, after: Tree, uses: Uses): Fate {
  const [was, is] = [before.hashes.has(file), after.hashes.has(file)];
  const isAside = looksAside(before, file);
  if (before.withheld.has(file) || after.withheld.has(file)) return isAside ? "ignored" : "unchecked";
  if (!file.endsWith(".py")) {
    if (!was) return after.hashes.get(file) === "missing" ? "unchecked" : "added data";
    return (isAside || prose.test(file)) && !uses.quotes(posix.basename(file)) ? "ignored" : "unchecked";
  }
  if (isAside && !uses.imports(file)) return "ignored";
  if ((was && !isReadable(before, file)) || (is && !isReadable(after, file))) return "unchecked";
  if (was && is) return "searched";
  if (is) return runsForOldModules(before, file, after.read(file).toString()) ? "unchecked" : "added";
  if (isPublic(before, file) || uses.imports(file)) return "removed";
  return uses.quotes(posix.basename(modulePath(file))) ? "unchecked" : "ignored";
}

/** What the code that callers run refers to. */
interface Uses {
  imports(file: ProjectPath): boolean;
  quotes(name: string): boolean;
}

function usesIn(tree: Tree): Uses {
  const sources = [...tree.hashes]
    .filter(
      ([file, hash]) =>
        file.endsWith(".py") && hash !== "missing" && !tree.withheld.has(file) && !looksAside(tree, file),
    )
    .map(([file]) => ({ file, text: tree.read(file).toString() }));
  const imported = new Set(
    sources.flatMap(({ file, text }) => importedPaths(file, text, ["src", ...lineage(posix.dirname(file))])),
  );
  return {
    imports: (file) => imported.has(modulePath(file)),
    quotes: (name) => sources.some(({ text }) => text.includes(`${name}"`) || text.includes(`${name}'`)),
  };
}

/** Tests, and a project's tooling. Inside a package, `docs/` and `setup.py` are modules like any other. */
function looksAside({ prefix, isPackage }: Tree, file: ProjectPath): boolean {
  const path = posix.relative(prefix, file);
  return isTestCode(file) || /(^|\/)tests\//.test(path) || (!isPackage && tooling.test(path));
}

function isReadable(tree: Tree, file: ProjectPath): boolean {
  const bytes = tree.read(file);
  try {
    return bytes.length <= mostBytes && candidateText(file, bytes) !== "";
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

function modulePath(file: ProjectPath): string {
  return file.replace(/(\/__init__)?\.py$/, "");
}

function isPublic({ prefix }: Tree, file: ProjectPath): boolean {
  return !/(^|\/)_(?!_\w+__\.py$)/.test(posix.relative(prefix, file));
}

/** A new `__init__.py` above old modules runs whenever they are imported, and `x/__init__.py` takes the place of `x.py`. */
function runsForOldModules(before: Tree, file: ProjectPath, text: string): boolean {
  const folder = file.slice(0, -"__init__.py".length);
  const isAbove = file.endsWith("__init__.py") && [...before.hashes.keys()].some((old) => old.startsWith(folder));
  const shadows = file.endsWith("/__init__.py") && before.hashes.has(`${folder.slice(0, -1)}.py`);
  return shadows || (isAbove && text.trim() !== "");
}

/** Whether the name of a removed file can still be imported, from a file of another kind. */
function livesOn(after: Tree, file: ProjectPath): boolean {
  const path = modulePath(file);
  return [...after.hashes.keys()].some(
    (other) => /\.(py|so|pyd)$/.test(other) && (other.startsWith(`${path}/`) || other.startsWith(`${path}.`)),
  );
}
