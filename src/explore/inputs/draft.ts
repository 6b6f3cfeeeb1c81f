import type {
  Action,
  Field,
  Form,
  Link,
  Parameter,
  Scenario,
  Shape,
  Step,
  Value,
} from "../../languages/probing/inputs.ts";
import { CHANGEABLE } from "../../languages/probing/inputs.ts";
import { withAssurances } from "./assurances.ts";
import type { Experience } from "./experience.ts";
import { fitted } from "./fit.ts";
import type { Numbers } from "./numbers.ts";
import type { Random } from "./random.ts";
import type { Texts } from "./texts.ts";
import { copyOf, edited, keyOf, partsOf, valuesIn } from "./values.ts";
import type { Vocabulary } from "./vocabulary.ts";

const PAIR: Value = { kind: "pair" };
const TEXT: Value = { kind: "text" };
const DEEPEST = 4;
const MOST_ITEMS = 130;
/** Objects whose required fields are like themselves would otherwise multiply at every level. */
const MOST_PARTS = 3000;
const FILE_NAMES: string[] = [
  ...Array<string>(8).fill("data.txt"),
  "other.txt",
  "other.txt",
  "out/data.txt",
  "folder/",
];

export interface Tools {
  random: Random;
  vocabulary: Vocabulary;
  experience: Experience;
  numbers: Numbers;
  texts: Texts;
}

/** A scenario in the making. Its values lean on those that it already holds, since ties and repeats are where versions part. */
export class Draft {
  /** How often a new value repeats one that is already in the scenario. */
  echo = 0.35;
  /** Leaves out next to nothing that is optional. By separate chances, many parts would seldom be there at once. */
  private readonly isFull: boolean;
  /** If not 0, plain names and numbers come from so few, and so meet often: as keys, in a graph, or in a tie. */
  private readonly few: number;
  private readonly atoms: Value[];
  private readonly chosen = new Map<Shape, Form>();
  private nextId: number;
  private nesting = 0;
  private parts = 0;

  /** `whole` is the scenario that `steps` is the start of, if it is being changed. */
  constructor(
    private readonly tools: Tools,
    readonly steps: Step[] = [],
    whole: Scenario = steps,
  ) {
    this.few = tools.random.chance(0.2) ? tools.random.between(2, 5) : 0;
    this.isFull = tools.random.chance(this.few ? 0.6 : 0.2);
    this.atoms = valuesIn(whole).filter(({ shape, items, link }) => shape && !items && !link);
    this.nextId = Math.max(-1, ...whole.map(({ id }) => id)) + 1;
  }

  /** Adds a step, after those that make what it needs. `careful` prefers arguments that are known to work. */
  add(action: Action, on?: Link, careful = false): Step | undefined {
    const receiver = action.on ? (on ?? this.obtain([action.on], 0.9)) : undefined;
    if (action.on && !receiver) return undefined;
    return this.push(action, receiver, this.argumentsFor(action, 0, careful));
  }

  push(action: Action, on: Link | undefined, args: Value[]): Step {
    const step = { id: this.nextId++, action, on, args };
    this.steps.push(step);
    return step;
  }

  /** Links to the results so far that are of one of these types. */
  available(types: string[]): Link[] {
    return this.steps.flatMap(({ id, action }) => {
      const handles = types.includes(action.id)
        ? [{ path: "", type: action.id }]
        : this.tools.experience.handlesOf(action);
      return handles.filter(({ type }) => types.includes(type)).map(({ path }) => ({ step: id, path }));
    });
  }

  /** Something of one of these types: made by an earlier step, or by new ones. */
  obtain(types: string[], reuse: number): Link | undefined {
    const { random, experience } = this.tools;
    const existing = this.available(types);
    const producers = types.flatMap((type) => experience.producersOf(type));
    if (existing.length > 0 && random.chance(reuse)) return random.pick(existing);
    if (producers.length === 0 || this.nesting > 2) return random.pick(existing);
    this.nesting++;
    const producer = random.weighted(
      producers,
      (action) => experience.trust(action) * (types.includes(action.id) ? 3 : action.on ? 0.3 : 1),
    );
    const step = this.add(producer, undefined, true);
    this.nesting--;
    return random.pick(this.available(types).filter((link) => link.step === step?.id));
  }

  argument({ name, shape, optional }: Parameter, depth = 0): Value {
    return edited((depth === 0 && this.shared(shape)) || this.value(shape, depth), { name, required: !optional });
  }

  value(shape: Shape, depth = 0): Value {
    const { random, vocabulary } = this.tools;
    const form = this.formOf(shape, depth);
    const learnt = form.item || form.fields ? random.chance(0.06) && random.pick(vocabulary.structures) : undefined;
    const value = (learnt && fitted(learnt, shape)) || edited(this.contents(shape, form, depth), { shape, form });
    if (!value.items && !value.link) this.atoms.push(value);
    return shape.assurances && random.chance(0.9) ? withAssurances(value) : value;
  }

