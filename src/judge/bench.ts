import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { encodeSource } from "../languages/python/project/index.ts";
import type { Suite, TestRun, TestRunner } from "../languages/test-runner.ts";
import type { JobContext, ProjectPath, Sources, TestFile } from "../languages/types.ts";
import { type Hashes, hashFiles } from "../run/workspace/index.ts";
import { isWithin } from "../run/workspace/paths.ts";
import { removeFolder } from "../run/workspace/remove-folder.ts";
import { copyEntry } from "../run/workspace/snapshot.ts";

/** A suite, and Bajie's files if it is his. */
export interface Trial {
  suite: Suite;
  tests: TestFile[];
}

export interface Sitting extends Trial {
  /** Empty for the original. */
  candidate: Sources;
  patienceSeconds: number;
  skip?: string[];
  trace?: ProjectPath[];
}

export interface SealedRun extends TestRun {
  /** Files whose hash after the run is not the one before it. */
  altered: string[];
}

export interface Bench extends JobContext {
  runner: TestRunner;
  run(sitting: Sitting): Promise<SealedRun>;
}

/** Gives every run a fresh copy: the snapshot, the candidate's files in scope, and the tests. */
export function openBench(context: JobContext, runner: TestRunner): Bench {
  const { original } = context.workspace;
  let listing: ProjectPath[] | undefined;

  async function run({ suite, tests, candidate, patienceSeconds, skip = [], trace = [] }: Sitting): Promise<SealedRun> {
    listing ??= filesUnder(original);
    const folder = mkdtempSync(join(runner.folder, "run-"));
    const [root, generated, home] = [join(folder, "project"), join(folder, "generated"), join(folder, "home")];
    try {
      for (const each of [root, generated, home]) mkdirSync(each);
      for (const file of listing) copyEntry(original, root, file);
      for (const [file, text] of Object.entries(candidate)) {
        const bytes = listing.includes(file) ? readFileSync(join(original, file)) : new Uint8Array();
        place(root, file, encodeSource(text, bytes));
      }
      for (const { path, text } of tests) place(generated, path, text);

      const files = [...new Set([...listing, ...Object.keys(candidate)])];
      const seal = (): Hashes => ({
        ...hashFiles(root, files),
        ...hashFiles(
          root,
          tests.map(({ path }) => `../generated/${path}`),
        ),
      });
      const before = seal();
      const result = await runner.run({ suite, root, generated, home, skip, trace, patienceSeconds });
      const after = seal();
      const altered = Object.keys(before).filter((file) => before[file] !== after[file]);
      return withoutPaths({ ...result, altered }, folder);
    } finally {
      removeFolder(folder);
    }
  }

  return { ...context, runner, run };
}

function filesUnder(folder: string, top: string = folder): ProjectPath[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === "__pycache__") return [];
    return entry.isDirectory() ? filesUnder(path, top) : relative(top, path);
  });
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
  return { ...run, log: tidy(run.log), altered: run.altered.map(tidy) };
}
