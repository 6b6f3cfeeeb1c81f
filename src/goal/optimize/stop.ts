import { inSeconds } from "../../run/duration.ts";
import { count } from "../../run/words.ts";
import { areRetriesSpent, staleAttempts } from "../attempt.ts";
import type { GoalOptions, OptimizeTerms } from "../types.ts";
import type { OptimizeState, Stop } from "./state.ts";

const mostStaleAttempts: number = 5;

/** For the reports and the zip, in milliseconds. */
const handoffTime: number = 1500;

type Standing = Pick<OptimizeState, "best" | "original" | "versions" | "reserve">;

/** Why no further attempt is made, if none is. The target counts only after the first. */
export function whyStop(
  terms: OptimizeTerms,
  options: GoalOptions,
  state: Standing,
  spent: number,
  isLate: boolean = false,
): Stop | null {
  const { best, original, versions } = state;
  const budget = `The budget of ${inSeconds(terms.budget)} s`;
  if (versions.length > 0 && meetsTarget(terms, best.score)) {
    return { kind: "target", reason: `The target of ${terms.target} was met.` };
  }
  if (isLate || timeForAttempts(terms, state, spent) <= 0) {
    const reason =
      versions.length > 0
        ? `${budget} left no time for another attempt.`
        : `${budget} was spent before the first attempt: the baseline took ${inSeconds(spent)} s.`;
    return { kind: "budget", reason };
  }
  if (areRetriesSpent(options, versions.length)) {
    return { kind: "retries", reason: `--max-retries allows ${count(versions.length, "attempt")}.` };
  }
  if (staleAttempts(versions, original.version) >= mostStaleAttempts) {
    return { kind: "stale", reason: `Wukong offered nothing new in ${mostStaleAttempts} attempts in a row.` };
  }
  return null;
}

export function meetsTarget({ target, ruler }: OptimizeTerms, score: number): boolean {
  return target !== undefined && (ruler.maximize ? score >= target : score <= target);
}

/** The milliseconds that are left for measuring. */
export function timeLeft({ budget }: Pick<OptimizeTerms, "budget">, spent: number): number {
  return budget - Math.min(handoffTime, budget / 10) - spent;
}

/** A slow benchmark must not have its final measurement crowd out every attempt. */
export function timeForAttempts(terms: OptimizeTerms, { reserve }: Pick<Standing, "reserve">, spent: number): number {
  return timeLeft(terms, spent) - Math.min(1.25 * reserve, terms.budget / 4);
}