  /** One more item for a collection, or one more pair for a map. */
  item(form: Form, depth: number): Value | undefined {
    if (!form.item) return undefined;
    if (form.kind === "callback" && form.failures && this.tools.random.chance(0.2))
      return { kind: "failure", atom: this.failure(form.failures) };
    const key = form.key && this.hashable(form.key, depth);
    const item = form.kind === "set" ? this.hashable(form.item, depth) : this.value(form.item, depth + 1);
    return key ? edited(PAIR, { items: [key, item] }) : item;
  }

  field({ name, shape, required }: Field, kind: Form["kind"], depth: number): Value {
    const value = this.value(shape, depth + 1);
    if (kind === "map") return edited(PAIR, { items: [edited(TEXT, { atom: name }), value], required });
    return edited(value, { name, required, atom: value.kind === "callback" ? name : undefined });
  }

  private argumentsFor(action: Action, depth: number, careful: boolean): Value[] {
    const { random, experience } = this.tools;
    const good =
      random.chance(careful ? 0.4 + 0.5 * (1 - experience.successOf(action)) : 0.05) &&
      experience.goodArgumentsFor(action);
    if (good) {
      this.atoms.push(...partsOf(good).filter(({ shape, items }) => shape && !items));
      return good;
    }
    const optional = action.parameters.filter((parameter) => parameter.optional).length;
    const share = (this.isFull ? 4 : random.pick([0, 0.5, 1.2, 2, 3])) / Math.max(optional, 2);
    return action.parameters
      .filter(
        ({ optional, shape }) =>
          !optional ||
          (random.chance(share) && random.chance(Math.max(...shape.forms.map((form) => experience.trust(form))))),
      )
      .map((parameter) => this.argument(parameter, depth));
  }

  /** The very object that an earlier step was given or gave back. */
  private shared(shape: Shape): Value | undefined {
    const { random, experience } = this.tools;
    if (!shape.forms.some(({ kind }) => CHANGEABLE.has(kind))) return undefined;
    const fits = (value: Value | undefined): boolean =>
      value !== undefined &&
      CHANGEABLE.has(value.kind) &&
      (value.shape === shape || (Boolean(value.items?.length) && !shape.unknown && fitted(value, shape) !== undefined));
    if (this.nesting === 0 && random.chance(0.1)) {
      const producer = random.pick(experience.plainProducers);
      this.nesting++;
      if (producer && fits(experience.resultOf(producer))) this.add(producer, undefined, true);
      this.nesting--;
    }
    if (this.steps.length === 0 || random.chance(0.4)) return undefined;
    const spoiled = this.steps.flatMap(({ action, on }) => (action.role === "tamper" && on ? on.step : []));
    const links = this.steps
      .filter(({ id, action }) => !spoiled.includes(id) && action.role !== "setting")
      .flatMap(({ id, action, args }): Link[] => [
        ...args.filter(fits).map(({ name }) => ({ step: id, path: "", parameter: name })),
        ...(action.result && fits(experience.resultOf(action)) ? [{ step: id, path: "" }] : []),
      ]);
    return links.length > 0 ? { kind: "link", link: random.pick(links), shape } : undefined;
  }

  private formOf(shape: Shape, depth: number): Form {
    const { random, experience } = this.tools;
    const before = this.chosen.get(shape);
    const isFlat = (form: Form): boolean => !form.item && !form.fields && !form.positions && !form.types;
    if (before && before.kind !== "none" && (depth < 2 || isFlat(before)) && (this.few || random.chance(0.75)))
      return before;
    const leaning = (form: Form): number =>
      this.isFull && depth < DEEPEST ? (form.kind === "none" ? 0.1 : 1) : isFlat(form) ? 1 + depth ** 2 / 2 : 1;
    const form = random.weighted(
      shape.forms,
      (option) => option.weight * experience.trust(option) ** 2 * leaning(option),
    );
    this.chosen.set(shape, form);
    return form;
  }

  private contents(shape: Shape, form: Form, depth: number): Value {
    const { random } = this.tools;
    const { kind } = form;
    if (form.choices) return random.pick(form.choices);
    this.parts = depth === 0 ? 0 : this.parts + 1;
    if (depth > DEEPEST * 2 || this.parts > MOST_PARTS) return { kind: "none" };
    if (form.positions) return { kind, items: form.positions.map((position) => this.value(position, depth + 1)) };
    if (kind === "made") return this.instance(form.types ?? [], depth);
    if (kind === "file")
      return {
        kind,
        atom: random.pick(FILE_NAMES),
        items: form.item && random.chance(0.65) ? [this.value(form.item, depth + 1)] : [],
      };
    if (kind === "callback")
      return { kind, atom: shape.name, items: this.items(form, random.pick([1, 1, 2, 3]), depth) };
    if (!form.item && !form.fields) return this.atom(shape, form);
    const usual = this.isFull ? 0.95 : random.pick([0.15, 0.5, 0.5, 0.9]);
    const share = depth >= DEEPEST ? 0 : usual * Math.min(1, 6 / (form.fields?.length ?? 1));
    const fields = (form.fields ?? []).filter(({ required }) => required || random.chance(share));
    const length = this.lengthAt(depth, fields.length > 0);
    const items = [...fields.map((field) => this.field(field, kind, depth)), ...this.items(form, length, depth)];
    return { kind, items: kind === "map" ? distinctKeys(random.chance(0.2) ? items.reverse() : items) : items };
  }

