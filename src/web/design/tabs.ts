import { groupBy } from "../../run/collections.ts";
import type { PhaseRecord } from "../../skills/types.ts";
import type { Tab } from "./api.ts";

/** The first of these that any phase has is its tab's. */
const precedence: Tab["status"][] = ["running", "failed", "stale", "waiting"];

export function tabsOf(all: PhaseRecord[], isBusy: boolean): Tab[] {
  // A run that was killed leaves its phase marked as running.
  const phases = all.map(
    (phase): PhaseRecord =>
      phase.status === "running" && !isBusy ? { ...phase, status: "waiting", summary: "Interrupted." } : phase,
  );
  return [...groupBy(phases, ({ group }) => group)].map(([name, own]) => {
    const needs = own.flatMap((phase) => phase.needs);
    const unmet = phases.find((each) => each.group !== name && needs.includes(each.name) && each.status !== "complete");
    return {
      name,
      status: precedence.find((status) => own.some((phase) => phase.status === status)) ?? "complete",
      gate: unmet && `It builds on ${unmet.group}, which is not complete. Finish that first.`,
      phases: own,
    };
  });
}
