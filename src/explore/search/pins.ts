import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Pin, Specimen } from "../../languages/probing/specimen.ts";
import { MOST_MS_TO_SHRINK } from "../evidence/shrink.ts";
import { type Trial, tryAll, withMasks } from "../evidence/trials.ts";
import { type Simplification, simpler } from "../inputs/simpler.ts";
import type { Entry } from "./corpus.ts";
import type { Search } from "./search.ts";

const REPEATS = 2;
const TRIES_PER_ROUND = 8;

/** Few and small scenarios that between them reach all that the search did, each with what the original does. */
export async function pinsOf(specimen: Specimen, search: Search, polish: number): Promise<Pin[]> {
  if (search.witnesses.byName.size === 0) await makeSmaller(specimen, search, polish);
  const scenarios = [...specimen.catalog.checks, ...cover(search)];
  const played = await tryAll(specimen, scenarios, { apart: true, detailed: true });
  const finished = played.filter(({ before }) => !before.ended);
  const trials = await withMasks(specimen, finished, REPEATS);
  for (const trial of trials) search.noteMasks(trial);
  const pins = trials
    .filter(({ agreed }) => agreed > 0)
    .map((trial) => pinOf(trial, trial.agreed))
    .filter(assertsSomething);
  const exposing = [...search.witnesses.byName.values()].map((witness) => ({
    ...pinOf(witness, witness.scenario.length),
    exposes: witness.difference?.aspect,
  }));
  return [...exposing, ...pins];
}

/** The corpus keeps the smallest way to each place, so offering it simpler scenarios is all that it takes. */
async function makeSmaller(specimen: Specimen, search: Search, rounds: number): Promise<void> {
  const until = performance.now() + MOST_MS_TO_SHRINK;
  if (rounds > 0)
    for (const trial of await tryAll(specimen, cover(search).flatMap(singleCalls), { until }))
      search.focus.credit(trial);
  const untried = new Map<Scenario, Simplification[]>();
  for (let round = 0; round < rounds && performance.now() < until; round++) {
    const batch = cover(search).flatMap((scenario) => {
      const options = untried.get(scenario) ?? simpler(scenario);
      untried.set(scenario, options);
      return options.splice(0, TRIES_PER_ROUND).map(({ make }) => make());
    });
    if (batch.length === 0) return;
    for (const trial of await tryAll(specimen, batch, { until })) search.focus.credit(trial);
  }
}

/** Each step by itself, or with just the step that made its object. */
function singleCalls(scenario: Scenario): Scenario[] {
  if (scenario.length < 2) return [];
  return scenario.map((step) => scenario.filter((other) => other === step || other.id === step.on?.step));
}

function pinOf({ scenario, before, masks = [] }: Trial, steps: number): Pin {
  return { scenario: scenario.slice(0, steps), reports: before.steps.slice(0, steps), masks };
}

function assertsSomething({ reports, masks }: Pin): boolean {
  return reports.some(({ seen }, step) => Object.keys(seen).some((aspect) => masks[step]?.[aspect] !== "all"));
}

/** Greedy: the scenario that adds most for its size, again and again. */
function cover({ focus }: Search): Scenario[] {
  const wanted = new Set(focus.worthPinning());
  const options = new Set([...wanted].flatMap((feature) => focus.corpus.smallestWith(feature) ?? []));
  const chosen: Entry[] = [];
  const gain = (entry: Entry): number =>
    entry.features.filter((feature) => wanted.has(feature)).length / (entry.size + 30);
  const queue = [...options].map((entry) => ({ entry, gain: gain(entry) }));
  while (wanted.size > 0 && queue.length > 0) {
    // Gains only fall, so one that still leads after being brought up to date is the best.
    const best = queue.sort((one, other) => one.gain - other.gain).pop();
    if (!best) break;
    const now = gain(best.entry);
    if (now < best.gain) {
      if (now > 0) queue.push({ entry: best.entry, gain: now });
      continue;
    }
    chosen.push(best.entry);
    for (const feature of best.entry.features) wanted.delete(feature);
  }
  const label = ({ scenario }: Entry): string =>
    scenario
      .map(({ action }) => (action.role === "setting" ? "" : action.label))
      .join(" ")
      .trim();
  return chosen
    .sort(
      (one, other) => Number(label(one) > label(other)) - Number(label(one) < label(other)) || one.size - other.size,
    )
    .map(({ scenario }) => scenario);
}
