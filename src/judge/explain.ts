import type { Findings } from "../explore/types.ts";
import type { Suite } from "../languages/test-runner.ts";
import { type Baseline, firstPatienceSeconds } from "./baseline.ts";
import type { Bench, SealedRun } from "./bench.ts";
import { skipAllBut } from "./compare.ts";
import { passes } from "./results.ts";
import type { TestFailure } from "./types.ts";
import { claimsOf } from "./verdict.ts";

/**
 * Ties each failure of the project's tests to the differences behind it. The versions can part only in changed code,
 * so a test is explained if each changed function that it runs on the original belongs to some difference.
 */
export async function explainFailures(
  bench: Bench,
  suite: Suite,
  failures: TestFailure[],
  baseline: Baseline,
  findings: Findings[],
): Promise<TestFailure[]> {
  if (failures.length === 0 || suite.kind === "opaque" || findings.flatMap(claimsOf).length === 0) return failures;
  const trace = findings.filter(({ inputsTried }) => inputsTried > 0).map(({ file }) => file);
  const patienceSeconds = firstPatienceSeconds.project;
  const traced = (skip: string[]): Promise<SealedRun> =>
    bench.run({ suite, tests: [], candidate: {}, skip, trace, patienceSeconds });
  const failing = failures.map(({ id }) => id).filter((id) => baseline.passed.includes(id));
  const alone = await traced(skipAllBut(baseline, failing));
  // A test may need those before it.
  const { results } = failing.every((id) => passes(alone, id)) ? alone : await traced(baseline.skip);
  return failures.map((failure) => {
    const arcs = results.get(failure.id)?.arcs ?? [];
    const causes = findings.flatMap((each) => {
      const ran = new Set(arcs.flatMap(([file, , line]) => (file === each.file ? line : [])));
      const entered = Object.entries(each.changedFunctions ?? {}).filter(([, lines]) =>
        lines.some((line) => ran.has(line)),
      );
      return entered.map(([scope]) =>
        claimsOf(each).filter(({ name, through }) =>
          [name, ...through].some((unit) => `${unit}.`.startsWith(`${scope}.`)),
        ),
      );
    });
    if (causes.length === 0 || causes.some((claims) => claims.length === 0)) return failure;
    return { ...failure, explainedBy: [...new Set(causes.flat())].map(({ file, name = "" }) => ({ file, name })) };
  });
}
