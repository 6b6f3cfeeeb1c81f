import { explainRefusal } from "../../sandbox/refusal.ts";
import type { Sources } from "../languages/types.ts";
import type { Bench, SealedRun, Trial } from "./bench.ts";
import { gist, resultOf } from "./results.ts";
import type { SetAside } from "./types.ts";

export interface Baseline {
  run: SealedRun;
  /** The ids that the candidate must pass. */
  passed: string[];
  setAside: SetAside[];
  /** Tests that hang or end the process, and would take the others with them. */
  skip: string[];
}

export interface Start {
  baseline: Baseline;
  /** Of the candidate, if it has run already. */
  firstRun?: SealedRun;
  /** The second run of each version, if those were made ahead of need. */
  secondRuns?: { original: SealedRun; candidate: SealedRun };
  /** The search has already seen the difference come back, so one failure is enough. */
  isRepeated?: boolean;
}

const leastPatienceSeconds: number = 5;
const earlyPatienceSeconds: number = 20;
const maxSkipped: number = 5;
export const firstPatienceSeconds = { generated: 30, project: 120, opaque: 900 } as const;

/** How long to wait for a test of changed code, given a run of sound code. */
export function patienceAfter({ slowestSeconds }: Pick<SealedRun, "slowestSeconds">): number {
  return leastPatienceSeconds + 10 * slowestSeconds;
}

/** Runs a suite on the original, to learn which of its tests can say anything about a candidate. */
export async function takeBaseline(bench: Bench, trial: Trial, skipped: SetAside[] = []): Promise<Baseline> {
  const skip = skipped.map(({ id }) => id);
  const patienceSeconds = firstPatienceSeconds[trial.suite.kind];
  const run = await bench.run({ ...trial, candidate: {}, skip, patienceSeconds });
  const { during, reason } = run.interruption ?? {};
  if (during !== undefined && skipped.length < maxSkipped && !skip.includes(during)) {
    return takeBaseline(bench, trial, [...skipped, { id: during, reason: `on the original, ${reason}` }]);
  }

  const results = [...run.results];
  const passed = results.filter(([, { outcome }]) => outcome === "passed").map(([id]) => id);
  const failed = results.filter(([, { outcome }]) => outcome === "failed").map(([id]) => id);
  const setAside = [...skipped, ...failed.map((id) => ({ id, reason: whyItFails(bench, resultOf(run, id).message) }))];
  setAside.push(...(run.notRun ?? []));
  if (run.interruption || (results.length === 0 && /error/i.test(run.log))) {
    const id = trial.suite.kind === "opaque" ? trial.suite.command : trial.suite.files.join(" ") || "the test command";
    setAside.push({ id, reason: whyItFails(bench, `${reason ?? ""}\n${run.log}`) });
  }
  return { run, passed, setAside, skip };
}

/**
 * Runs the candidate without waiting for the original, which has had `secondsSoFar`.
 * It counts only if it need not have known that run's result.
 */
export async function startBeside(
  bench: Bench,
  trial: Trial,
  candidate: Sources,
  pending: Promise<Baseline>,
  secondsSoFar: number,
): Promise<Start> {
  if (Object.keys(candidate).length === 0) return { baseline: await pending };
  const known = await Promise.race([pending, undefined]);
  // An original that is still running may have spent all that time on one test.
  const guess = Math.min(patienceAfter({ slowestSeconds: secondsSoFar }), firstPatienceSeconds.project);
  const patienceSeconds = Math.max(earlyPatienceSeconds, known ? patienceAfter(known.run) : guess);
  const skip = known?.skip ?? [];
  const [baseline, firstRun] = await Promise.all([pending, bench.run({ ...trial, candidate, skip, patienceSeconds })]);
  const due = Math.max(earlyPatienceSeconds, patienceAfter(baseline.run));
  const isUnfair = firstRun.interruption ? patienceSeconds < due : firstRun.slowestSeconds > due;
  return baseline.skip.length > skip.length || isUnfair ? { baseline } : { baseline, firstRun };
}

/** Runs both versions at once, the candidate with `only` these tests if any are named. If the original has any trouble it runs again alone, in case the candidate caused it. */
export async function startSideBySide(bench: Bench, trial: Trial, candidate: Sources, only?: string[]): Promise<Start> {
  if (Object.keys(candidate).length === 0) return { baseline: await takeBaseline(bench, trial) };
  const [baseline, firstRun] = await Promise.all([
    takeBaseline(bench, trial),
    bench.run({ ...trial, candidate, only, patienceSeconds: leastPatienceSeconds }),
  ]);
  if (!isClean(baseline)) return { baseline: await takeBaseline(bench, trial) };
  return wasRushed(firstRun, baseline) ? { baseline } : { baseline, firstRun };
}

/**
 * Makes all the runs that confirm a counterexample at once: the whole suite on the original, and the tests that
 * `only` names on it again and twice on the candidate. At any trouble with the original, none of them counts.
 */
export async function startConfirming(bench: Bench, trial: Trial, candidate: Sources, only: string[]): Promise<Start> {
  const run = (version: Sources): Promise<SealedRun> =>
    bench.run({ ...trial, candidate: version, only, patienceSeconds: leastPatienceSeconds });
  const [baseline, firstRun, original, again] = await Promise.all([
    takeBaseline(bench, trial),
    run(candidate),
    run({}),
    run(candidate),
  ]);
  if (!isClean(baseline) || original.exitCode !== 0) return { baseline: await takeBaseline(bench, trial) };
  if (wasRushed(firstRun, baseline) || wasRushed(again, baseline)) return { baseline };
  return { baseline, firstRun, secondRuns: { original, candidate: again } };
}

function isClean({ run, setAside }: Baseline): boolean {
  return run.exitCode === 0 && run.altered.length === 0 && setAside.length === 0;
}

function wasRushed(run: SealedRun, baseline: Baseline): boolean {
  return run.interruption !== undefined && baseline.run.slowestSeconds > leastPatienceSeconds / 10;
}

function whyItFails(bench: Bench, message: string): string {
  const refusal = explainRefusal(message, bench.sandbox);
  return `fails on the original: ${gist(message)}${refusal ? `. ${refusal}` : ""}`;
}
