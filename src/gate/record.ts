import { sum } from "../run/collections.ts";
import { totalCoverage } from "../run/coverage.ts";
import { defaults } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";
import type { Conclusion } from "./conclude.ts";
import type { Survey } from "./survey.ts";
import type { GateRecord } from "./types.ts";

type RunFacts = Pick<RunRecord, "id" | "startedAt" | "seconds" | "workDir">;

/** The gate's result.json: its conclusion, and the sum of the engine's runs. */
export function gateRecord(survey: Survey, runs: RunRecord[], conclusion: Conclusion, facts: RunFacts): GateRecord {
  const [first] = runs;
  const all = <T>(pick: (run: RunRecord) => T[] | undefined): T[] => runs.flatMap((run) => pick(run) ?? []);

  return {
    formatVersion: 1,
    workflow: "gate",
    ...conclusion,
    ...facts,
    root: survey.repository.root,
    mind: "embedded",
    rules: [],
    seed: survey.options.seed ?? defaults.seed,
    sandbox: first?.sandbox,
    toolchain: first?.toolchain,
    toolchains: first?.toolchains ?? [],
    files: all((run) => run.files),
    steps: [],
    leftovers: [],
    attempts: [],
    counterexamples: all((run) => run.counterexamples),
    changed: totalCoverage(runs.map(({ changed }) => changed)),
    gaps: all((run) => run.gaps),
    inputsTried: sum(runs, (run) => run.inputsTried),
    tests: {
      generated: sum(runs, ({ tests }) => tests.generated),
      project: sum(runs, ({ tests }) => tests.project),
      setAside: all(({ tests }) => tests.setAside),
    },
    failures: all((run) => run.failures),
    strength: first?.strength,
    guardrails: [],
    recheck: all((run) => run.recheck),
  };
}
