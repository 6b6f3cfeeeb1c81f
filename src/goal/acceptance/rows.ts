import type { SealedRun } from "../../judge/bench.ts";
import { resultOf } from "../../judge/results.ts";
import type { TestRun } from "../types.ts";

export type Row = TestRun["tests"][number];

/** A row for each test that reported, or that was under way when the run stopped. */
export function rowsOf(run: SealedRun): Row[] {
  const rows = [...run.results].map(
    ([id, { outcome, message }]): Row => ({ id, outcome, ...(message && { message }) }),
  );
  const { during, reason } = run.interruption ?? {};
  if (during && !run.results.has(during)) rows.push({ id: during, outcome: "failed", message: reason });
  return rows;
}

/** The expected tests that never reported. A file that did not load at baseline is stood for by the tests in it. */
export function missingRows(rows: Row[], expected: string[], runs: SealedRun[]): Row[] {
  const ids = new Set(rows.map(({ id }) => id));
  const last = runs.find((run) => run.exitCode !== 0 || run.interruption) ?? runs[0];
  return expected
    .filter((id) => !ids.has(id) && !rows.some((row) => liesIn(row.id, id)))
    .map((id) => ({ id, outcome: "missing", message: last && resultOf(last, id).message }));
}

export function liesIn(id: string, container: string): boolean {
  return id.startsWith(`${container}::`) || id.startsWith(`${container}/`);
}
