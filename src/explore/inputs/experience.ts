import type { Action, Catalog, Form, Pattern, Scenario, Shape, Step, Value } from "../../languages/probing/inputs.ts";
import type { Report } from "../../languages/probing/specimen.ts";
import { sum } from "../../run/collections.ts";
import type { Random } from "./random.ts";
import { partsOf } from "./values.ts";
import type { Vocabulary } from "./vocabulary.ts";

const GIVE_UP_AFTER = 25;
const MOST_SETTINGS = 40;

interface Handle {
  path: string;
  type: string;
}

interface Tally {
  tried: number;
  accepted: number;
  returned: number;
  turns: number;
}

/** What running the original has taught: which inputs it accepts, what its calls hand back, what it looks at. */
export class Experience {
  /** Ways to vary what the module was seen to read: the clock, the environment, files. */
  readonly settings: Action[] = [];
  /** Some call left the module's own state changed. */
  stateful = false;
  /** Set if the import itself reads something that a setting can change. */
  reimport?: Action;
  private readonly tallies = new Map<Form | Action, Tally>();
  private readonly handles = new Map<Action, Handle[]>();
  private readonly producers = new Map<string, Action[]>();
  private readonly results = new Map<Action, Value>();
  private readonly goodArguments = new Map<Action, Value[][]>();
  private readonly actionsByType = new Map<string, Action[]>();
  private readonly answered = new Set<string>();
  private readonly changing = new Set<string>();
  private readonly widened = new Set<Shape>();

  constructor(
    private readonly catalog: Catalog,
    private readonly vocabulary: Vocabulary,
    private readonly random: Random,
  ) {}

  /** How often it got past the code's first look at its type, from near 0 to 1. */
  trust(subject: Form | Action): number {
    const { tried = 0, accepted = 0 } = this.tallies.get(subject) ?? {};
    return (accepted + 1) / (tried + 1);
  }

  /** Near 1 for what is quick, and far less for what loops long. */
  cheapness(action: Action): number {
    const { tried = 0, turns = 0 } = this.tallies.get(action) ?? {};
    return 1 / (1 + turns / (tried + 1) / 1000);
  }

  /** How often it returned, rather than raised. */
  successOf(action: Action): number {
    const { tried = 0, returned = 0 } = this.tallies.get(action) ?? {};
    return (returned + 1) / (tried + 1);
  }

  /** Whether what it is done to, be it an object or the module, was seen to change from call to call. */
  hasMemory({ on }: Action): boolean {
    return on ? this.changing.has(on) : this.stateful;
  }

  /** What can be done to a thing with a memory that the action hands out. */
  actionsOnWhatChanges(action: Action): Action[] {
    const held = this.handlesOf(action).find(({ type }) => this.changing.has(type));
    return held ? this.actionsOn(held.type).filter(({ role }) => !role) : [];
  }

  handlesOf(action: Action): Handle[] {
    return this.handles.get(action) ?? [];
  }

  resultOf(action: Action): Value | undefined {
    return this.results.get(action);
  }

  /** Actions that gave a plain value, such as a record that another function takes. */
  get plainProducers(): Action[] {
    return [...this.results.keys()].filter(({ on, role }) => !on && !role);
  }

  /** Actions that make, or were seen to hand back, something of that type. */
  producersOf(type: string): Action[] {
    return [...(this.catalog.makers.get(type) ?? []), ...(this.producers.get(type) ?? [])];
  }

  /** Arguments with which it returned. */
  goodArgumentsFor(action: Action): Value[] | undefined {
    return this.random.pick(this.goodArguments.get(action) ?? []);
  }

  actionsOn(type: string): Action[] {
    const known = this.actionsByType.get(type) ?? [
      ...this.catalog.actions.filter(({ on }) => on === type),
      ...this.catalog.actionsOn(type),
    ];
    this.actionsByType.set(type, known);
    return known;
  }

  learn(scenario: Scenario, reports: Report[]): void {
    for (const [index, report] of reports.entries()) {
      const step = scenario[index];
      if (!step) continue;
      for (const asked of report.asked ?? []) this.answer(asked, scenario.slice(0, index + 1));
      // An earlier step failed, so this one had nothing to work on.
      if (report.seen.raises === "NameError") continue;
      if (step.action.on && !step.action.role && hasChanged(report, reports[index - 1]))
        this.changing.add(step.action.on);
      this.weigh(step, scenario, report);
      if (!report.seen.raises && !report.cut) this.keepResult(step, report);
    }
  }

  learnImport(asked: string[]): void {
    for (const question of asked) this.answer(question);
    if (asked.some((question) => /^(env|file):/.test(question))) this.reimport = this.catalog.checks[0]?.[0]?.action;
  }

  answer(asked: string, scenario: Scenario = []): void {
    const [topic, subject = ""] = asked.split(/:(.*)/s);
    if (topic === "member" || topic === "key") this.addField(topic === "key" ? "map" : "stub", subject, scenario);
    if (this.answered.has(asked)) return;
    this.answered.add(asked);
    if (topic === "pattern") this.vocabulary.patterns.push(JSON.parse(subject) as Pattern);
    else if (topic === "regexp") this.vocabulary.learnPattern(subject);
    else for (const setting of this.catalog.settingsFor(asked)) this.random.keep(this.settings, setting, MOST_SETTINGS);
  }

