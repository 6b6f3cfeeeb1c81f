import { posix } from "node:path";
import { type Layout, layoutOf, layouts } from "../../../languages/layout.ts";
import type { Files, NewVersion } from "../../../languages/moving.ts";
import { repointed } from "../../../languages/repointed.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { someOf } from "../../../run/words.ts";
import { followMoves } from "./follow-moves.ts";
import { newTestsIn } from "./new-tests.ts";
import { findRenames } from "./renames.ts";
import { candidateText } from "./source-text.ts";
import { starClashes } from "./star-clashes.ts";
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

const prose: RegExp =
  /\.(md|rst|lock)$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE|HISTORY|NEWS|Makefile|\.git)[^/]*$/;

type Fate = "searched" | "removed" | "added" | "added data" | "unchecked" | "ignored";

/** Sorts the files that differ into those to search, those to put in place, and those that cannot be checked. */
export function sortChanges(before: Tree, after: Tree, location: string): Omit<Subject, "root"> {
  const [uses, old, project] = [usesIn(after), versionOf(before), versionOf(after)];
  const differing = [...new Set([...before.hashes.keys(), ...after.hashes.keys()])]
    .filter((file) => before.hashes.get(file) !== after.hashes.get(file))
    .sort();
  const onlyIn = (tree: Tree, other: Tree): Sources =>
    textsOf(
      tree,
      differing.filter((file) => !other.hashes.has(file) && !looksAside(tree, file)),
    );
  const gone = onlyIn(before, after);
  // A package's modules cannot be imported through the module that takes its place.
  const renames = findRenames(gone, onlyIn(after, before)).filter(
    ({ from, to }) =>
      !to.endsWith(".py") ||
      !Object.keys(gone).some((file) => file !== from && file.startsWith(to.replace(/\.py$/, "/"))),
  );
  const fates = differing
    .filter((file) => !renames.some(({ from }) => from === file))
    .map((file) => ({
      file,
      fate: renames.some(({ to }) => to === file) ? "searched" : fateOf(file, before, after, uses, [old, project]),
    }));
  const those = (...wanted: Fate[]): ProjectPath[] =>
    fates.filter(({ fate }) => wanted.includes(fate)).map(({ file }) => file);
  const [files, added, unchecked, ignored] = [
    those("searched", "removed"),
    those("added"),
    those("unchecked"),
    those("ignored"),
  ];
  // Where no code of its language changed, an added source can only be read, like any other new file.
  const modules = added.filter((file) => files.some((changed) => layoutOf(changed) === layoutOf(file)));
  const data = [...those("added data"), ...added.filter((file) => !modules.includes(file))];
  const candidate = Object.fromEntries([
    ...[...those("searched"), ...modules].map((file) => [file, candidateText(file, after.read(file))]),
    ...those("removed").map((file) => [file, layoutOf(file).modules?.removed ?? ""]),
  ]);
  const addedData = Object.fromEntries(data.map((file) => [file, after.pathOf(file)]));
  const change: Change = {
    candidate,
    addedData,
    newTests: newTestsIn(before, after),
    location,
    unchecked,
    doubts: [],
    notes: [],
  };

  const reshaped = those("removed").filter((file) => layoutOf(file).modules?.livesOn(file, [...after.hashes.keys()]));
  if (reshaped.length > 0) {
    const doubt = `${someOf(reshaped)} gave way to another kind of file of the same name, so nothing was compared.`;
    return {
      files: [],
      change: { ...change, candidate: {}, addedData: {}, unchecked: [...unchecked, ...files], doubts: [doubt] },
    };
  }
  const loaded = unchecked.filter((file) => !before.hashes.has(file) && Object.hasOwn(textsOf(after, [file]), file));
  const opaque = unchecked.filter((file) => !loaded.includes(file));
  if (opaque.length > 0) change.doubts.push(`Changed, but cannot be checked: ${someOf(opaque, 20)}.`);
  const causeOf = (file: ProjectPath): string[] =>
    [before, after].flatMap((tree) => (tree.withheld.has(file) ? [] : (refusalOf(tree, file) ?? []))).slice(0, 1);
  change.doubts.push(...opaque.filter((file) => layoutOf(file).isSource(file)).flatMap(causeOf));
  if (loaded.length > 0) change.doubts.push(`New, but old code may load it: ${someOf(loaded, 20)}.`);
  const readAsData = files.filter((file) => uses.quotes(posix.basename(file), layoutOf(file)));
  if (readAsData.length > 0)
    change.doubts.push(`Changed, and named by code in another language: ${someOf(readAsData)}.`);
  if (added.length > 0) change.notes.push(`Added, and run only where changed code uses it: ${someOf(added, 20)}.`);
  if (ignored.length > 0) change.notes.push(`Changed, but not code that callers run: ${someOf(ignored, 20)}.`);
  unchecked.push(...readAsData);
  for (const file of files) {
    const names = starClashes(file, old, project);
    if (names.length === 0) continue;
    change.doubts.push(`${file} gains ${someOf(names)}, which a star import also takes from another module.`);
    unchecked.push(file);
  }
  const originals = {
    ...textsOf(before, files),
    ...textsOf(
      before,
      renames.map(({ from }) => from),
    ),
  };
  return {
    files: followMoves(files, change, { originals, renames, project, isPackage: before.isPackage }),
    change,
  };
}

