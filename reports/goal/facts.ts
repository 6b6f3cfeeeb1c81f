import type { DevelopRecord, GoalRecord, OptimizeRecord, Saved, TestRun } from "../../src/goal/types.ts";
import { type Figure, hasPatch, type Tone, type Verdict, verdicts } from "../facts.ts";
import { count, number } from "../text.ts";

// What the terminal, the reports and the chart all say about `develop` and `optimize`.

type TestOutcome = TestRun["tests"][number]["outcome"];

const meanings: Record<GoalRecord["workflow"], Partial<Record<GoalRecord["status"], string>>> = {
  develop: {
    delivered: "The agreed tests pass, and they were locked while the code changed. They show only what they ran.",
    "needs-human": "Some of the agreed tests still fail. The best version so far is handed over.",
  },
  optimize: {
    delivered: "The gain cleared the noise, on a ruler that was fixed before the first measurement.",
    unchanged: "No attempt showed a verified gain, so there is nothing to apply.",
    failed: "The target was missed. The best verified version is handed over.",
  },
};

export const tones: Record<TestOutcome | GoalRecord["attempts"][number]["outcome"], Tone> = {
  passed: "good",
  failed: "bad",
  skipped: "warn",
  missing: "warn",
  kept: "good",
  rejected: "warn",
  invalid: "bad",
};

export function goalVerdict({ workflow, status }: GoalRecord): Verdict {
  return { ...verdicts[status], meaning: meanings[workflow][status] ?? verdicts[status].meaning };
}

/** An unfinished `develop` hands its code over too, but does not invite the user to apply it. */
export function isApplicable(record: GoalRecord): boolean {
  return hasPatch(record) && (record.status === "delivered" || record.workflow === "optimize");
}

interface TestRow {
  id: string;
  before: TestOutcome;
  after: TestOutcome;
}

/** Open failures come first, then the tests that turned. */
export function testRows({ baseline, final }: DevelopRecord): TestRow[] {
  const outcomes = ({ tests }: Saved<TestRun>): Map<string, TestOutcome> =>
    new Map(tests.map(({ id, outcome }) => [id, outcome]));
  const [before, after] = [outcomes(baseline), outcomes(final)];
  const isPartOf = (id: string, file: string): boolean =>
    id.startsWith(file) && /^(::| > )/.test(id.slice(file.length));
  // A file that did not load has one row, which stands for each of the tests that it holds.
  const unloaded = [...before.keys()].filter((id) => !after.has(id) && [...after.keys()].some((a) => isPartOf(a, id)));
  const rank = (row: TestRow): number => (isOpen(row.after) ? 0 : row.before !== row.after ? 1 : 2);
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((id) => !unloaded.includes(id))
    .map((id): TestRow => {
      const atBaseline = before.get(id) ?? before.get(unloaded.find((file) => isPartOf(id, file)) ?? "");
      return { id, before: atBaseline ?? "missing", after: after.get(id) ?? "missing" };
    })
    .sort((a, b) => rank(a) - rank(b));
}

export function isOpen(outcome: TestOutcome): boolean {
  return outcome === "failed" || outcome === "missing";
}

export function passing(rows: TestRow[], side: "before" | "after"): string {
  return `${number(rows.filter((row) => row[side] === "passed").length)} of ${number(rows.length)}`;
}

/** Four significant digits, but every digit of a whole number. */
export function score(value: number | null | undefined): string {
  if (value === null || value === undefined) return "none";
  if (Math.abs(value) >= 1000) return number(Math.round(value));
  return String(Number(value.toPrecision(4)));
}

export function deliveredScore({ attempts, delivered }: OptimizeRecord): number | undefined {
  return attempts.find((attempt) => attempt.number === delivered)?.score ?? undefined;
}

/** The score that the status rests on: that of the final measurement, if there was time for one. */
export function standingScore(record: OptimizeRecord): number | undefined {
  const whenKept = deliveredScore(record);
  return whenKept === undefined ? undefined : (record.final?.score ?? whenKept);
}

export function goalFigures(record: GoalRecord): Figure[] {
  const outcomes = (["kept", "rejected", "invalid"] as const).flatMap((outcome) => {
    const { length } = record.attempts.filter((attempt) => attempt.outcome === outcome);
    return length > 0 ? `${number(length)} ${outcome}` : [];
  });
  const changed = record.files.filter((file) => file.originalHash !== file.resultHash).length;
  return [
    ...(record.workflow === "develop" ? testFigures(record) : scoreFigures(record)),
    { label: "attempts", value: outcomes.join(", ") || "none" },
    ...(changed > 0 ? [{ label: "changed", value: count(changed, "file") }] : []),
  ];
}

function testFigures(record: DevelopRecord): Figure[] {
  const rows = testRows(record);
  return [
    { label: "passed at baseline", value: passing(rows, "before") },
    { label: "passed at the end", value: passing(rows, "after") },
  ];
}

function scoreFigures(record: OptimizeRecord): Figure[] {
  const { baseline, final, agreement } = record;
  const [best, from] = [standingScore(record), baseline.score];
  const change = best !== undefined && from ? (100 * (best - from)) / Math.abs(from) : undefined;
  const trend = change === undefined ? "" : ` (${change > 0 ? "+" : ""}${change.toFixed(1)}%)`;
  const all: [string, string | false][] = [
    ["baseline", score(from)],
    ["when kept", best !== undefined && final !== undefined && score(deliveredScore(record))],
    [final ? "measured again" : "best verified", best !== undefined && `${score(best)}${trend}`],
    ["target", agreement.terms.target !== undefined && score(agreement.terms.target)],
  ];
  return all.flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

export function duration(seconds: number): string {
  return seconds < 100 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
