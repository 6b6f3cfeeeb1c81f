import type { Scenario, Step, Value } from "../../languages/probing/inputs.ts";
import type { Compared } from "../../languages/probing/specimen.ts";
import type { Composer } from "./compose.ts";
import { Draft, distinctKeys, type Tools } from "./draft.ts";
import { fitted } from "./fit.ts";
import { towards } from "./towards.ts";
import { copyOf, edited, isCollection, isTextual, partsOf, replaced, withoutStep } from "./values.ts";
import { LONGEST_WALK } from "./walks.ts";

const SECONDS: Partial<Record<Value["kind"], number[]>> = {
  date: [86_400],
  datetime: [1, 60, 3600, 86_400],
  duration: [1, 3600, 86_400],
};

/** Makes a scenario that is a little different from one that proved interesting. */
export class Varier {
  constructor(
    private readonly tools: Tools,
    private readonly composer: Composer,
  ) {}

  /** `compared` holds the operands of comparisons that the scenario ran. `key` is the id of the step that matters most. */
  vary(scenario: Scenario, compared: Compared[], key?: number): Scenario {
    const { random } = this.tools;
    let varied = scenario;
    for (let count = random.pick([1, 1, 1, 1, 1, 2, 2, 3]); count > 0 && varied.length > 0; count--) {
      const current = varied;
      const hasValues = current.some(({ action }) => action.parameters.length > 0);
      varied = random.oneOf(
        [hasValues ? 12 : 0, () => this.changeStep(current, key)],
        [compared.length > 0 ? 3 : 0, () => towards(current, random.pick(compared), this.tools)],
        [current.length > 1 ? 2 : 0.7, () => this.insertStep(current)],
        [current.length > 1 ? 1 : 0, () => withoutStep(current, random.pick(current).id)],
        [0.7, () => this.repeatStep(current)],
        [current.length > 1 ? 1 : 0, () => this.repeatRun(current)],
        [0.7, () => this.otherAction(current)],
      );
    }
    return varied.slice(0, LONGEST_WALK + 8);
  }

  private around(scenario: Scenario, index: number, work: (draft: Draft) => void, dropped = 0): Scenario {
    const draft = new Draft(this.tools, scenario.slice(0, index), scenario);
    work(draft);
    return [...draft.steps, ...scenario.slice(index + dropped)];
  }

  private insertStep(scenario: Scenario): Scenario {
    const { random } = this.tools;
    const index = random.chance(0.5) ? scenario.length : random.between(0, scenario.length);
    return this.around(scenario, index, (draft) => this.composer.addAnything(draft, random.chance(0.5)));
  }

  private repeatStep(scenario: Scenario): Scenario {
    const index = this.tools.random.between(0, scenario.length - 1);
    const place = this.tools.random.pick([index + 1, scenario.length]);
    return this.around(scenario, place, (draft) => this.composer.again(draft, scenario[index] as Step));
  }

  /** A few steps, again and again, as one who keeps a session alive or fills a buffer does. */
  private repeatRun(scenario: Scenario): Scenario {
    const { random } = this.tools;
    const end = random.chance(0.5) ? scenario.length : random.between(1, scenario.length);
    const run = scenario.slice(Math.max(0, end - random.between(1, 3)), end);
    return this.around(scenario, end, (draft) => {
      for (let count = random.pick([2, 4, 6, 12]); count > 0; count--)
        for (const { action, on, args } of run) draft.push(action, on, args.map(copyOf));
    });
  }

  /** What got far in one function often suits another. */
  private otherAction(scenario: Scenario): Scenario {
    const { random } = this.tools;
    const values = partsOf(random.pick(scenario).args);
    return this.around(scenario, scenario.length, (draft) => {
      const action = this.composer.pickAny();
      const step = action && draft.add(action);
      if (!step) return;
      step.args = step.args.map((arg) => {
        const fitting = values.flatMap((value) => (arg.shape && !value.link && fitted(value, arg.shape)) || []);
        return fitting[0] && random.chance(0.8) ? edited(fitting[0], { name: arg.name, required: arg.required }) : arg;
      });
      this.composer.followUp(draft, step);
    });
  }

  private changeStep(scenario: Scenario, key: number | undefined): Scenario {
    const step = this.tools.random.weighted(
      scenario,
      ({ id, action, args }) =>
        Math.min(action.parameters.length, 2) * (args.length > 0 ? 1 : 0.5) * (id === key ? scenario.length : 1),
    );
    const change = (draft: Draft): void => {
      const args = this.changeArguments(step.args, step.action, draft);
      draft.steps.push({ ...step, args });
    };
    return this.around(scenario, scenario.indexOf(step), change, 1);
  }

