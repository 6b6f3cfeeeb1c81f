import type { BatchResult, Ruling } from "./run.ts";

/** Where a batch stands. A round is one draft: an attempt has more than one when steps are dropped from it. */
export interface Standing {
  attempt: number;
  round: number;
  /** The retries are spent, and only what can be saved of the last attempt is still being judged. */
  gaveUp: boolean;
}

export type Decision =
  | { next: "steer"; gaveUp: false }
  | { next: "prune"; gaveUp: boolean }
  | { next: "finish"; status: BatchResult["status"] };

/** How often the rules plan again without a bad step, once the retries are spent. */
export const mostReplans: number = 16;
const mostPrunings: number = 3;
export const maxRounds: number = 1 + mostReplans + mostPrunings;

export function decide(
  { outcome, blamed, violations }: Pick<Ruling, "outcome" | "blamed" | "violations">,
  { attempt, round, gaveUp }: Standing,
  { maxRetries, byRules }: { maxRetries: number; byRules: boolean },
): Decision {
  const finish = (status: BatchResult["status"]): Decision => ({
    next: "finish",
    status: gaveUp ? "needs-human" : status,
  });
  const canPrune = blamed.length > 0 && round <= (byRules ? mostReplans : 0) + mostPrunings;
  if (outcome === "kept") return finish("delivered");
  if (outcome === "unchanged") return finish(round > 1 && !byRules ? "unverified" : "unchanged");
  if (outcome === "unverified") return canPrune ? { next: "prune", gaveUp } : finish("unverified");

  // No retry can mend sources that changed under the run.
  if (violations.some(({ name }) => name === "originals-unchanged")) return finish("needs-human");
  // With no step to leave out, the rules would write the same again.
  if (byRules && blamed.length === 0) {
    return finish(
      violations.length > 0 && violations.every(({ name }) => name === "goal") ? "unchanged" : "needs-human",
    );
  }
  if (attempt <= maxRetries) return { next: "steer", gaveUp: false };
  // A rule's bad step says nothing against the other steps, which are delivered like any that pass.
  return canPrune ? { next: "prune", gaveUp: !byRules } : finish("needs-human");
}
