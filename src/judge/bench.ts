import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { encodeSource } from "../languages/source.ts";
import type { Suite, TestRun, TestRunner } from "../languages/test-runner.ts";
import type { JobContext, ProjectPath, Sources, TestFile } from "../languages/types.ts";
import { removeScratch } from "../run/scratch.ts";
import { hashFiles } from "../run/workspace/index.ts";
import { isWithin } from "../run/workspace/paths.ts";
import { copySnapshot, type Listing, listSnapshot } from "./copy.ts";
import { type Seal, seal } from "./seal.ts";

/** A suite, and Bajie's files if it is his. */
export interface Trial {
  suite: Suite;
  tests: TestFile[];
  /** If set, only these files and the data around them are copied. The rest is links to the read-only snapshot. */
  subjects?: ProjectPath[];
}

export interface Sitting extends Trial {
  /** Empty for the original. */
  candidate: Sources;
  removed?: ProjectPath[];
  patienceSeconds: number;
  skip?: string[];
  only?: string[];
  trace?: ProjectPath[];
}

export interface SealedRun extends TestRun {
  /** Files whose hash after the run is not the one before it. */
  altered: string[];
  /** It executed the snapshot's version of a file under test. */
  strayed: boolean;
}

export interface Bench extends JobContext {
  runner: TestRunner;
  run(sitting: Sitting): Promise<SealedRun>;
  close(): Promise<void>;
}

/** Gives every run a fresh copy: the snapshot, the candidate's files in scope, and the tests. */
export function openBench(context: JobContext, runner: TestRunner): Bench {
  const { original, scratch } = context.workspace;
  const removals: Promise<unknown>[] = [];
  let listing: Listing | undefined;

  function fill(folder: string, { tests, candidate, subjects, removed = [] }: Sitting): Seal {
    listing ??= listSnapshot(original);
    for (const part of ["project", "generated", "home"]) mkdirSync(join(folder, part));
    const files = listing.files.filter((file) => !removed.includes(file));
    const copied = copySnapshot({ ...listing, files }, join(folder, "project"), subjects);
    for (const [file, text] of Object.entries(candidate)) {
      const bytes = copied.includes(file) ? readFileSync(join(original, file)) : new Uint8Array();
      place(join(folder, "project"), file, encodeSource(file, text, bytes));
    }
    for (const { path, text } of tests) place(join(folder, "generated"), path, text);

    const inProject = (file: ProjectPath): string => `project/${file}`;
    const placed = hashFiles(folder, [
      ...Object.keys(candidate).map(inProject),
      ...tests.map(({ path }) => `generated/${path}`),
    ]);
    const sealed = [...new Set([...copied.map(inProject), ...Object.keys(placed)])];
    return seal(folder, sealed, (file) => placed[file] ?? Object.values(hashFiles(original, [withoutPart(file)]))[0]);
  }

  async function run(sitting: Sitting): Promise<SealedRun> {
    const { suite, patienceSeconds, skip = [], only, trace = [] } = sitting;
    // Filled where no test can reach, or one that is running could put a link in the way of our writes.
    const staged = mkdtempSync(join(scratch, "run-"));
    const folder = join(runner.folder, basename(staged));
    const [root, generated, home] = [join(folder, "project"), join(folder, "generated"), join(folder, "home")];
    try {
      const sealed = fill(staged, sitting);
      renameSync(staged, folder);
      const result = await runner.run({ suite, root, generated, home, skip, only, trace, patienceSeconds });
      const underTest = sitting.subjects ?? Object.keys(sitting.candidate);
      const strayed = underTest.some((file) => result.executedInSnapshot?.has(file));
      return withoutPaths({ ...result, strayed, altered: sealed.broken(folder).map(withoutPart) }, folder);
    } finally {
      // No verdict waits for this. What cannot be removed now goes when the runner closes.
      removals.push(Promise.allSettled([staged, folder].map(removeScratch)));
    }
  }

  async function close(): Promise<void> {
    await Promise.all(removals);
    await runner.close();
  }

  return { ...context, runner, run, close };
}

function withoutPart(path: string): string {
  return path.slice(path.indexOf("/") + 1);
}

function place(folder: string, file: string, content: string | Uint8Array): void {
  const path = join(folder, file);
  if (!isWithin(folder, path)) throw new Error(`${file} lies outside the project.`);
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, content);
}

/** The copy is gone by the time that anyone reads a message. */
function withoutPaths(run: SealedRun, folder: string): SealedRun {
  const tidy = (text: string): string =>
    text.replaceAll(`${folder}/project/`, "").replaceAll(`${folder}/generated/`, "").replaceAll("../generated/", "");
  for (const result of run.results.values()) result.message = tidy(result.message);
  return { ...run, log: tidy(run.log) };
}
