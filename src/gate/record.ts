import type { Coverage, Tally } from "../explore/types.ts";
import { defaults } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";
import type { Conclusion } from "./conclude.ts";
import type { Survey } from "./survey.ts";
import type { GateRecord } from "./types.ts";

export type RunFacts = Pick<RunRecord, "id" | "startedAt" | "seconds" | "workDir">;

/** The gate's result.json: its conclusion, and the sum of the engine's runs. */
export function gateRecord(survey: Survey, runs: RunRecord[], conclusion: Conclusion, facts: RunFacts): GateRecord {
  const [first] = runs;
  const all = <T>(pick: (run: RunRecord) => T[] | undefined): T[] => runs.flatMap((run) => pick(run) ?? []);
  const sum = (pick: (run: RunRecord) => number): number => runs.reduce((total, run) => total + pick(run), 0);
  const tally = (measure: keyof Coverage): Tally => ({
    reached: sum(({ changed }) => changed[measure].reached),
    total: sum(({ changed }) => changed[measure].total),
  });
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
    changed: { lines: tally("lines"), branches: tally("branches") },
    gaps: all((run) => run.gaps),
    inputsTried: sum((run) => run.inputsTried),
    tests: {
      generated: sum(({ tests }) => tests.generated),
      project: sum(({ tests }) => tests.project),
      setAside: all(({ tests }) => tests.setAside),
    },
    failures: all((run) => run.failures),
    strength: first?.strength,
    guardrails: [],
    recheck: all((run) => run.recheck),
  };
}
