import type { SavedStep, Scenario } from "../../languages/probing/inputs.ts";
import type { Specimen } from "../../languages/probing/specimen.ts";
import { aspectInWords } from "../evidence/aspects.ts";
import { chokesOnOddNumber } from "../evidence/compare.ts";
import { sweep } from "../evidence/sweep.ts";
import { isSkipped, type Trial, tryAll, tryInTurn, withMasks } from "../evidence/trials.ts";
import type { Tools } from "../inputs/draft.ts";
import { Experience } from "../inputs/experience.ts";
import { largeScenarios } from "../inputs/large.ts";
import { Numbers } from "../inputs/numbers.ts";
import { Random } from "../inputs/random.ts";
import { specialScenarios } from "../inputs/special.ts";
import { Texts } from "../inputs/texts.ts";
import { sizeOf } from "../inputs/values.ts";
import { Vocabulary } from "../inputs/vocabulary.ts";
import type { AttackRequest, LearnRequest } from "../types.ts";
import { Focus } from "./focus.ts";
import type { Ground } from "./ground.ts";
import { groundsOf } from "./grounds.ts";
import { onlyGrows } from "./growth.ts";
import { beyondCallers } from "./known-callers.ts";
import { revive } from "./lesson.ts";
import { Patience } from "./patience.ts";
import { Proposer } from "./proposer.ts";
import { publicName } from "./public-name.ts";
import { Witnesses } from "./witnesses.ts";

const FIRST_BATCH = 16;
const LARGEST_BATCH = 128;
const LONG_LOOP = 100_000;
const REAL_CALLS_AFTER = 200;
const LEAST_MS_FOR_SPECIAL = 5000;
const MS_FOR_EXTREMES = 2000;
const MOST_LARGE = 40;
/** Some thirty for each item of the longest input. */
const TURNS_WHEN_LARGE = 35_000;
/** Past the budget, for the batches that are under way. */
const MS_TO_FINISH = 2000;

/** Looks for a scenario on which the versions part. With one version, it looks for all that the original can do. */
export class Search {
  readonly grounds: Ground[];
  readonly focus: Focus;
  readonly tools: Tools;
  readonly patience: Patience;
  readonly doubts: Set<string> = new Set();
  readonly notes: Set<string> = new Set();
  readonly masked: Set<string> = new Set();
  readonly witnesses: Witnesses;
  inputsTried = 0;
  private readonly proposer: Proposer;
  private extensions = 0;
  private deadline = Number.POSITIVE_INFINITY;

  constructor(
    private readonly specimen: Specimen,
    private readonly request: LearnRequest & Partial<AttackRequest>,
  ) {
    const { original, candidate, catalog } = specimen;
    const { grounds, subtle } = groundsOf(specimen, request);
    this.grounds = grounds;
    const random = new Random(request.seed);
    this.focus = new Focus(this.grounds, catalog.checks, random);
    this.patience = new Patience(this.grounds, subtle.size > 0);
    const vocabulary = new Vocabulary(catalog, (scope) => this.focus.isNearTheChange(scope), random);
    const numbers = new Numbers(random, vocabulary);
    const experience = new Experience(catalog, vocabulary, random);
    this.tools = { random, vocabulary, numbers, experience, texts: new Texts(random, vocabulary, numbers) };
    const { focus, patience, doubts } = this;
    this.proposer = new Proposer(specimen, this.tools, focus, patience);
    this.witnesses = new Witnesses(specimen, { grounds, focus, patience, subtle, doubts }, request.isGate);
    experience.learnImport([...original.loaded.asked, ...(candidate?.loaded.asked ?? [])]);
  }

