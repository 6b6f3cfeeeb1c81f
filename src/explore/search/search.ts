import type { Action, SavedStep, Scenario } from "../../languages/probing/inputs.ts";
import type { Specimen } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { wordsIn } from "../../run/words.ts";
import { chokesOnOddNumber } from "../evidence/compare.ts";
import { type Trial, tryAll, withMasks } from "../evidence/trials.ts";
import { doubtsIn, witnessOf } from "../evidence/witness.ts";
import { Composer } from "../inputs/compose.ts";
import type { Tools } from "../inputs/draft.ts";
import { Experience } from "../inputs/experience.ts";
import { Numbers } from "../inputs/numbers.ts";
import { Random } from "../inputs/random.ts";
import { type Simplification, simpler } from "../inputs/simpler.ts";
import { specialScenarios } from "../inputs/special.ts";
import { Texts } from "../inputs/texts.ts";
import { sizeOf, withOnly } from "../inputs/values.ts";
import { Varier } from "../inputs/vary.ts";
import { Vocabulary } from "../inputs/vocabulary.ts";
import type { AttackRequest, LearnRequest } from "../types.ts";
import { changesBetween } from "./changes.ts";
import { Focus } from "./focus.ts";
import { Ground } from "./ground.ts";
import { newGuards, onlyGrows } from "./growth.ts";
import { beyondCallers } from "./known-callers.ts";
import { revive } from "./lesson.ts";
import { Patience } from "./patience.ts";
import { publicName } from "./public-name.ts";
import { watchWrites } from "./unseen-writes.ts";

const FIRST_BATCH = 16;
const LARGEST_BATCH = 128;
const SMALL = 40;
const LONG_LOOP = 100_000;
const REAL_CALLS_AFTER = 200;
/** Differences that vanish when played alone. A few are noise; more mean state that could not be reset. */
const MOST_UNREPEATABLE = 5;
const MOST_WITNESSES = 30;
const LEAST_MS_FOR_SPECIAL = 5000;
/** Past the budget: for the batches that are under way, and for confirming the differences that they showed. */
const MS_TO_FINISH = 2000;
const MS_TO_CONFIRM = 30_000;

/** Looks for a scenario on which the versions part. With one version, it looks for all that the original can do. */
export class Search {
  readonly grounds: Ground[];
  readonly focus: Focus;
  readonly tools: Tools;
  readonly patience: Patience;
  readonly doubts: Set<string> = new Set();
  readonly notes: Set<string> = new Set();
  readonly masked: Set<string> = new Set();
  /** By public name. Only a gate goes on after the first. */
  readonly witnesses: Map<string, Trial> = new Map();
  inputsTried = 0;
  private readonly composer: Composer;
  private readonly varier: Varier;
  private readonly played = new Set<string>();
  private readonly simplifications = new WeakMap<Scenario, Simplification[]>();
  private readonly subtle: Set<string>;
  /** Each call of these would be waited for. */
  private readonly endless = new Set<Action>();
  /** The functions behind the names that differ. */
  private readonly settled = new Set<string>();
  private unrepeatable = 0;
  private extensions = 0;
  private hasExamined = false;
  private deadline = Number.POSITIVE_INFINITY;

  constructor(
    private readonly specimen: Specimen,
    private readonly request: LearnRequest & Partial<AttackRequest>,
  ) {
    const { original, candidate, catalog } = specimen;
    const changes = candidate && changesBetween(original, candidate, catalog, request);
    this.grounds = [
      new Ground("original", original.outline, changes?.original ?? new Set(original.outline.statements), 0),
    ];
    if (candidate && changes)
      this.grounds.push(new Ground("candidate", candidate.outline, changes.candidate, original.outline.points.length));
    if (candidate && changes) {
      const others = Object.entries(request.candidate ?? {}).filter(([file]) => file !== request.file);
      const isPassed = (name: string): boolean => others.some(([, text]) => wordsIn(text).has(name));
      const guards = request.isGate ? newGuards(original.outline, candidate.outline, changes.candidate, isPassed) : [];
      this.grounds[1]?.add(changes, guards);
      watchWrites(this.grounds, [original, candidate], catalog);
    }
    this.subtle = changes?.subtle ?? new Set();
    if (this.subtle.size > 0) for (const ground of this.grounds) ground.requireTies();
    const random = new Random(request.seed);
    this.focus = new Focus(this.grounds, catalog.checks, random);
    this.patience = new Patience(this.grounds, this.subtle.size > 0);
    const vocabulary = new Vocabulary(catalog, (scope) => this.focus.isNearTheChange(scope), random);
    const numbers = new Numbers(random, vocabulary);
    const experience = new Experience(catalog, vocabulary, random);
    this.tools = { random, vocabulary, numbers, experience, texts: new Texts(random, vocabulary, numbers) };
    this.composer = new Composer(this.tools, catalog.actions, (action) => this.focus.interest(action));
    this.varier = new Varier(this.tools, this.composer);
    experience.learnImport([...original.loaded.asked, ...(candidate?.loaded.asked ?? [])]);
  }

