import type { Action, Scenario, Step, Value } from "../../languages/probing/inputs.ts";
import type { Composer } from "./compose.ts";
import { Draft, type Tools } from "./draft.ts";
import { fitted } from "./fit.ts";
import { copyOf, edited, valuesIn } from "./values.ts";

export const LONGEST_WALK = 26;
const MOST_ACTIONS = 8;

/** Long scenarios for what has a memory. A cache or a history goes wrong only some way in. */
export class Walks {
  constructor(
    private readonly tools: Tools,
    private readonly actions: Action[],
    private readonly composer: Composer,
  ) {}

  from(start: Action): Scenario {
    return this.tools.random.chance(0.4) ? this.amongFew(start) : this.historyOfKeys(start);
  }

  /** Asks one question about each key that the scenario has named. */
  askAboutEachKey(draft: Draft): void {
    const asking = this.tools.random.pick(
      draft.steps.filter(({ args, action }) => args.length === 1 && !args[0]?.items && !action.role),
    );
    const [key] = asking?.args ?? [];
    if (!asking || !key) return;
    const named = valuesIn(draft.steps).filter(
      ({ kind, shape }) => kind === key.kind && shape?.name === key.shape?.name,
    );
    for (const atom of [...new Set(named.map((value) => value.atom))].slice(0, 6))
      draft.push(asking.action, asking.on, [edited(key, { atom })]);
  }

  /** Many calls about a few things. */
  private amongFew(start: Action): Scenario {
    const { random, experience } = this.tools;
    const draft = new Draft(this.tools);
    const on = start.on ? draft.obtain([start.on], 1) : undefined;
    const echo = random.pick([0.4, 0.6, 0.8]);
    // Leaving some actions out lets the others pile up.
    const chosen = this.someBeside(start, random.between(3, 7));
    for (let count = random.between(6, LONGEST_WALK); count > 0 && draft.steps.length < LONGEST_WALK; count--) {
      draft.echo = draft.steps.length < 4 ? 0.15 : echo;
      if (experience.settings.length > 0 && random.chance(0.15)) this.composer.addSetting(draft);
      const step = draft.add(random.pick(chosen), on);
      if (step && step.action.role !== "open" && random.chance(0.7)) this.composer.followUp(draft, step, 2);
    }
    this.askAboutEachKey(draft);
    return draft.steps;
  }

  /** All that can be done, over and over, to one or two keys. The other values differ each time, so that a mix-up shows. */
  private historyOfKeys(start: Action): Scenario {
    const { random, experience } = this.tools;
    const draft = new Draft(this.tools);
    const on = start.on ? draft.obtain([start.on], 1) : undefined;
    const all = this.actionsBeside(start).filter((action) => !action.role && action.on === start.on);
    const chosen = all.length <= MOST_ACTIONS ? [start, ...all] : this.someBeside(start, MOST_ACTIONS);
    const deck = chosen.flatMap((action) => random.times(random.pick([1, 2, 2, 5]), () => action));
    const withKey = this.keyKeeper(random.pick([1, 1, 2]));
    const wait = random.chance(0.5) ? this.wait() : undefined;
    draft.echo = 0.05;
    for (let count = LONGEST_WALK; count > 0 && draft.steps.length < LONGEST_WALK; count--) {
      if (wait) draft.push(wait.action, undefined, wait.args.map(copyOf));
      else if (experience.settings.length > 0 && random.chance(0.15)) this.composer.addSetting(draft);
      const step = draft.add(random.pick(deck), on);
      if (!step) continue;
      step.args = step.args.map((arg, index) => (index === 0 ? withKey(arg) : arg));
      if (step.action.role !== "open" && random.chance(0.5)) this.composer.followUp(draft, step, 2);
    }
    return draft.steps;
  }

  /** Takes the first few plain values that it is given for keys, and gives one of those in place of each later one. */
  private keyKeeper(most: number): (value: Value) => Value {
    const keys: Value[] = [];
    return (value) => {
      const { shape, items, link, name, required } = value;
      if (!shape || items || link) return value;
      if (keys.length < most) keys.push(value);
      return edited(fitted(this.tools.random.pick(keys), shape) ?? value, { name, required });
    };
  }

  /** Somewhat less than a time that the code names: no one such wait is too long, but a few together are. */
  private wait(): Pick<Step, "action" | "args"> | undefined {
    const { random, experience, vocabulary } = this.tools;
    const action = experience.settings.find(({ id }) => id === "clock later");
    const [parameter] = action?.parameters ?? [];
    if (!action || !parameter) return undefined;
    const atom = Math.ceil(Math.abs(vocabulary.number() ?? 1) * random.pick([0.4, 0.6, 0.9]));
    return { action, args: [edited(new Draft(this.tools).argument(parameter), { kind: "int", atom })] };
  }

  private someBeside(start: Action, count: number): Action[] {
    return [
      start,
      ...this.tools.random.times(count, () => this.composer.pick(this.actionsBeside(start), 0.5) ?? start),
    ];
  }

  private actionsBeside({ on }: Action): Action[] {
    return on ? this.tools.experience.actionsOn(on) : this.actions;
  }
}
