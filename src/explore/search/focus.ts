import type { Action, Scenario } from "../../languages/probing/inputs.ts";
import type { Statement } from "../../languages/probing/specimen.ts";
import { sum } from "../../run/collections.ts";
import type { Trial } from "../evidence/trials.ts";
import type { Random } from "../inputs/random.ts";
import { sizeOf } from "../inputs/values.ts";
import { Corpus, type Entry, type Pick } from "./corpus.ts";
import type { Ground } from "./ground.ts";
import { leadIn } from "./leads.ts";
import { Meetings } from "./meetings.ts";

const QUESTIONS_PER_LEAD = 80;
const MOST_ASPECTS = 4;

/** Keeps track of what was reached, and says where the next effort is best spent. */
export class Focus {
  readonly corpus: Corpus;
  /** Actions that are known to differ. They are still of use as a way to others. */
  readonly settled: Set<Action> = new Set();
  /** Actions that are known not to end. Each call of these would be waited for. */
  readonly endless: Set<Action> = new Set();
  /** Features of changed code, of the functions that lead to it, and of the last steps before what is unreached. */
  private readonly changed: number[] = [];
  private readonly near: number[] = [];
  private frontier: number[] = [];
  /** Features of paths on which turns of the changed code first met. */
  private readonly joint: number[] = [];
  private readonly meetings: Meetings;
  private barriers = new Set<Statement | undefined>();
  private recent: number[] = [];
  private readonly toChange: Map<string, number>;
  private toGap = new Map<string, number>();
  private readonly outcomes = new Map<string, number>();
  private readonly reachers = new Set<Action>();
  private readonly leads = new Map<string, { scenarios: Scenario[]; asked: number }>();
  private readonly scopesSeen = new Map<Action, Set<string>>();
  private readonly interests = new Map<Action, number>();
  private readonly firstOutcome: number;
  /** For each point, the last trial that reached it. */
  private readonly stamps: Uint32Array;
  private trials = 0;

  constructor(
    private readonly grounds: Ground[],
    private readonly checks: Scenario[],
    private readonly random: Random,
  ) {
    this.corpus = new Corpus(random);
    this.meetings = new Meetings(grounds);
    this.firstOutcome = sum(grounds, ({ visits }) => visits.length);
    this.stamps = new Uint32Array(this.firstOutcome);
    this.toChange = this.distances((ground) => [...ground.required, ...ground.watched]);
  }

  isNearTheChange(scope: string): boolean {
    return (this.toChange.get(scope) ?? 9) <= 1;
  }

  /** How near an action gets to the changed code, and above all to what is still unreached. */
  interest(action: Action): number {
    const known = this.interests.get(action);
    if (known !== undefined) return known;
    const seen = [...(this.scopesSeen.get(action) ?? [])];
    const nearness = (distances: Map<string, number>): number => {
      const least = (scopes: string[]): number =>
        Math.min(...scopes.map((scope) => distances.get(scope) ?? Number.POSITIVE_INFINITY));
      // Names alone suggest many calls that never happen.
      return Math.max(0.7 / (1 + least(action.scopes ?? [])) ** 1.5, 1 / (1 + least(seen)) ** 2);
    };
    const interest = 0.003 + nearness(this.toChange) + 3 * nearness(this.toGap) + (this.reachers.has(action) ? 1.5 : 0);
    const weight = this.settled.has(action) ? interest / 8 : interest;
    this.interests.set(action, weight);
    return weight;
  }