  async run(lesson: SavedStep[][], budgetMs: number, signal?: AbortSignal): Promise<void> {
    await this.roam(lesson, budgetMs, signal);
    if (!this.isOver) await this.trySpecialValues(Math.max(budgetMs, LEAST_MS_FOR_SPECIAL), signal);
  }

  private async roam(lesson: SavedStep[][], budgetMs: number, signal?: AbortSignal): Promise<void> {
    this.deadline = performance.now() + budgetMs;
    await this.check();
    const { catalog } = this.specimen;
    const waiting = revive(lesson, catalog, this.tools);
    let hasRealCalls = false;
    let size = FIRST_BATCH;
    const launch = (): Promise<Trial[]> => {
      this.focus.review();
      size = Math.min(size * 1.5, LARGEST_BATCH);
      const scenarios = waiting.length > 0 ? waiting.splice(0, LARGEST_BATCH) : this.batch(size);
      const until = Math.max(this.deadline, performance.now()) + MS_TO_FINISH;
      const trials = tryAll(this.specimen, scenarios, { until });
      // It may be left behind once a witness is found.
      trials.catch(() => undefined);
      return trials;
    };
    if (this.isOver) return;
    // One batch is made while the one before it runs, so that neither side waits.
    for (let running = launch(); ; ) {
      const isLast = (this.patience.isSpent && waiting.length === 0) || performance.now() > this.deadline;
      const next = isLast ? undefined : launch();
      await this.digest(await running);
      signal?.throwIfAborted();
      if (!next || this.isOver) return;
      // Running the project's tests takes a while, so it waits until the search alone has fallen short.
      if (
        !hasRealCalls &&
        (this.specimen.areRealCallsCheap || this.inputsTried >= REAL_CALLS_AFTER) &&
        this.grounds.some(({ unreached }) => unreached.length > 0)
      ) {
        hasRealCalls = true;
        const began = performance.now();
        waiting.push(...revive(await this.specimen.realCalls(), catalog, this.tools));
        this.deadline += performance.now() - began;
      }
      running = next;
    }
  }

  /** `n > 0` and `!(n <= 0)` part on NaN alone, so that is not left to chance, nor to what remains of the budget. */
  private async trySpecialValues(limitMs: number, signal?: AbortSignal): Promise<void> {
    const { special } = this.specimen.catalog;
    if (!special?.names.size) return;
    this.deadline = performance.now() + limitMs;
    const fresh = specialScenarios(this.focus.waysThroughTheChange(), special, this.tools, (each) => this.claim(each));
    while (fresh.length > 0 && !this.isOver) {
      if (performance.now() > this.deadline) {
        this.doubts.add("Time ran out before NaN and the like were tried in each changed condition. Raise --budget.");
        return;
      }
      const trials = await tryAll(this.specimen, fresh.splice(0, LARGEST_BATCH / 2));
      await this.digest(trials.filter((trial) => !chokesOnOddNumber(trial)));
      signal?.throwIfAborted();
    }
  }

  /** Whether a scenario can be played and has not been. From then on it counts as played. */
  private claim(scenario: Scenario): boolean {
    const script = scenario.some(({ action }) => this.endless.has(action)) ? undefined : this.specimen.script(scenario);
    const key = script?.length ? script.join() : undefined;
    if (!key || this.played.has(key)) return false;
    this.played.add(key);
    return true;
  }

  get isSteady(): boolean {
    const isTimed = [...this.witnesses.values()].some(({ difference }) => difference?.aspect === "termination");
    return this.masked.size === 0 && this.unrepeatable === 0 && !isTimed;
  }

  private get isOver(): boolean {
    return this.witnesses.size >= (this.request.isGate ? MOST_WITNESSES : 1);
  }