  async run(lesson: SavedStep[][], budgetMs: number, signal?: AbortSignal): Promise<void> {
    await this.roam(lesson, budgetMs, signal);
    if (!this.witnesses.areEnough) await this.trySpecialValues(Math.max(budgetMs, LEAST_MS_FOR_SPECIAL), signal);
    if (!this.witnesses.areEnough && this.specimen.candidate)
      await this.tryExtremes(Math.min(budgetMs, MS_FOR_EXTREMES));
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
      const scenarios = waiting.length > 0 ? waiting.splice(0, LARGEST_BATCH) : this.proposer.batch(size);
      const until = Math.max(this.deadline, performance.now()) + MS_TO_FINISH;
      const trials = tryInTurn(this.specimen, scenarios, { until });
      // It may be left behind once a witness is found.
      trials.catch(() => undefined);
      return trials;
    };
    if (this.witnesses.areEnough) return;
    // One batch is made while the one before it runs, so that neither side waits.
    for (let running = launch(); ; ) {
      const isLast = (this.patience.isSpent && waiting.length === 0) || performance.now() > this.deadline;
      const next = isLast ? undefined : launch();
      await this.digest(await running);
      signal?.throwIfAborted();
      if (!next || this.witnesses.areEnough) return;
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
    const fresh = specialScenarios(this.focus.waysThroughTheChange(), special, this.tools, (each) =>
      this.proposer.claim(each),
    );
    while (fresh.length > 0 && !this.witnesses.areEnough) {
      if (performance.now() > this.deadline) {
        this.doubts.add("Time ran out before NaN and the like were tried in each changed condition. Raise --budget.");
        return;
      }
      const trials = await tryInTurn(this.specimen, fresh.splice(0, LARGEST_BATCH / 2));
      fresh.push(...skippedIn(trials));
      await this.digest(trials.filter((trial) => !chokesOnOddNumber(trial)));
      signal?.throwIfAborted();
    }
  }

  /** Long inputs and runs of numbers, which chance would seldom make. Only a difference counts: no suite should keep the rest. */
  private async tryExtremes(limitMs: number): Promise<void> {
    const until = performance.now() + limitMs;
    const ways = this.focus.soundWays();
    const changed = this.grounds.flatMap((ground) =>
      ground.required.flatMap((point) => ground.statementAt(point) ?? []),
    );
    const [swept, large] = await Promise.all([
      sweep(this.specimen, ways, changed, until).then((suspects) => tryAll(this.specimen, suspects)),
      tryInTurn(this.specimen, largeScenarios(ways).slice(0, MOST_LARGE), { until, turns: TURNS_WHEN_LARGE }),
    ]);
    this.deadline = performance.now();
    // On so long an input, a version that is stopped or runs out of stack may only be slower or deeper.
    const ended = large.filter(
      ({ after }) => !after?.ended && !after?.steps.some(({ cut, exhausted }) => cut || exhausted),
    );
    if (ended.some(({ difference }) => difference)) this.specimen.allowTurns(TURNS_WHEN_LARGE);
    await this.digest([...swept, ...ended].filter(({ difference }) => difference));
  }

  /** A scenario ends at its first difference, so for a gate the interface is read again without that name. */
  private async check(): Promise<void> {
    const { checks } = this.specimen.catalog;
    for (let open = [...checks]; open.length > 0 && !this.witnesses.areEnough; ) {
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
      // A patient batch always plays its first scenario, so this comes to an end.
      open.push(...skippedIn(trials));
    }
  }

  private async digest(sent: Trial[]): Promise<void> {
    const played = sent.filter((trial) => !isSkipped(trial));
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
    const isSuspect = (trial: Trial): boolean => trial.difference !== undefined && !this.witnesses.isKnown(trial);
    const suspects = await withMasks(this.specimen, trials.filter(isSuspect));
    for (const trial of [...trials.filter((each) => !isSuspect(each)), ...suspects]) {
      this.noteMasks(trial);
      this.patience.count(this.focus.credit(trial));
      if (this.witnesses.isKnown(trial)) this.witnesses.excuse(trial);
    }
    for (const ground of this.grounds) ground.wake();
    await this.witnesses.confirm(suspects, this.deadline);
  }

  /** Sets aside the differences that no caller can meet. One seen with an iterator may show with a list too. */
  private async withinCallers(trials: Trial[]): Promise<Trial[]> {
    const again: Scenario[] = [];
    const kept = trials.map((trial) => {
      const beyond = beyondCallers(trial, this.specimen);
      if (!beyond) return trial;
      this.notes.add(beyond.note);
      if (beyond.instead && this.proposer.claim(beyond.instead)) again.push(beyond.instead);
      return { ...trial, difference: undefined };
    });
    return again.length > 0 ? [...kept, ...(await this.withinCallers(await tryAll(this.specimen, again)))] : kept;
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

function skippedIn(trials: Trial[]): Scenario[] {
  return trials.filter(isSkipped).map(({ scenario }) => scenario);
}