  private changeArguments(args: Value[], { parameters }: Step["action"], draft: Draft): Value[] {
    const { random } = this.tools;
    const changeable = partsOf(args).filter(({ shape }) => shape);
    if (parameters.length > 0 && (changeable.length === 0 || random.chance(0.2))) {
      const parameter = random.pick(parameters);
      const others = args.filter(({ name }) => name !== parameter.name);
      return parameter.optional && others.length < args.length && random.chance(0.5)
        ? others
        : [...others, draft.argument(parameter)];
    }
    if (changeable.length === 0) return args;
    const target = random.weighted(changeable, (value) =>
      isTextual(value) ? 1 + Math.min(String(value.atom).length / 8, 4) : isCollection(value) ? 2.5 : 1,
    );
    return replaced(args, target, this.changeValue(target, draft, args.includes(target) ? 0 : 1));
  }

  private changeValue(value: Value, draft: Draft, depth: number): Value {
    const { random, texts, numbers } = this.tools;
    const { kind, atom, shape, form, items = [] } = value;
    if (shape && (random.chance(items.length > 0 || isTextual(value) ? 0.1 : 0.25) || form?.choices || !form))
      return draft.value(shape, depth);
    if (kind === "bytes") return edited(value, { atom: texts.changeBytes(String(atom), shape) });
    if (kind === "text") return edited(value, { atom: texts.change(String(atom), shape) });
    if (kind === "bool") return edited(value, { atom: !atom });
    if (kind === "int") return edited(value, { atom: Math.round(numbers.near(Number(atom), 1)) });
    if (kind === "float") return edited(value, { atom: numbers.near(Number(atom), random.pick([1, 0.5, 0.1, 0.01])) });
    if (kind === "decimal")
      return edited(value, {
        atom: numbers.near(Number(atom), random.pick([1, 0.1, 0.01, 0.005])).toFixed(random.pick([2, 2, 3])),
      });
    const unit = SECONDS[kind];
    if (unit)
      return edited(value, { atom: Number(atom) + random.pick(unit) * random.pick([1, -1, random.between(-31, 31)]) });
    if (kind === "made" && value.action)
      return edited(value, { items: this.changeArguments(items, value.action, draft) });
    if (isCollection(value) || kind === "map" || kind === "callback")
      return edited(value, { items: this.changeItems(value, draft, depth) });
    return shape ? draft.value(shape, depth) : value;
  }

  /** An item, others that each differ from it in another part, and the item again: what only looks at neighbours misses that. */
  private family(model: Value, twin: (model: Value, nth: number) => Value): Value[] {
    const { random } = this.tools;
    const first = random.between(0, 9);
    const twins = random.times(random.between(1, 4), (index) => twin(model, first + index));
    return [model, ...twins, ...(random.chance(0.7) ? [copyOf(model)] : [])];
  }

  private changeItems({ kind, form, items = [] }: Value, draft: Draft, depth: number): Value[] {
    const { random } = this.tools;
    const at = (): number => random.between(0, items.length);
    const optional = items.filter(({ required }) => !required);
    const added = (item: Value | undefined): Value[] => (item ? items.toSpliced(at(), 0, item) : items);
    const twin = (model = random.pick(items), nth = random.between(0, 99)): Value => {
      const item = copyOf(model);
      if (!item.items) return random.chance(0.5) && form ? (draft.item(form, depth) ?? item) : item;
      const parts = partsOf(item.items).filter(({ shape }) => shape);
      const part = parts[nth % parts.length];
      // Alike in all but one part, which is what a tie looks like.
      return part
        ? edited(item, { items: replaced(item.items, part, this.changeValue(part, draft, depth + 1)) })
        : item;
    };
    const changed = random.oneOf(
      [form?.item ? 4 : 0, () => added(form && draft.item(form, depth))],
      [form?.fields?.length ? 3 : 0, () => added(draft.field(random.pick(form?.fields ?? []), kind, depth))],
      [
        optional.length > Number(kind === "callback") ? 2 : 0,
        () => items.toSpliced(items.indexOf(random.pick(optional)), 1),
      ],
      [items.length > 0 && kind !== "map" ? 3 : 0, () => added(twin())],
      [items.length > 0 && kind !== "map" ? 4 : 0, () => this.family(random.pick(items), twin)],
      [
        items.length > 1 ? 1 : 0.01,
        () => (random.chance(0.5) ? items.toReversed() : [...items.slice(1), ...items.slice(0, 1)]),
      ],
    );
    return kind === "map" ? distinctKeys(changed) : changed;
  }
}
