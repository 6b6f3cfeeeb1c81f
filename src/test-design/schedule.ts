import type { Artifacts, Case, Schedule } from "./artifacts.ts";

type Estimate = Artifacts["plan"]["estimates"][number];

/**
 * The most urgent case first, but after those that it waits for. A case takes its estimate once
 * on each of its platforms. The plan must have passed its checks.
 */
export function schedule(plan: Artifacts["plan"], cases: Case[], platforms: string[]): Schedule {
  const estimateOf = new Map(plan.estimates.flatMap((it) => it.cases.map((id) => [id, it])));
  const byUrgency = cases.toSorted((a, b) => a.priority.localeCompare(b.priority));
  const placed = new Set<string>();
  const result: Schedule = { rows: [], minutesByPriority: {}, minutes: 0 };

  function place({ id, priority, platforms: own }: Case): void {
    const estimate = estimateOf.get(id);
    if (!estimate || placed.has(id)) return;
    placed.add(id);
    for (const other of byUrgency) {
      if (estimate.after.includes(estimateOf.get(other.id)?.id ?? "")) place(other);
    }
    const minutes = rounded(estimate.minutes * (own.length || platforms.length || 1));
    result.rows.push({ order: result.rows.length + 1, case: id, priority, minutes });
    result.minutesByPriority[priority] = rounded((result.minutesByPriority[priority] ?? 0) + minutes);
    result.minutes = rounded(result.minutes + minutes);
  }

  for (const each of byUrgency) place(each);
  return result;
}

export function waitsForItself(estimate: Estimate, estimates: Estimate[]): boolean {
  const awaited = new Set(estimate.after);
  for (const id of awaited) {
    for (const next of estimates.find((other) => other.id === id)?.after ?? []) awaited.add(next);
  }
  return awaited.has(estimate.id);
}

function rounded(minutes: number): number {
  return Math.round(minutes * 100) / 100;
}