/** Of those that are readable modules. */
function textsOf(tree: Tree, files: ProjectPath[]): Sources {
  const modules = files.filter(
    (file) =>
      layoutOf(file).modules && layoutOf(file).isSource(file) && !tree.withheld.has(file) && isReadable(tree, file),
  );
  return Object.fromEntries(modules.map((file) => [file, candidateText(file, tree.read(file))]));
}

function versionOf(tree: Tree): NewVersion {
  const sources = [...tree.hashes.keys()].filter((file) => layoutOf(file).isSource(file) && !looksAside(tree, file));
  return { sources, ...filesOf(tree) };
}

function filesOf(tree: Tree): Files {
  const has = (file: ProjectPath): boolean => isPresent(tree, file);
  const texts = new Map<ProjectPath, string>();
  return {
    has,
    text(file) {
      if (!texts.has(file)) texts.set(file, has(file) && !tree.withheld.has(file) ? tree.read(file).toString() : "");
      return texts.get(file) ?? "";
    },
  };
}

function fateOf(
  file: ProjectPath,
  before: Tree,
  after: Tree,
  uses: Uses,
  [old, project]: [NewVersion, NewVersion],
): Fate {
  const [was, is] = [before.hashes.has(file), after.hashes.has(file)];
  const isAside = looksAside(before, file);
  if (before.withheld.has(file) || after.withheld.has(file)) return isAside ? "ignored" : "unchecked";
  const { isSource, affectsOld, modules } = layoutOf(file);
  const isQuoted = (): boolean => uses.quotes(posix.basename(file));
  const versions = (): string[] =>
    [before, after].map((tree) => (isReadable(tree, file) ? tree.read(file).toString() : ""));
  const isOwnManifest = was && (!isAside || posix.relative(before.prefix, file) === "setup.py");
  if (isOwnManifest && repointed(file, versions).length > 0) return "unchecked";
  if (!isSource(file)) {
    if (!was) return after.hashes.get(file) === "missing" ? "unchecked" : "added data";
    const isInert = prose.test(file) || Object.values(layouts).some((layout) => layout.isInert(file, versions));
    return (isAside || isInert) && !isQuoted() ? "ignored" : "unchecked";
  }
  if (isAside && !uses.imports(file))
    return uses.quotes(posix.basename(file), layoutOf(file)) ? "unchecked" : "ignored";
  if ((was && !isReadable(before, file)) || (is && !isReadable(after, file))) return "unchecked";
  if (was && is) return "searched";
  if (is) {
    const isLoaded =
      affectsOld(file, after.read(file).toString(), [...before.hashes.keys()]) || modules?.hidesImport?.(file, old);
    return isLoaded ? "unchecked" : "added";
  }
  if (!modules) return "unchecked";
  if (modules.isPublic(posix.relative(before.prefix, file)) || uses.imports(file)) return "removed";
  const isNamed = uses.quotes(posix.basename(modules.pathOf(file))) || modules.mayBeLoadedByName?.(file, project);
  return isNamed ? "unchecked" : "ignored";
}

/** What the code that callers run refers to. */
interface Uses {
  imports(file: ProjectPath): boolean;
  /** With `except`, only by code in another language than that. */
  quotes(name: string, except?: Layout): boolean;
}

function usesIn(tree: Tree): Uses {
  const inUse = [...tree.hashes]
    .filter(([file, hash]) => hash !== "missing" && !tree.withheld.has(file) && !looksAside(tree, file))
    .map(([file]) => file);
  const languages = Object.values(layouts).map((layout) => {
    const sources: Sources = Object.fromEntries(
      inUse.filter((file) => layout.isSource(file)).map((file) => [file, tree.read(file).toString()]),
    );
    return { layout, texts: Object.values(sources), imports: layout.modules?.importedBy(sources) };
  });
  return {
    imports: (file) => languages.some(({ layout, imports }) => layout === layoutOf(file) && imports?.(file)),
    quotes(name, except) {
      const isNamedIn = (text: string): boolean => text.includes(`${name}"`) || text.includes(`${name}'`);
      // A component that imports a module runs it, and does not read its text.
      const readsIt = (text: string): boolean =>
        isNamedIn(text) && (!except || isNamedIn(text.replace(/^\s*(import|\} from) .*/gm, "")));
      return languages.some(({ layout, texts }) => layout !== except && texts.some(readsIt));
    },
  };
}

export function isToolingFolder(path: string): boolean {
  return /^(tests?|docs?|\.[^/]+)\//.test(path);
}

/** Tests, and a project's tooling. Inside a Python package, `docs/` and `setup.py` are modules like any other. */
function looksAside(tree: Tree, file: ProjectPath): boolean {
  const { prefix, isPackage } = tree;
  const path = posix.relative(prefix, file);
  const isTooling =
    isToolingFolder(path) || Object.values(layouts).some((layout) => layout.isTooling(path, prefix === ""));
  const { isTestCode, isSource, modules } = layoutOf(file);
  const isNamedSo = isTestCode(file) || /(^|\/)tests\//.test(path) || (!isPackage && isTooling);
  return isNamedSo && !(isSource(file) && modules?.isOffered(file, filesOf(tree)));
}

function isReadable(tree: Tree, file: ProjectPath): boolean {
  return isPresent(tree, file) && refusalOf(tree, file) === undefined;
}

function isPresent(tree: Tree, file: ProjectPath): boolean {
  return (tree.hashes.get(file) ?? "missing") !== "missing";
}

/** Why a file that is there cannot be read as a source. */
function refusalOf(tree: Tree, file: ProjectPath): string | undefined {
  try {
    if (isPresent(tree, file)) candidateText(file, tree.read(file));
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}
