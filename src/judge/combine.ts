import { sum } from "../run/collections.ts";
import { totalCoverage } from "../run/coverage.ts";
import type { Judgement } from "./types.ts";

/** One judgement from those of several languages. The worst of them stands. */
export function combine(all: Judgement[]): Judgement {
  const having = (status: Judgement["status"]): Judgement[] => all.filter((each) => each.status === status);
  const [worst] = [...having("differs"), ...having("unverified")];

  return {
    status: worst?.status ?? "same",
    summary: worst?.summary ?? all.map(({ summary }) => summary).join(" "),
    counterexamples: all.flatMap(({ counterexamples }) => counterexamples),
    failures: all.flatMap(({ failures }) => failures),
    verdicts: all.flatMap(({ verdicts }) => verdicts ?? []),
    setAside: all.flatMap(({ setAside }) => setAside),
    gaps: all.flatMap(({ gaps }) => gaps),
    lacksOnlyReach: worst !== undefined && all.every((each) => each.status === "same" || each.lacksOnlyReach),
    missingNames: all.flatMap(({ missingNames }) => missingNames),
    changed: totalCoverage(all.map(({ changed }) => changed)),
    notes: [...new Set(all.flatMap(({ notes }) => notes))],
    passed: {
      generated: sum(all, ({ passed }) => passed.generated),
      project: sum(all, ({ passed }) => passed.project),
    },
    log: all.flatMap(({ log }) => log || []).join("\n"),
  };
}
