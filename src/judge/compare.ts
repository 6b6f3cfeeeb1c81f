import { readSourceIfPresent } from "../languages/source.ts";
import type { ProjectPath, Sources } from "../languages/types.ts";
import { type Baseline, firstPatienceSeconds, patienceAfter, type Start } from "./baseline.ts";
import type { Bench, SealedRun, Trial } from "./bench.ts";
import { passes, resultOf } from "./results.ts";
import type { SetAside, TestFailure } from "./types.ts";

/** What one suite says about a candidate. */
export interface Comparison {
  /** Ids that passed on both versions. */
  passed: string[];
  failures: TestFailure[];
  setAside: SetAside[];
  missingNames: SetAside[];
  /** Reasons not to say `same`, short of a failure. */
  doubts: string[];
  notes: string[];
  /** The files that the suite was seen to execute: with a candidate, those of its files that ran in both versions. */
  executed: ProjectPath[];
  /** The candidate's files that ran, though their originals did not. */
  firstExecuted: ProjectPath[];
  /** Tests that no run of this suite may start. */
  skip: string[];
  log: string;
}

/** How often a failure must come back. Bajie's suites control clock and randomness; a project's may not. */
const confirmations = { generated: 1, project: 3, opaque: 2 } as const;
/** How often the original runs again to show that a test which flickers on the candidate does so there too. */
const flickerRounds: number = 8;
const longestSkipList: number = 60_000;

export function nothingCompared(): Comparison {
  return {
    passed: [],
    failures: [],
    setAside: [],
    missingNames: [],
    doubts: [],
    notes: [],
    executed: [],
    firstExecuted: [],
    skip: [],
    log: "",
  };
}

export async function compare(
  bench: Bench,
  trial: Trial,
  candidate: Sources,
  { baseline, firstRun, secondRuns, isRepeated }: Start,
): Promise<Comparison> {
  const { skip, passed: expected } = baseline;
  const comparison = { ...nothingCompared(), skip, setAside: [...baseline.setAside], log: baseline.run.log };
  const executedBefore = [...(baseline.run.executed ?? [])];
  if (Object.keys(candidate).length === 0 || expected.length === 0) {
    return { ...comparison, passed: expected, executed: expected.length > 0 ? executedBefore : [] };
  }

  const patienceSeconds = patienceAfter(baseline.run);
  const runCandidate = (): Promise<SealedRun> => bench.run({ ...trial, candidate, skip, patienceSeconds });
  const runOriginal = (): Promise<SealedRun> =>
    bench.run({ ...trial, candidate: {}, skip, patienceSeconds: firstPatienceSeconds[trial.suite.kind] });
  const run = firstRun ?? (await runCandidate());
  const origin = trial.suite.kind === "generated" ? "generated" : "project";

  const removed = expected.filter((id) => !passes(run, id)).flatMap((id) => namesRemoved(bench, candidate, run, id));
  comparison.setAside.push(...removed);
  const suspects = new Set(
    [...complaints(baseline, run).keys()].filter((id) => !removed.some((each) => each.id === id)),
  );
  const flickering = new Set<string>();
  const isConfirmed =
    isRepeated || (await failAlone(bench, { ...trial, candidate, patienceSeconds }, baseline, [...suspects]));
  for (let round = 0; round < (flickering.size > 0 ? flickerRounds : confirmations[trial.suite.kind]); round++) {
    if (suspects.size === 0 || isConfirmed) break;
    const made = round === 0 ? secondRuns : undefined;
    const again = complaints(baseline, made?.original ?? (await runOriginal()));
    for (const id of suspects) {
      if (!again.has(id)) continue;
      suspects.delete(id);
      comparison.setAside.push({ id, reason: "flickers on the original: it passed once and failed once" });
    }
    if (round >= confirmations[trial.suite.kind] || suspects.size === 0) continue;
    const repeated = complaints(baseline, made?.candidate ?? (await runCandidate()));
    for (const id of suspects) if (!repeated.has(id)) flickering.add(id);
  }

  for (const [id, message] of complaints(baseline, run)) {
    if (!suspects.has(id)) continue;
    if (flickering.has(id))
      comparison.doubts.push(`${id} always passed on the original, but only sometimes on the candidate.`);
    else comparison.failures.push({ id, origin, message });
  }
  if (run.strayed) comparison.doubts.push(`The ${origin} tests loaded the original in place of the candidate.`);
  const missed = Object.keys(candidate).filter((file) => executedBefore.includes(file) && !run.executed?.has(file));
  if (comparison.failures.length === 0 && removed.length === 0) {
    comparison.doubts.push(
      ...missed.map((file) => `The ${origin} tests ran the original ${file}, but not the candidate's.`),
    );
  }
  return {
    ...comparison,
    missingNames: removed,
    passed: expected.filter((id) => passes(run, id)),
    executed: executedBefore.filter((file) => file in candidate && run.executed?.has(file)),
    firstExecuted: Object.keys(candidate).filter((file) => !executedBefore.includes(file) && run.executed?.has(file)),
    log: run.log,
  };
}

/** The quick way to confirm failures, without the rest of the suite. Whatever it leaves in doubt, whole runs decide. */
async function failAlone(
  bench: Bench,
  trial: Parameters<Bench["run"]>[0],
  baseline: Baseline,
  suspects: string[],
): Promise<boolean> {
  if (trial.suite.kind !== "project" || suspects.length === 0 || !suspects.every((id) => baseline.passed.includes(id)))
    return false;
  // With the network open, two runs could meet on one port.
  if (bench.sandbox.widening.network) return false;
  const skip = skipAllBut(baseline, suspects);
  for (let round = 0; round < confirmations.project; round++) {
    const [before, after] = await Promise.all([
      bench.run({ ...trial, candidate: {}, skip }),
      bench.run({ ...trial, skip }),
    ]);
    if (!suspects.every((id) => passes(before, id) && !passes(after, id))) return false;
  }
  return true;
}

/** A runner may take the ids on its command line, so in a very large suite nothing more is skipped. */
export function skipAllBut({ skip, passed }: Pick<Baseline, "skip" | "passed">, wanted: string[]): string[] {
  const others = passed.filter((id) => !wanted.includes(id));
  return others.join().length > longestSkipList ? skip : [...skip, ...others];
}

/** By id, each way in which a run falls short of the baseline. */
function complaints(baseline: Baseline, run: SealedRun): Map<string, string> {
  const failed = baseline.passed.filter((id) => !passes(run, id));
  const found = new Map(failed.map((id) => [id, resultOf(run, id).message]));
  for (const file of run.altered.filter((each) => !baseline.run.altered.includes(each))) {
    found.set(file, "the run changed this file, which the original leaves alone");
  }
  const endsWorse =
    (run.interruption && !baseline.run.interruption) || (run.exitCode !== 0 && baseline.run.exitCode === 0);
  if (found.size === 0 && endsWorse)
    found.set("the test run", run.interruption?.reason ?? `it exited with ${run.exitCode}`);
  return found;
}

function namesRemoved({ runner, workspace }: Bench, candidate: Sources, run: SealedRun, id: string): SetAside[] {
  const failure = resultOf(run, id);
  for (const [file, after] of Object.entries(candidate)) {
    const before = readSourceIfPresent(workspace, file);
    const name = runner.removedPrivateName(failure, { before, after });
    if (name)
      return [{ id, reason: `fails only because it uses the private name ${name}, which ${file} no longer has` }];
  }
  return [];
}