  /** Counts a trial's evidence. Returns whether it showed something new about the change. */
  credit(trial: Trial): boolean {
    const { scenario, agreed, obstacle } = trial;
    const features: number[] = [];
    const steps: number[] = [];
    const compared: Entry["compared"] = [];
    const stamp = ++this.trials;
    for (const ground of this.grounds) {
      const { offset, visits, isChanged } = ground;
      const reports = (ground.version === "original" ? trial.before : trial.after)?.steps ?? [];
      if (obstacle)
        for (const point of reports[agreed]?.hits ?? ground.entryOf(scenario)) ground.obstacles.set(point, obstacle);
      for (let step = 0; step < agreed; step++) {
        const [report, action] = [reports[step], scenario[step]?.action];
        if (!report || !action) break;
        let touchesChange = false;
        for (const point of report.hits) {
          touchesChange ||= isChanged[point] === 1;
          if (this.stamps[point + offset] === stamp) continue;
          this.stamps[point + offset] = stamp;
          visits[point] = (visits[point] ?? 0) + 1;
          features.push(point + offset);
          steps.push(step);
        }
        if (report.compared) {
          for (const [left, right, point] of report.compared) compared.push([left, right, point + offset]);
          this.scopesSeen.set(
            action,
            new Set([...(this.scopesSeen.get(action) ?? []), ...ground.scopesOf(report.hits)]),
          );
        }
        if (!touchesChange) continue;
        this.reachers.add(action);
        if (ground.version === "candidate") continue;
        features.push(this.outcomeFeature(action, report.seen, report.turns ?? 0));
        steps.push(step);
        const path = this.grounds.length > 1 && this.meetings.pathOf(trial, step);
        if (!path) continue;
        if (!this.outcomes.has(path)) this.joint.push(this.featureOf(path));
        features.push(this.featureOf(path));
        steps.push(step);
      }
    }
    // Importing and reading the interface leave nothing to vary.
    if (features.length === 0 || this.checks.includes(scenario)) return false;
    const kept = agreed === scenario.length ? scenario : scenario.slice(0, agreed);
    const turns = sum(trial.before.steps, (report) => report.turns ?? 0);
    const lead = leadIn(trial);
    if (lead) this.noteLead(trial, lead);
    for (const { writes } of this.grounds) {
      const step = writes?.credit(trial);
      if (step !== undefined) this.noteLead(trial, { step, kind: `write ${stamp}` });
    }
    const [size, returned] = [sizeOf(kept) + turns / 50, !trial.before.steps[agreed - 1]?.seen.raises];
    const fresh = this.corpus.add({ scenario: kept, size, returned, features, steps, compared });
    return fresh.map((feature) => this.file(feature)).includes(true);
  }

  /** Called between batches. */
  review(): void {
    this.recent = this.recent.slice(-40);
    this.interests.clear();
    this.toGap = this.distances((ground) => ground.unreached);
    this.frontier = this.grounds.flatMap((ground) => {
      const { unreached } = ground;
      const sample = this.random.times(Math.min(unreached.length, 30), () => this.random.pick(unreached));
      return sample.flatMap((point) => ground.approaches(point)).map((point) => point + ground.offset);
    });
    const barred = this.frontier.length > 0 ? this.frontier : this.changed;
    this.barriers = new Set(barred.map((feature) => this.statementOf(feature)));
  }

  pick(): Pick | undefined {
    const lists: [number, number[]][] = [
      [4, this.changed],
      [4, this.frontier],
      [4, this.joint],
      [0.7, this.near],
      [1, this.recent],
    ];
    const [, features] = this.random.weighted(lists, ([weight, list]) => (list.length > 0 ? weight : 0));
    const entry = this.corpus.pick(features);
    // Where the way is barred, the comparison that bars it is the one to satisfy.
    const barring = entry?.compared.filter(([, , feature]) => this.barriers.has(this.statementOf(feature))) ?? [];
    return entry && barring.length > 0 && this.random.chance(0.7) ? { ...entry, compared: barring } : entry;
  }

  /** A scenario after which private state differed, and that has not been followed up enough. */
  nextLead(): Scenario | undefined {
    const open = [...this.leads.values()].filter(({ asked }) => asked < QUESTIONS_PER_LEAD);
    const lead = open.length > 0 ? this.random.pick(open) : undefined;
    if (lead) lead.asked++;
    return lead && this.random.pick(lead.scenarios);
  }

  /** The smallest scenario for each path and outcome of the changed code. */
  waysThroughTheChange(): Scenario[] {
    return [...new Set(this.changed.flatMap((feature) => this.corpus.smallestWith(feature) ?? []))].map(
      ({ scenario }) => scenario,
    );
  }

