import { count } from "../../run/words.ts";
import { areRetriesSpent, staleAttempts } from "../attempt.ts";
import type { Clock } from "../clock.ts";
import type { DevelopOptions } from "../types.ts";
import type { Terms } from "./terms.ts";
import type { DevelopState, Entry } from "./types.ts";

type Ending = NonNullable<DevelopState["ending"]>;

/** Attempts in a row that are borne without progress. One command's exit code hides progress, so a new failure buys time. */
const patience = { sameCode: 3, sameFailure: 6, noNewPass: 20 } as const;

export const allPass: Ending = { status: "delivered", because: "All tests pass." };
export const outOfTime: Ending = { status: "needs-human", because: "The time budget was spent." };

/** Why a loop whose tests are still red must stop, if it must. */
export function givingUp(history: Entry[], baseline: string, options: DevelopOptions): Ending | undefined {
  const stop = (because: string): Ending => ({ status: "needs-human", because });
  const since = (isProgress: (entry: Entry, index: number) => boolean): number =>
    history.length - 1 - history.findLastIndex(isProgress);
  const failsAnew = ({ symptom }: Entry, index: number): boolean =>
    symptom !== undefined && history.findIndex((other) => other.symptom === symptom) === index;
  const versions = history.map(({ version }) => version);
  const sinceKept = since(({ isKept }) => isKept);

  if (areRetriesSpent(options, history.length))
    return stop(`--max-retries ${options.maxRetries} allows ${count(history.length, "attempt")}.`);
  if (Math.min(sinceKept, staleAttempts(versions, baseline)) >= patience.sameCode)
    return stop(`No progress: ${patience.sameCode} attempts in a row brought no new code that could be used.`);
  if (since((entry, index) => entry.isKept || failsAnew(entry, index)) >= patience.sameFailure)
    return stop(`No progress: ${patience.sameFailure} attempts in a row got no further.`);
  if (sinceKept >= patience.noNewPass)
    return stop(`No progress: ${patience.noNewPass} attempts in a row made no further test pass.`);
  return undefined;
}

/** As `Date.now()` counts. Undefined unless the user set a budget. */
export function deadlineOf({ agreement }: Terms, clock: Clock): number | undefined {
  const { budget } = agreement.terms;
  return budget === undefined ? undefined : Date.now() + budget - clock();
}
