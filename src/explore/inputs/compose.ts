import type { Action, Link, Scenario, Step } from "../../languages/probing/inputs.ts";
import { Draft, type Tools } from "./draft.ts";

const MOST_STEPS = 14;
export const LONGEST_WALK = 26;
const ROLE_WEIGHTS: Partial<Record<NonNullable<Action["role"]>, number>> = { adjust: 0.25, look: 0.5, close: 0.1 };

/** Builds scenarios: a call, what leads up to it, and what a caller would do with its result. */
export class Composer {
  constructor(
    private readonly tools: Tools,
    private readonly actions: Action[],
    /** How much an action matters to the question in hand. */
    private readonly interest: (action: Action) => number,
  ) {}

  fresh(): Scenario {
    const { random, experience } = this.tools;
    const draft = new Draft(this.tools);
    const action = this.pick(this.actions);
    if (!action) return [];
    if (experience.hasMemory(action) && random.chance(0.3)) return this.walk(draft, action);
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
    return draft.steps.slice(0, LONGEST_WALK + 6);
  }

  /** One more thing that this caller might do. */
  addAnything(draft: Draft, careful: boolean): void {
    const { random, experience } = this.tools;
    const held = draft.steps.flatMap((step) => this.handlesIn(step));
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
      ? draft.push(step.action, step.on, structuredArguments(step))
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

  private pick(actions: Action[], floor = 0): Action | undefined {
    const { random, experience } = this.tools;
    if (actions.length === 0) return undefined;
    const weight = (action: Action): number =>
      (this.interest(action) + floor) *
      (action.role ? (ROLE_WEIGHTS[action.role] ?? 1) : 1) *
      (0.15 + experience.trust(action));
    // A big module has hundreds, and weighing a few of them at a time does just as well.
    return random.weighted(actions.length > 40 ? random.times(40, () => random.pick(actions)) : actions, weight);
  }

  /** Many calls about a few things. A cache or a history goes wrong only some way in. */
  private walk(draft: Draft, start: Action): Scenario {
    const { random, experience } = this.tools;
    const on = start.on ? draft.obtain([start.on], 1) : undefined;
    const options = start.on ? experience.actionsOn(start.on) : this.actions.filter((action) => !action.on);
    // Leaving some actions out lets the others pile up.
    const chosen = [start, ...random.times(random.between(2, 6), () => this.pick(options, 0.5) ?? start)];
    for (let count = random.between(6, LONGEST_WALK); count > 0 && draft.steps.length < LONGEST_WALK; count--) {
      draft.echo = draft.steps.length < 5 ? 0.2 : 0.75;
      if (experience.settings.length > 0 && random.chance(0.15)) this.addSetting(draft);
      const step = draft.add(random.pick(chosen), on);
      if (step && step.action.role !== "open" && random.chance(0.7)) this.followUp(draft, step, 2);
    }
    return draft.steps;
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

  private addSetting(draft: Draft): void {
    const { random, experience } = this.tools;
    draft.add(random.pick(experience.settings));
    if (experience.reimport && draft.steps.every(({ action }) => action.role === "setting") && random.chance(0.3))
      draft.add(experience.reimport);
  }

  private handlesIn({ id, action }: Step): { link: Link; type: string }[] {
    return this.tools.experience.handlesOf(action).map(({ path, type }) => ({ link: { step: id, path }, type }));
  }
}

/** Copies, since a value is told from another by identity when it is changed later. */
function structuredArguments({ args }: Step): Step["args"] {
  const copy = (values: Step["args"]): Step["args"] =>
    values.map((value) => ({ ...value, ...(value.items && { items: copy(value.items) }) }));
  return copy(args);
}