  private weigh(step: Step, scenario: Scenario, { misuse, cut, seen, turns = 0, blames = [], wants }: Report): void {
    const [accepted, returned] = [!misuse && !cut, !seen.raises];
    const values = partsOf(step.args);
    // The fault may lie with what the receiver was made of.
    const involved =
      accepted && !step.on
        ? values
        : [...values, ...partsOf(scenario.find(({ id }) => id === step.on?.step)?.args ?? [])];
    const isNamed = ({ kind }: Value): boolean => blames.includes(kind);
    // Or with something that an earlier step handed over, to be used only now.
    const earlier =
      misuse && step.on && !involved.some(isNamed)
        ? partsOf(scenario.slice(0, scenario.indexOf(step)).flatMap(({ args }) => args))
        : [];
    const named = [...involved, ...earlier.filter(({ shape }) => shape?.unknown)].filter(isNamed);
    if (wants) for (const { shape } of named) if (shape?.unknown) this.offer(wants, shape);
    const suspects = named.length > 0 ? named : involved;
    const subjects = new Set<Form | Action>([step.action]);
    // An empty collection gets through almost anything, and says little for its form.
    for (const { form, items, atom } of suspects)
      if (form && (!accepted || (items?.length !== 0 && atom !== ""))) subjects.add(form);
    for (const subject of subjects) {
      const tally = this.tallies.get(subject) ?? { tried: 0, accepted: 0, returned: 0, turns: 0 };
      if (tally.tried++ === 0) this.tallies.set(subject, tally);
      tally.turns += turns;
      tally.accepted += Number(accepted);
      tally.returned += Number(accepted && returned);
    }
    if (misuse) for (const { shape } of suspects) if (shape) this.widenIfRefused(shape);
  }

  private offer(kind: Form["kind"], shape: Shape): void {
    if (shape.forms.some((form) => form.kind === kind)) return;
    shape.forms.push(
      ...this.catalog.guesses().flatMap((form) => (form.kind === kind ? { ...form, doubtful: true } : [])),
    );
  }

  /** Where all that the source suggested fails, anything is worth a try. */
  private widenIfRefused(shape: Shape): void {
    const isRefused = (form: Form): boolean => (this.tallies.get(form)?.tried ?? 0) >= 4 && this.trust(form) < 0.25;
    const tried = sum(shape.forms, (form) => this.tallies.get(form)?.tried ?? 0);
    if (
      shape.declared ||
      this.widened.has(shape) ||
      tried < GIVE_UP_AFTER ||
      !shape.forms.every((form) => form.kind === "none" || isRefused(form))
    )
      return;
    this.widened.add(shape);
    shape.forms.push(
      ...this.catalog.guesses().map((form) => ({ ...form, weight: 0.05 * form.weight, doubtful: true })),
    );
  }

  /** The code asked for a key or a member that an argument did not have. */
  private addField(kind: "map" | "stub", name: string, scenario: Scenario): void {
    const values = partsOf(scenario.flatMap(({ args }) => args));
    if (
      !/^[A-Za-z_]\w*$/.test(name) ||
      (kind === "map" && values.some(({ atom }) => String(atom).toLowerCase().includes(name.toLowerCase())))
    )
      return;
    for (const { form } of values) {
      if (form?.kind !== kind || form.fields?.some((field) => field.name === name) || (form.fields?.length ?? 0) > 20)
        continue;
      const shape = this.catalog.anything(name);
      if (kind === "stub") shape.forms.push({ kind: "callback", weight: 2, item: this.catalog.anything("result") });
      form.fields = [...(form.fields ?? []), { name, shape: form.item ?? shape, required: !form.key }];
    }
  }

  private keepResult({ action, args }: Step, { handles = [], value }: Report): void {
    if (value) this.vocabulary.learnResult(value);
    if (value?.items?.length) this.results.set(action, value);
    if (
      args.length > 0 &&
      this.random.chance(this.goodArguments.get(action)?.length === 24 ? 0.2 : 1) &&
      partsOf(args).every(({ link }) => !link)
    ) {
      const good = this.goodArguments.get(action) ?? [];
      this.goodArguments.set(action, good);
      this.random.keep(good, args, 24);
    }
    for (const [path, type] of handles) {
      const known = this.handlesOf(action);
      if (known.length >= 6 || known.some((handle) => handle.path === path && handle.type === type)) continue;
      this.handles.set(action, [...known, { path, type }]);
      if (!this.producersOf(type).includes(action))
        this.producers.set(type, [...(this.producers.get(type) ?? []), action]);
    }
  }
}

function hasChanged({ seen, inner = {} }: Report, previous: Report | undefined): boolean {
  return (
    // What gives nothing back is called for what it changes, though a closure keeps that out of sight.
    /^(None|undefined)$/.test(seen.result ?? "") ||
    Object.keys(seen).some((aspect) => /^after \w+\./.test(aspect)) ||
    Object.keys(previous?.inner ?? {}).some((name) => inner[name] !== previous?.inner?.[name])
  );
}
