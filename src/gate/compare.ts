import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { newTestsIn } from "../agents/tangseng/examine/new-tests.ts";
import { sortChanges, type Tree } from "../agents/tangseng/examine/sort-changes.ts";
import type { Change, Subject } from "../agents/tangseng/examine/types.ts";
import type { ProjectPath } from "../languages/types.ts";
import { UsageError } from "../run/errors.ts";
import type { RunRecord } from "../run/record.ts";
import { makeScratch, removeScratch, scratchPath } from "../run/scratch.ts";
import { newRunId } from "../run/work-folder.ts";
import { isPackage } from "../run/workspace/find-root.ts";
import { doubt, type Evidence, type Observation, together } from "./evidence.ts";
import { isRegular, type Version } from "./git/versions.ts";
import { observe } from "./observe.ts";
import { restore } from "./restore.ts";
import { belongsToTests } from "./scope.ts";
import type { Inquiry, Sorted } from "./sort.ts";
import type { Span } from "./survey.ts";
import type { GatedFile } from "./types.ts";

export type Engine = (subject: Subject) => Promise<RunRecord>;

/** Has the engine compare the old version with the old version plus the changed source, and so with the old tests. */
export async function compareSpan(inquiry: Inquiry, span: Span, sorted: Sorted, engine: Engine): Promise<Evidence> {
  const { repository, disk, read } = inquiry;
  const location = scratchPath(newRunId(), repository.root);
  const candidate = new Map(span.before);
  for (const path of [...sorted.open, ...sorted.data]) {
    const entry = span.after.get(path);
    if (entry) candidate.set(path, entry);
    else candidate.delete(path);
  }
  const treeOf = (version: Version): Tree => ({
    hashes: new Map([...version].flatMap(([path, entry]) => (isRegular(entry) ? [[path, entry.id]] : []))),
    withheld: new Set(),
    prefix: "",
    isPackage: isPackage(repository.root),
    pathOf: (path) => join(location, path),
    read: (path) => read(version, path),
  });
  const { files: all, change } = sortChanges(treeOf(span.before), treeOf(candidate), location) as Required<Subject>;
  const isWanted = (path: ProjectPath): boolean =>
    inquiry.isOwn(path, change.renames?.[path]) && !inquiry.isIgnored(path, change.renames?.[path]);
  const files = all.filter(isWanted);
  const renamed = Object.values(change.renames ?? {});
  const others = sorted.open
    .filter((path) => !all.includes(path) && !renamed.includes(path))
    .map((path): GatedFile => ({ path, status: statusWithoutRun(path, span, change) }));
  const listed = [
    ...others,
    ...all.filter((path) => !isWanted(path)).map((path): GatedFile => ({ path, status: "skipped" })),
  ];
  const doubted = others.filter(({ status }) => status === "unverified").map(({ path }) => path);
  const observations = doubtsOf(change, [...doubted, ...(change.unchecked ?? [])], sorted.open);
  if (files.length === 0) return together([{ files: listed, observations }]);

  // The gate lists added and ignored files itself.
  const notes = change.notes.filter((note) => !/^(Added|Changed),/.test(note));
  makeScratch(location);
  try {
    for (const path of Object.keys(change.addedData)) {
      mkdirSync(dirname(join(location, path)), { recursive: true });
      writeFileSync(join(location, path), read(span.after, path));
    }
    const run = await engine({
      root: repository.root,
      files,
      change: { ...change, doubts: [], notes, newTests: newTestsIn(treeOf(span.before), treeOf(span.after)) },
      isGate: true,
      config: inquiry.config,
      restore: (copy) => restore(copy, disk, span.before, [...all, ...renamed], read),
    });
    return together([{ files: listed, observations }, observe(run, change.renames ?? {}, span.before, inquiry.policy)]);
  } catch (error) {
    // A base that does not parse is no mistake of the change's author.
    if (!(error instanceof UsageError && files.some((file) => error.message.includes(`${file}:`)))) throw error;
    const unverified = files.map((path): GatedFile => ({ path, status: "unverified" }));
    const doubts = files.map((file) => doubt(file, `The old version cannot be run: ${error.message}`));
    return together([{ files: [...listed, ...unverified], observations: [...observations, ...doubts] }]);
  } finally {
    await removeScratch(location);
  }
}

function statusWithoutRun(path: ProjectPath, span: Span, change: Change): GatedFile["status"] {
  if (change.unchecked?.includes(path)) return "unverified";
  if (belongsToTests(path)) return "test";
  // Where the engine gave up before it followed any move, a file that is gone may have been renamed.
  if (change.renames === undefined && !span.after.has(path)) return "unverified";
  if (!span.before.has(path)) return "added";
  // What is left is tooling, or a private module that is gone and that nothing imports.
  return span.after.has(path) ? "not source" : "same";
}

/** Each doubt goes to the files that it names, and none is lost for naming no file. */
function doubtsOf({ doubts }: Change, unchecked: ProjectPath[], open: ProjectPath[]): Observation[] {
  const named = doubts.flatMap((message) => {
    const about = open.filter((path) => ` ${message}`.includes(` ${path}`));
    return (about.length > 0 ? about : open.slice(0, 1)).map((path) => doubt(path, message));
  });
  const unnamed = [...new Set(unchecked)].filter((path) => !named.some(({ file }) => file === path));
  return [...named, ...unnamed.map((path) => doubt(path, `${path} changed, but cannot be checked.`))];
}
