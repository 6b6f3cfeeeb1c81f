import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Specimen } from "../../languages/probing/specimen.ts";
import { simpler } from "../inputs/simpler.ts";
import { type Trial, tryAll } from "./trials.ts";

const MOST_TRIES = 1200;
/** Each try of an endless call costs its whole allowance. */
const MOST_SLOW_TRIES = 60;
/** A smaller input only reads better, so calls that wait must not make it cost minutes. */
export const MOST_MS_TO_SHRINK = 10_000;

/** The smallest scenario found for which `holds` is still true. */
export async function shrink(
  specimen: Specimen,
  start: Scenario,
  holds: (trial: Trial) => Scenario | undefined,
  isSlow = false,
): Promise<Scenario> {
  let best = start;
  let left = isSlow ? MOST_SLOW_TRIES : MOST_TRIES;
  const until = performance.now() + MOST_MS_TO_SHRINK;
  const failed = new Set<string>();
  const keyOf = (scenario: Scenario): string => JSON.stringify(specimen.script(scenario));
  for (let options = simpler(best); options.length > 0 && left > 0 && performance.now() < until; ) {
    const batch = options
      .splice(0, isSlow ? 2 : 12)
      .map(({ make }) => make())
      .filter((option) => !failed.has(keyOf(option)));
    left -= batch.length;
    const trials = await tryAll(specimen, batch, { until });
    const kept = trials.map(holds);
    for (const [index, trial] of trials.entries()) if (!kept[index]) failed.add(JSON.stringify(trial.script));
    const smaller = kept.find(Boolean);
    if (smaller) [best, options] = [smaller, simpler(smaller)];
  }
  return best;
}
