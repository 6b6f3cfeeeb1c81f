import type { Action, Link, Scenario, Step } from "../../languages/probing/inputs.ts";
import { Draft, type Tools } from "./draft.ts";
import { copyOf } from "./values.ts";
import { LONGEST_WALK, Walks } from "./walks.ts";

const MOST_STEPS = 14;
const ROLE_WEIGHTS: Partial<Record<NonNullable<Action["role"]>, number>> = { adjust: 0.25, look: 0.5, close: 0.1 };

/** Builds scenarios: a call, what leads up to it, and what a caller would do with its result. */
export class Composer {
  private readonly decks = new WeakMap<Action[], Map<number, Action[]>>();
  private readonly walks: Walks;

  constructor(
    private readonly tools: Tools,
    private readonly actions: Action[],
    /** How much an action matters to the question in hand. */
    private readonly interest: (action: Action) => number,
  ) {
    this.walks = new Walks(tools, actions, this);
  }

  fresh(): Scenario {
    const { random, experience } = this.tools;
    const action = this.pick(this.actions);
    if (!action) return [];
    const start = experience.hasMemory(action) ? action : random.pick(experience.actionsOnWhatChanges(action));
    if (start && random.chance(this.actions.length > 40 ? 0.08 : 0.4)) return this.walks.from(start);
    const draft = new Draft(this.tools);
    if (experience.settings.length > 0)
      for (let count = random.pick([0, 0, 1, 1, 2, 3]); count > 0; count--) this.addSetting(draft);
    if (random.chance(experience.stateful ? 0.6 : 0.08))
      for (let count = random.between(1, 3); count > 0; count--) this.addAnything(draft, true);
    const on = action.on ? draft.obtain([action.on], 0.9) : undefined;
    if (on && action.on)
      for (let count = random.pick([0, 0, 1, 1, 2, 3, 5]); count > 0; count--) this.addOn(draft, on, action.on, true);
    const step = draft.add(action, on);
    if (!step) return draft.steps;
    this.followUp(draft, step);
    if (random.chance(0.15)) this.again(draft, step);
    if (on && action.on)
      for (let count = random.pick([0, 1, 1, 2, 3]); count > 0; count--) this.addOn(draft, on, action.on, true);
    else if (random.chance(experience.stateful ? 0.5 : 0.08)) this.addAnything(draft, false);
    return draft.steps.slice(0, MOST_STEPS);
  }

  /** The scenario, followed by calls about the very things that it named, to bring hidden state to light. */
  questioned(scenario: Scenario): Scenario {
    const draft = new Draft(this.tools, [...scenario]);
    draft.echo = 0.9;
    for (let count = this.tools.random.between(2, 6); count > 0; count--) this.addAnything(draft, false);
    if (this.tools.random.chance(0.5)) this.walks.askAboutEachKey(draft);
    return draft.steps.slice(0, LONGEST_WALK + 12);
  }

  /** One more thing that this caller might do. */
  addAnything(draft: Draft, careful: boolean): void {
    const { random, experience } = this.tools;
    const held = draft.steps
      .flatMap((step) => this.handlesIn(step))
      .filter(({ type }) => type !== "container" || random.chance(0.15));
    if (experience.settings.length > 0 && random.chance(0.25)) this.addSetting(draft);
    else if (held.length > 0 && random.chance(0.75)) {
      const { link, type } = random.pick(held);
      this.addOn(draft, link, type, careful);
    } else {
      const action = this.pick(this.actions, 1);
      const step = action && draft.add(action, undefined, careful);
      if (step) this.followUp(draft, step);
    }
  }

