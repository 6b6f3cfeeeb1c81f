import { SKIPPED } from "../../languages/probing/endings.ts";
import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Manner, Mask, Played, Script, Specimen } from "../../languages/probing/specimen.ts";
import { type Comparison, compare, NOT_ENDING } from "./compare.ts";
import { masksOf } from "./masks.ts";

/** Enough that a coin which the original tosses is all but sure to show both sides. */
const REPEATS = 12;

/** A scenario, played on both versions. */
export interface Trial extends Comparison {
  scenario: Scenario;
  script: Script;
  before: Played;
  after?: Played;
  masks?: Record<string, Mask>[];
}

export function tryAll(specimen: Specimen, scenarios: Scenario[], manner?: Manner): Promise<Trial[]> {
  return trialsOf(specimen, scenarios, (scripts) =>
    Promise.all([specimen.original.play(scripts, manner), specimen.candidate?.play(scripts, manner)]),
  );
}

/**
 * Spares the candidate the steps for which the original took too long. They are no evidence, and where a built-in has
 * replaced the loop, nothing could stop it. With two batches under way, both probes still have work.
 */
export function tryInTurn(specimen: Specimen, scenarios: Scenario[], manner: Manner = {}): Promise<Trial[]> {
  return trialsOf(specimen, scenarios, async (scripts) => {
    const began = performance.now();
    const originals = await specimen.original.play(scripts, manner);
    const finished = scripts.map((script, index) => {
      const { steps = [], ended } = originals[index] ?? {};
      const stop = ended === SKIPPED.ended ? 0 : steps.findIndex(({ cut = "" }) => NOT_ENDING.has(cut));
      return stop < 0 ? script : script.slice(0, stop);
    });
    // The candidate has as long as the original had.
    const until = manner.until && manner.until + performance.now() - began;
    return [originals, await specimen.candidate?.play(finished, { ...manner, until })];
  });
}

async function trialsOf(
  specimen: Specimen,
  scenarios: Scenario[],
  play: (scripts: Script[]) => Promise<[originals: Played[], candidates: Played[] | undefined]>,
): Promise<Trial[]> {
  const playable = scenarios.flatMap((scenario) => {
    const script = specimen.script(scenario);
    return script?.length ? [{ scenario, script }] : [];
  });
  const [originals, candidates] = await play(playable.map(({ script }) => script));
  return playable.map(({ scenario, script }, index) => {
    const [before = { steps: [] }, after] = [originals[index], candidates?.[index]];
    return { scenario, script, before, after, ...compare(scenario, before, after) };
  });
}

/** Whether a probe left it out, after slow or fatal scenarios earlier in its batch. */
export function isSkipped({ before, after }: Trial): boolean {
  return before.ended === SKIPPED.ended || after?.ended === SKIPPED.ended;
}

/** Runs the original again, elsewhere, and compares anew without what turned out to vary. */
export async function withMasks(specimen: Specimen, trials: Trial[], repeats = 1): Promise<Trial[]> {
  const scripts = trials.flatMap(({ script }) => Array.from({ length: repeats }, () => script));
  const again = await specimen.original.play(scripts, { apart: true, reordered: specimen.hasUnorderedParts });
  return trials.map(({ scenario, script, before, after }, index) => {
    const masks = masksOf([before, ...again.slice(index * repeats, (index + 1) * repeats)]);
    return { scenario, script, before, after, masks, ...compare(scenario, before, after, masks) };
  });
}

/** Plays one scenario as its saved test will be: alone, in a fresh process, with time to spare. */
export async function tryAlone(specimen: Specimen, scenario: Scenario, patient = false): Promise<Trial | undefined> {
  const trials = await tryAll(specimen, [scenario], { apart: true, detailed: true, patient });
  return trials[0]?.difference ? (await withMasks(specimen, trials, REPEATS))[0] : trials[0];
}