  /** A scenario ends at its first difference, so for a gate the interface is read again without that name. */
  private async check(): Promise<void> {
    const { checks } = this.specimen.catalog;
    for (let open = [...checks]; open.length > 0 && !this.isOver; ) {
      const trials = await tryAll(this.specimen, open, { patient: true });
      const cut = trials.filter(
        ({ difference, scenario }) =>
          this.request.isGate && difference && scenario[0]?.action.label === "public interface",
      );
      const grown = cut.filter(
        ({ scenario, difference: found }) =>
          found && onlyGrows(publicName(scenario, found.step), found.before, found.after),
      );
      await this.digest(trials.filter((trial) => !grown.includes(trial)));
      open = cut.flatMap(({ scenario, difference }) => {
        const rest = scenario.filter((_, index) => index !== difference?.step);
        checks.splice(checks.indexOf(scenario), 1, ...(rest.length > 0 ? [rest] : []));
        return rest.length > 0 ? [rest] : [];
      });
    }
  }

  private batch(size: number): Scenario[] {
    const scenarios: Scenario[] = [];
    for (let tries = 0; scenarios.length < size && tries < size * 3; tries++) {
      const scenario = this.nextScenario();
      if (this.claim(scenario)) scenarios.push(scenario);
      // A module with few possible inputs must come to an end too.
      else this.patience.count(false);
    }
    return scenarios;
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

  private async digest(sent: Trial[]): Promise<void> {
    const played = sent.filter(({ before, after }) => before.ended !== "invalid" && after?.ended !== "invalid");
    const trials = this.request.knowsCallers ? await this.withinCallers(played) : played;
    const { experience } = this.tools;
    this.inputsTried += trials.length;
    for (const { scenario, before, after } of trials) {
      experience.learn(scenario, before.steps);
      experience.stateful ||= Boolean(before.stateful || after?.stateful);
      for (const report of after?.steps ?? [])
        for (const asked of report.asked ?? []) if (!/^(key|member):/.test(asked)) experience.answer(asked);
    }
    await this.makeRoomForLoops(trials);
    const isSuspect = (trial: Trial): boolean => trial.difference !== undefined && !this.isKnown(trial);
    const suspects = await withMasks(this.specimen, trials.filter(isSuspect));
    for (const trial of [...trials.filter((each) => !isSuspect(each)), ...suspects]) {
      this.noteMasks(trial);
      this.patience.count(this.focus.credit(trial));
      if (this.isKnown(trial)) this.excuse(trial);
    }
    for (const ground of this.grounds) ground.wake();
    // The plainest first: no guessed types, and a call that the original answers.
    const rank = ({ scenario, difference }: Trial): number =>
      sizeOf(scenario) + 200 * doubtsIn(scenario) + (difference?.before.startsWith("raises") ? 100 : 0);
    const remaining = suspects.filter(({ difference }) => difference).sort((one, other) => rank(one) - rank(other));
    const groups = groupBy(remaining, (trial) => (this.request.isGate ? nameOf(trial) : ""));
    for (const suspect of [...groups.values()].flatMap((group) => group.slice(0, 2)))
      if (!this.isOver && !this.isKnown(suspect)) await this.examine(suspect);
  }

  /** Sets aside the differences that no caller can meet. One seen with an iterator may show with a list too. */
  private async withinCallers(trials: Trial[]): Promise<Trial[]> {
    const again: Scenario[] = [];
    const kept = trials.map((trial) => {
      const beyond = beyondCallers(trial, this.specimen);
      if (!beyond) return trial;
      this.notes.add(beyond.note);
      if (beyond.instead && this.claim(beyond.instead)) again.push(beyond.instead);
      return { ...trial, difference: undefined };
    });
    return again.length > 0 ? [...kept, ...(await this.withinCallers(await tryAll(this.specimen, again)))] : kept;
  }

  /** A class that is gone has no methods left to differ. */
  private isKnown(trial: Trial): boolean {
    if (!trial.difference || this.witnesses.size === 0) return false;
    const name = nameOf(trial);
    const owner = this.witnesses.get(name.split(".")[0] ?? "");
    return this.witnesses.has(name) || /^.missing.$/.test(owner?.difference?.after ?? "");
  }

  private excuse({ scenario, difference, before, after }: Trial): void {
    for (const ground of this.grounds)
      for (const point of (ground.version === "original" ? before : after)?.steps[difference?.step ?? 0]?.hits ?? [])
        ground.excused.add(point);
    const action = scenario[difference?.step ?? 0]?.action;
    if (action) (difference?.aspect === "termination" ? this.endless : this.focus.settled).add(action);
  }

  private keep(witness: Trial): void {
    const name = nameOf(witness);
    if (!this.witnesses.has(name)) this.witnesses.set(name, witness);
    if (!this.request.isGate) return;
    if (this.isOver) this.doubts.add(`The search stopped after ${MOST_WITNESSES} names that differ.`);
    this.excuse(witness);
    const isGone = /^.missing.$/.test(witness.difference?.after ?? "");
    const own = new Set([name, ...(witness.scenario.at(-1)?.action.scopes ?? [])]);
    const isOwn = (scope: string): boolean =>
      scope !== "" && (own.has(scope) || (isGone && scope.startsWith(`${name}.`)));
    for (const ground of this.grounds)
      for (const point of ground.pointsIn(ground.outline.statements.filter(({ scope }) => isOwn(scope))))
        ground.excused.add(point);
    for (const scope of own) this.settled.add(scope);
    // The long search for a subtle change goes on while some other name may lead to it.
    const users = new Set(this.grounds.flatMap((ground) => [...ground.leadingTo(this.subtle).keys()]));
    this.patience.isSubtle = this.specimen.catalog.actions.some(({ scopes = [] }) =>
      scopes.some((scope) => scope !== "" && users.has(scope) && !this.settled.has(scope)),
    );
  }

  /** Some modules loop long on any input, to build a table, say. Then the limit must give way. */
  private async makeRoomForLoops(trials: Trial[]): Promise<void> {
    // More room does nothing for recursion that branches, but to make every large input dear.
    const recurs = (point: number): boolean => {
      const { scope = "", unit = scope, reads = [] } = this.grounds[0]?.statementAt(point) ?? {};
      return reads.includes(unit.replace(/.*\./, ""));
    };
    const stopped = trials.filter(({ before }) => {
      const last = before.steps.at(-1);
      return last?.cut === "hang" && !last.hits.some(recurs);
    });
    if (stopped.length < Math.max(4, trials.length / 6) || ++this.extensions > 2) return;
    const smallest = stopped.toSorted((one, other) => sizeOf(one.scenario) - sizeOf(other.scenario)).slice(0, 2);
    const played = await this.specimen.original.play(
      smallest.map(({ script }) => script),
      { turns: LONG_LOOP },
    );
    const needed = Math.max(
      0,
      ...played.flatMap(({ steps }) => (steps.some(({ cut }) => cut) ? [] : steps.map(({ turns = 0 }) => turns))),
    );
    if (needed > 0) this.specimen.allowTurns(needed * 3);
  }

  private async examine(suspect: Trial): Promise<void> {
    const { difference, scenario } = suspect;
    const label = scenario[difference?.step ?? 0]?.action.label;
    if (difference?.aspect === "reach") this.doubts.add(`In ${label}, only the candidate ${difference.after}.`);
    else if (this.hasExamined && performance.now() > this.deadline + MS_TO_CONFIRM)
      this.doubts.add(`Time ran out before a difference in ${label} could be confirmed. Raise --budget.`);
    else {
      this.hasExamined = true;
      const witness = await witnessOf(this.specimen, suspect);
      if (witness) this.keep(witness);
      else if (difference?.aspect !== "termination" && ++this.unrepeatable === MOST_UNREPEATABLE) {
        this.doubts.add(`The versions gave different results in ${label}, but not when that call was repeated alone.`);
      }
    }
  }

  noteMasks({ scenario, masks = [] }: Trial): void {
    for (const [step, byAspect] of masks.entries()) {
      for (const [aspect, mask] of Object.entries(byAspect)) {
        const part = mask === "order" ? "the order in " : mask === "all" ? "" : "part of ";
        if (this.masked.size < 12)
          this.masked.add(`${part}${aspectInWords(aspect)} of ${scenario[step]?.action.label}`);
      }
    }
  }
}

function nameOf({ scenario, difference }: Trial): string {
  return publicName(scenario, difference?.step ?? 0);
}

export function aspectInWords(aspect: string): string {
  const [relation, name] = aspect.split(" ");
  if (relation === "after") return `\`${name}\` after the call`;
  if (relation === "shares") return `what the result shares with \`${name}\``;
  const words: Record<string, string> = {
    result: "the result",
    raises: "the outcome",
    message: "the error's message",
    calls: "the calls and waits",
    termination: "whether it ends",
    random: "the global random generator",
  };
  return words[aspect] ?? (/^std/.test(aspect) ? aspect : `the ${aspect}`);
}