  /** All the scenarios at hand that got through the change and returned, the smallest first. */
  soundWays(): Scenario[] {
    const entries = new Set([...this.changed, ...this.joint].flatMap((feature) => this.corpus.allWith(feature)));
    return [...entries]
      .filter(({ scenario, returned }) => returned && !scenario.some(({ action }) => this.endless.has(action)))
      .sort((one, other) => one.size - other.size)
      .map(({ scenario }) => scenario);
  }

  /** The features that a saved suite should keep: the paths through changed code, and its edges. */
  worthPinning(): number[] {
    const points = this.changed.filter((feature) => {
      const [ground, point] = this.locate(feature);
      return ground && ground.outline.points[point]?.kind !== "hint";
    });
    const scopes = new Set(this.grounds.flatMap((ground) => [...ground.scopesOf(ground.required)]));
    const around = this.near.filter((feature) => {
      const [ground, point] = this.locate(feature);
      return ground?.canRun(point) && scopes.has(ground.statementAt(point)?.scope ?? "");
    });
    return [...points, ...around];
  }

  /** The changed functions that a trial ran through. */
  through({ before, after }: Trial): string[] {
    const scopes = this.grounds.flatMap((ground) => {
      const hits = (ground.version === "original" ? before : after)?.steps.flatMap((report) => report.hits) ?? [];
      return hits.filter((point) => ground.isChanged[point]).map((point) => ground.unitAt(point));
    });
    return [...new Set(scopes)];
  }

  private noteLead({ scenario, before }: Trial, { step, kind }: { step: number; kind: string }): void {
    const key = `${scenario[step]?.action.id} ${kind} ${before.steps[step]?.seen.raises}`;
    const lead = this.leads.get(key) ?? { scenarios: [], asked: 0 };
    this.leads.set(key, lead);
    this.random.keep(lead.scenarios, scenario.slice(0, step + 1), 8);
  }

  private file(feature: number): boolean {
    if (this.joint.includes(feature)) return false;
    const [ground, point] = this.locate(feature);
    const isChanged = !ground || ground.isChanged[point] === 1;
    const isNear = isChanged || this.toChange.has(ground.statementAt(point)?.scope ?? "");
    if (isChanged || (this.toChange.get(ground.statementAt(point)?.scope ?? "") ?? 9) <= 2) this.recent.push(feature);
    if (isNear) (isChanged ? this.changed : this.near).push(feature);
    return isNear && ground !== undefined && ground.outline.points[point]?.kind !== "hint";
  }

  private statementOf(feature: number): Statement | undefined {
    const [ground, point] = this.locate(feature);
    return ground?.statementAt(point);
  }

  private locate(feature: number): [Ground | undefined, number] {
    const ground = feature < this.firstOutcome ? this.grounds.findLast(({ offset }) => offset <= feature) : undefined;
    return [ground, feature - (ground?.offset ?? 0)];
  }

  /** Tells apart calls that took the same path: by what came of them, and by how long they looped. */
  private outcomeFeature(action: Action, seen: Record<string, string>, turns: number): number {
    const result =
      seen.raises ?? `${seen.result?.[0]?.replace(/\d/, "0")} ${Math.floor(Math.log(seen.result?.length ?? 1))}`;
    // Each earlier value that a result shares is an aspect, so without a bound every longer scenario would be news.
    const aspects = Math.min(Object.keys(seen).length, MOST_ASPECTS);
    return this.featureOf(`${action.id} ${result} ${aspects} ${Math.min(32 - Math.clz32(turns), 5)}`);
  }

  private featureOf(key: string): number {
    const feature = this.outcomes.get(key) ?? this.firstOutcome + this.outcomes.size;
    this.outcomes.set(key, feature);
    return feature;
  }

  private distances(points: (ground: Ground) => number[]): Map<string, number> {
    const all = new Map<string, number>();
    for (const ground of this.grounds) {
      for (const [scope, distance] of ground.leadingTo(ground.scopesOf(points(ground))))
        all.set(scope, Math.min(distance, all.get(scope) ?? distance));
    }
    return all;
  }
}