  private lengthAt(depth: number, hasFields: boolean): number {
    const { random, numbers } = this.tools;
    if (depth >= DEEPEST) return 0;
    if (depth > 1 || hasFields) return random.between(this.isFull ? 1 : 0, 2);
    if (this.few) return depth ? random.between(0, 2) : random.between(3, 6);
    return numbers.length(depth ? 10 : MOST_ITEMS);
  }

  private items(form: Form, count: number, depth: number): Value[] {
    const items: Value[] = [];
    for (let index = 0; index < count; index++) {
      const repeats = items.length > 0 && !form.key && this.tools.random.chance(count > 8 ? 0.6 : 0.08);
      const item = repeats ? this.tools.random.pick(items) : this.item(form, depth);
      if (item) items.push(repeats ? copyOf(item) : item);
    }
    return items;
  }

  private hashable(shape: Shape, depth: number): Value {
    const value = this.value(shape, depth + 1);
    return partsOf([value]).some(({ kind }) => kind === "list" || kind === "map" || kind === "set")
      ? { kind: "text", atom: "a" }
      : value;
  }

  private instance(types: string[], depth: number): Value {
    const { random, experience } = this.tools;
    const makers = types.flatMap((type) => experience.producersOf(type)).filter(({ id }) => types.includes(id));
    const link = makers.length === 0 || random.chance(depth === 0 ? 0.5 : 0.15) ? this.obtain(types, 0.6) : undefined;
    if (link) return { kind: "link", link };
    if (makers.length === 0 || depth > DEEPEST + 1) return { kind: "none" };
    const action = random.weighted(makers, (maker) => experience.successOf(maker));
    return { kind: "made", action, items: this.argumentsFor(action, depth + 1, experience.successOf(action) < 0.7) };
  }

  private atom(shape: Shape, form: Form): Value {
    const { random, numbers, texts, vocabulary } = this.tools;
    const { kind } = form;
    if (this.few && shape.constants.length === 0 && shape.fragments.length === 0 && !form.look) {
      const nth = Math.floor(random.next() ** 1.5 * this.few);
      if (kind === "text") return { kind, atom: "abcde".charAt(nth) };
      if (kind === "int") return { kind, atom: random.between(1, 2 * this.few - 2) };
    }
    const earlier = this.atoms.filter((atom) => atom.kind === kind);
    const related = earlier.filter((atom) => atom.shape?.kin === shape.kin);
    if (related.length > 0 && random.chance(kind === "bool" ? 0 : this.echo)) {
      const { atom } = random.pick(related);
      return { kind, atom: kind === "text" && random.chance(0.12) ? texts.respelt(String(atom)) : atom };
    }
    if (earlier.length > 0 && random.chance(this.echo ** 2)) return { kind, atom: random.pick(earlier).atom };
    const constants = shape.constants.filter(
      (constant) => constant.kind === kind || (kind === "int" && constant.kind === "code"),
    );
    if (
      constants.length > 0 &&
      random.chance(
        kind === "text" ? Math.min(0.55, 0.25 * constants.length) / (shape.fragments.length > 0 ? 2 : 1) : 0.1,
      )
    )
      return random.pick(constants);
    const isNumber = kind === "float" || (kind === "int" && !form.flavour);
    if (isNumber && vocabulary.anyNumbers.length > 0 && random.chance(0.15)) return random.pick(vocabulary.anyNumbers);
    switch (kind) {
      case "bool":
        return { kind, atom: random.chance(0.5) };
      case "float":
        return vocabulary.oddNumbers.length > 0 && random.chance(0.1)
          ? random.pick(vocabulary.oddNumbers)
          : { kind, atom: numbers.float(shape) };
      case "int":
      case "decimal":
      case "date":
      case "datetime":
      case "duration":
        return { kind, atom: numbers[kind](shape) };
      case "text":
      case "bytes":
        return { kind, atom: texts.make(shape, form) };
      default:
        return { kind: "none" };
    }
  }

  /** The first ones are those that the code catches. */
  private failure(failures: string[]): string {
    return failures[Math.floor(this.tools.random.next() ** 2 * failures.length)] ?? "";
  }
}

export function distinctKeys(pairs: Value[]): Value[] {
  const byKey = new Map<string, Value>();
  for (const pair of pairs) {
    const key = keyOf(pair.items?.[0] ?? pair);
    if (!byKey.get(key)?.required) byKey.set(key, pair);
  }
  return [...byKey.values()];
}