  /** The same call once more, perhaps after meddling with what it was given or gave back. */
  again(draft: Draft, step: Step): void {
    const { random, experience } = this.tools;
    const [tamper] = experience.actionsOn("container");
    const given = step.args.filter(
      ({ kind, form }) => (kind === "list" || kind === "map" || kind === "set") && !form?.flavour,
    );
    const isContainer = experience.handlesOf(step.action).some(({ type }) => type === "container");
    if (tamper && isContainer && random.chance(0.4)) draft.push(tamper, { step: step.id, path: "" }, []);
    else if (tamper && given.length > 0 && random.chance(0.2))
      draft.push(tamper, { step: step.id, path: "", parameter: random.pick(given).name }, []);
    if (experience.settings.length > 0 && random.chance(0.6)) this.addSetting(draft);
    const repeated = random.chance(0.7)
      ? draft.push(step.action, step.on, step.args.map(copyOf))
      : draft.add(step.action, step.on);
    if (repeated) this.followUp(draft, repeated);
  }

  /** A result that is lazy, or is itself a function, has shown nothing yet. */
  followUp(draft: Draft, step: Step, depth = 0): void {
    const { random, experience } = this.tools;
    if (depth > 3 || draft.steps.length > LONGEST_WALK) return;
    const held = this.handlesIn(step).filter(({ type }) => type !== "container");
    for (const { link, type } of held.filter(() => random.chance(1.5 / held.length))) {
      const actions = experience.actionsOn(type);
      const isObject = actions.some(({ role }) => role === "look");
      const opener = actions.find(({ role }) => role === "open");
      const count = isObject
        ? random.pick(depth > 0 ? [0, 0, 0, 1] : [0, 1, 2])
        : type.startsWith("function")
          ? random.between(1, 3)
          : random.pick([1, 1, 1, 1, 2]);
      if (opener && !isObject) this.addWith(draft, link, type, opener);
      else
        for (let index = 0; index < (type === "awaitable" ? 1 : count); index++)
          this.addOn(draft, link, type, false, depth + 1);
    }
  }

  pickAny(): Action | undefined {
    return this.pick(this.actions);
  }

  /** With a `floor`, even an action that has nothing to do with the change gets a turn: it may set the stage. */
  pick(actions: Action[], floor = 0): Action | undefined {
    const { random, experience } = this.tools;
    // Nobody can call the methods of a private class unless something hands one out.
    const isPossible = ({ on }: Action): boolean =>
      !on || actions !== this.actions || experience.producersOf(on).length > 0;
    const weight = (action: Action): number =>
      (this.interest(action) + floor) *
      (action.role ? (ROLE_WEIGHTS[action.role] ?? 1) : 1) *
      (0.15 + experience.trust(action)) *
      (isPossible(action) ? experience.cheapness(action) : 0);
    const byFloor = this.decks.get(actions) ?? new Map<number, Action[]>();
    this.decks.set(actions, byFloor);
    const deck = byFloor.get(floor) ?? [];
    byFloor.set(floor, deck);
    // Weighing hundreds of actions for each draw would cost more than the call, so several are drawn at once.
    if (deck.length === 0 && actions.length > 0)
      deck.push(...random.several(actions, weight, Math.min(actions.length, 32)));
    return deck.pop();
  }

  private addOn(draft: Draft, link: Link, type: string, careful: boolean, depth = 0): void {
    const action = this.pick(this.tools.experience.actionsOn(type), 1);
    if (!action) return;
    if (action.role === "open") this.addWith(draft, link, type, action);
    else {
      const step = draft.add(action, link, careful && this.tools.random.chance(0.5));
      if (step) this.followUp(draft, step, depth);
    }
  }

  private addWith(draft: Draft, link: Link, type: string, opener: Action): void {
    const { random, experience } = this.tools;
    draft.add(opener, link);
    if (draft.steps.length < MOST_STEPS)
      for (let count = random.between(0, 3); count > 0; count--) this.addAnything(draft, true);
    const closer = experience.actionsOn(type).find(({ role }) => role === "close");
    if (closer) draft.add(closer, link);
  }

  addSetting(draft: Draft): void {
    const { random, experience } = this.tools;
    draft.add(random.pick(experience.settings));
    if (experience.reimport && draft.steps.every(({ action }) => action.role === "setting") && random.chance(0.3))
      draft.add(experience.reimport);
  }

  private handlesIn({ id, action }: Step): { link: Link; type: string }[] {
    return this.tools.experience.handlesOf(action).map(({ path, type }) => ({ link: { step: id, path }, type }));
  }
}
