import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Specimen } from "../../languages/probing/specimen.ts";
import { Composer } from "../inputs/compose.ts";
import type { Tools } from "../inputs/draft.ts";
import { type Simplification, simpler } from "../inputs/simpler.ts";
import { withOnly } from "../inputs/values.ts";
import { Varier } from "../inputs/vary.ts";
import type { Focus } from "./focus.ts";
import type { Patience } from "./patience.ts";

const SMALL = 40;

/** Makes the scenarios to play next: fresh ones, and variations of those that got somewhere. None comes twice. */
export class Proposer {
  private readonly composer: Composer;
  private readonly varier: Varier;
  private readonly played = new Set<string>();
  private readonly simplifications = new WeakMap<Scenario, Simplification[]>();

  constructor(
    private readonly specimen: Specimen,
    private readonly tools: Tools,
    private readonly focus: Focus,
    private readonly patience: Patience,
  ) {
    this.composer = new Composer(tools, specimen.catalog.actions, (action) => focus.interest(action));
    this.varier = new Varier(tools, this.composer);
  }

  batch(size: number): Scenario[] {
    const scenarios: Scenario[] = [];
    for (let tries = 0; scenarios.length < size && tries < size * 3; tries++) {
      const scenario = this.nextScenario();
      if (this.claim(scenario)) scenarios.push(scenario);
      // A module with few possible inputs must come to an end too.
      else this.patience.count(false);
    }
    return scenarios;
  }

  /** Whether a scenario can be played and has not been. From then on it counts as played. */
  claim(scenario: Scenario): boolean {
    const script = scenario.some(({ action }) => this.focus.endless.has(action))
      ? undefined
      : this.specimen.script(scenario);
    const key = script?.length ? script.join() : undefined;
    if (!key || this.played.has(key)) return false;
    this.played.add(key);
    return true;
  }

  private nextScenario(): Scenario {
    const { random } = this.tools;
    const lead = random.chance(0.25) ? this.focus.nextLead() : undefined;
    if (lead) return this.composer.questioned(lead);
    const entry = random.chance(this.patience.tried < 150 ? 0.3 : 0.7) ? this.focus.pick() : undefined;
    if (!entry) return this.composer.fresh();
    // A change to a small scenario is more likely to hit the part that matters.
    const simplified =
      entry.size > SMALL && entry.size < SMALL * 8 && random.chance(0.2) ? this.simplified(entry.scenario) : undefined;
    if (simplified) return simplified;
    const { scenario, key, compared } = entry;
    const start = key && scenario.length > 2 && random.chance(0.4) ? withOnly(scenario, key) : scenario;
    const varied = this.varier.vary(start, compared, key?.id);
    const isStateful = this.tools.experience.stateful || varied.some(({ on }) => on);
    return isStateful && random.chance(0.15) ? this.composer.questioned(varied) : varied;
  }

  private simplified(scenario: Scenario): Scenario | undefined {
    const options = this.simplifications.get(scenario) ?? simpler(scenario).slice(0, 24).reverse();
    this.simplifications.set(scenario, options);
    return options.pop()?.make();
  }
}
