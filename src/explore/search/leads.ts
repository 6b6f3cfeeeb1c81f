import type { Report } from "../../languages/probing/specimen.ts";
import type { Trial } from "../evidence/trials.ts";

/**
 * The first step at which the versions' private state drifts apart: one changed it and the other did not, or a part
 * that was alike is no longer. No caller has seen that yet, but the right question would show it.
 */
export function leadIn({ before, after, agreed }: Trial): { step: number; kind: string } | undefined {
  for (let step = 0; after && step < agreed; step++) {
    if (!before.steps[step]?.inner && !after.steps[step]?.inner) continue;
    const [old, now] = [before, after].map(({ steps }) => ({
      was: steps[step - 1]?.inner ?? {},
      is: steps[step]?.inner ?? {},
    }));
    if (!old || !now) break;
    const parted = Object.keys(old.is).find(
      (name) => name in now.is && old.is[name] !== now.is[name] && old.was[name] === now.was[name],
    );
    if (parted) return { step, kind: parted };
    if (step > 0 && hasMoved(old.was, old.is) !== hasMoved(now.was, now.is)) return { step, kind: "moved" };
  }
  return undefined;
}

function hasMoved(was: NonNullable<Report["inner"]>, is: NonNullable<Report["inner"]>): boolean {
  return Object.keys(is).some((name) => was[name] !== is[name]);
}
