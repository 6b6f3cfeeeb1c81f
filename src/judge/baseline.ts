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
}

export const leastPatienceSeconds: number = 5;
const maxSkipped: number = 5;
export const firstPatienceSeconds = { generated: 30, project: 120, opaque: 900 } as const;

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
  if (run.interruption || (results.length === 0 && /error/i.test(run.log))) {
    const id = trial.suite.kind === "opaque" ? trial.suite.command : trial.suite.files.join(" ") || "the test command";
    setAside.push({ id, reason: whyItFails(bench, `${reason ?? ""}\n${run.log}`) });
  }
  return { run, passed, setAside, skip };
}

/** Runs both versions at once. If the original has any trouble it runs again alone, in case the candidate caused it. */
export async function startSideBySide(bench: Bench, trial: Trial, candidate: Sources): Promise<Start> {
  if (Object.keys(candidate).length === 0) return { baseline: await takeBaseline(bench, trial) };
  const [baseline, firstRun] = await Promise.all([
    takeBaseline(bench, trial),
    bench.run({ ...trial, candidate, patienceSeconds: leastPatienceSeconds }),
  ]);
  const { exitCode, altered, slowestSeconds } = baseline.run;
  const isClean = exitCode === 0 && altered.length === 0 && baseline.setAside.length === 0;
  if (!isClean) return { baseline: await takeBaseline(bench, trial) };
  const wasRushed = firstRun.interruption !== undefined && slowestSeconds > leastPatienceSeconds / 10;
  return wasRushed ? { baseline } : { baseline, firstRun };
}

function whyItFails(bench: Bench, message: string): string {
  const refusal = explainRefusal(message, bench.sandbox);
  return `fails on the original: ${gist(message)}${refusal ? `. ${refusal}` : ""}`;
}
