import type { Scenario, Step } from "../../languages/probing/inputs.ts";
import type { Compared } from "../../languages/probing/specimen.ts";
import type { Random } from "../inputs/random.ts";

const MOST_OTHERS = 6;

export interface Entry {
  scenario: Scenario;
  size: number;
  /** Its last call raised nothing. */
  returned: boolean;
  /** The points that it reached, and numbers for the outcomes that it had. */
  features: number[];
  /** For each feature, the step at which it first showed. */
  steps: number[];
  /** Their points are features. */
  compared: Compared[];
}

/** A scenario to vary, and the step in it that earned it the turn. */
export interface Pick extends Entry {
  key: Step | undefined;
}

interface Holders {
  feature: number;
  smallest: Entry;
  /** Kept for variety: the smallest way to a place is seldom the one that shows a fault there. */
  others: Entry[];
  count: number;
  picks: number;
}

/** For each thing that was seen to happen, scenarios that make it happen. */
export class Corpus {
  private readonly holders = new Map<number, Holders>();

  constructor(private readonly random: Random) {}

  get features(): number[] {
    return [...this.holders.keys()];
  }

  smallestWith(feature: number): Entry | undefined {
    return this.holders.get(feature)?.smallest;
  }

  allWith(feature: number): Entry[] {
    const known = this.holders.get(feature);
    return known ? [known.smallest, ...known.others] : [];
  }

  /** Returns the features that are new. */
  add(entry: Entry): number[] {
    const { random } = this;
    const fresh: number[] = [];
    for (const feature of entry.features) {
      const known = this.holders.get(feature);
      if (!known) {
        this.holders.set(feature, { feature, smallest: entry, others: [entry], count: 1, picks: 0 });
        fresh.push(feature);
        continue;
      }
      known.count++;
      if (entry.size < known.smallest.size) known.smallest = entry;
      const isWorthKeeping =
        entry.size < known.smallest.size * 2 + 80 &&
        random.chance(Math.max(entry.compared.length > 0 ? 0.25 : 0.01, 3 / known.count));
      if (isWorthKeeping) random.keep(known.others, entry, MOST_OTHERS);
    }
    return fresh;
  }

  /** A scenario with one of these features, leaning to the rare and the little tried. */
  pick(features: number[]): Pick | undefined {
    const { random } = this;
    const drawn = random
      .times(Math.min(features.length, 6), () => this.holders.get(random.pick(features)))
      .filter((known) => known !== undefined);
    if (drawn.length === 0) return undefined;
    const known = random.weighted(drawn, ({ count, picks }) => 1 / ((count + 3) ** 0.8 * (picks + 3) ** 0.3));
    known.picks++;
    const entry = random.chance(0.5) ? known.smallest : random.pick(known.others);
    return { ...entry, key: entry.scenario[entry.steps[entry.features.indexOf(known.feature)] ?? -1] };
  }
}
