import { uniqueBy } from "../run/collections.ts";
import { type Start, startConfirming, startSideBySide } from "./baseline.ts";
import type { Bench, Trial } from "./bench.ts";
import { type Comparison, compare, nothingCompared } from "./compare.ts";
import type { JudgeRequest } from "./types.ts";
import { claimsOf, isAmong } from "./verdict.ts";
import { doubtsAboutWritten } from "./written-suite.ts";

/** What Bajie's suites say about a candidate. */
export async function judgeGenerated(bench: Bench, request: JudgeRequest): Promise<Comparison> {
  const comparison = await runSuites(bench, request);
  return { ...comparison, doubts: [...comparison.doubts, ...doubtsAboutWritten(comparison, request.findings)] };
}

async function runSuites(bench: Bench, request: JudgeRequest): Promise<Comparison> {
  const { findings, candidate } = request;
  const tests = uniqueBy(
    findings.flatMap((each) => each.tests),
    ({ path }) => path,
  );
  const files = bench.runner.suitesAmong(tests);
  if (files.length === 0) return nothingCompared();

  const witnesses = findings.flatMap(claimsOf).map(({ test }) => test);
  const isSteady = findings.every((each) => each.isSteady || claimsOf(each).length === 0);
  const begin = async (trial: Trial): Promise<Start> => {
    if (witnesses.length === 0) return startSideBySide(bench, trial, candidate);
    if (!isSteady) return startConfirming(bench, trial, candidate, witnesses);
    const start = await startSideBySide(bench, trial, candidate, witnesses);
    return { ...start, isRepeated: start.firstRun !== undefined && !start.firstRun.interruption };
  };
  const subjects = [...findings.map(({ file }) => file), ...Object.keys(candidate)];
  let trial: Trial = { suite: { kind: "generated", files }, tests, subjects };
  let start = await begin(trial);
  // Code that writes to a linked folder, or follows the link back to the snapshot, needs a whole copy.
  if (start.baseline.setAside.length > 0 || start.baseline.run.strayed) {
    trial = { ...trial, subjects: undefined };
    start = await begin(trial);
  }
  if (witnesses.length === 0) return compare(bench, trial, candidate, start);
  const { baseline } = start;
  return (await byWitnesses(bench, trial, request, start)) ?? compare(bench, trial, candidate, { baseline });
}

/** A counterexample's test settles it alone. Where the candidate hangs, each other test would have to be waited for. */
async function byWitnesses(
  bench: Bench,
  trial: Trial,
  { findings, candidate, isGate }: JudgeRequest,
  { baseline, ...runs }: Start,
): Promise<Comparison | undefined> {
  const passed = baseline.passed.filter((id) =>
    findings.some((each) => claimsOf(each).some(({ test }) => isAmong([id], bench.runner, each, test))),
  );
  if (passed.length === 0) return undefined;
  const skip = [...baseline.skip, ...baseline.passed.filter((id) => !passed.includes(id))];
  const comparison = await compare(bench, trial, candidate, { ...runs, baseline: { ...baseline, passed, skip } });
  if (comparison.failures.length === 0) return undefined;
  if (!isGate) return comparison;
  // The differences may be intended, and then the other tests are the evidence for the rest.
  const others = baseline.passed.filter((id) => !passed.includes(id));
  const rest = await compare(bench, trial, candidate, {
    baseline: { ...baseline, passed: others, skip: [...baseline.skip, ...passed] },
  });
  return {
    ...rest,
    passed: [...comparison.passed, ...rest.passed],
    failures: [...comparison.failures, ...rest.failures],
    doubts: [...comparison.doubts, ...rest.doubts],
    log: comparison.log,
  };
}
