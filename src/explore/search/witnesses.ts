import type { Specimen } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import type { Trial } from "../evidence/trials.ts";
import { doubtsIn, witnessOf } from "../evidence/witness.ts";
import { sizeOf } from "../inputs/values.ts";
import type { Focus } from "./focus.ts";
import type { Ground } from "./ground.ts";
import type { Patience } from "./patience.ts";
import { publicName } from "./public-name.ts";

/** Differences that vanish when played alone. A few are noise; more mean state that could not be reset. */
const MOST_UNREPEATABLE = 5;
const MOST_WITNESSES = 30;
/** Past the budget, for the differences that the last batches showed. */
const MS_TO_CONFIRM = 30_000;
const MISSING = /^.missing.$/;

/** The parts of a search that a witness bears on. */
interface Searching {
  grounds: Ground[];
  focus: Focus;
  patience: Patience;
  subtle: Set<string>;
  doubts: Set<string>;
}

/** The differences that came back when played alone. The search is spared the code behind each. */
export class Witnesses {
  /** By public name. Only a gate goes on after the first. */
  readonly byName: Map<string, Trial> = new Map();
  /** The functions behind the names that differ. */
  private readonly settled = new Set<string>();
  private unrepeatable = 0;
  private hasExamined = false;

  constructor(
    private readonly specimen: Specimen,
    private readonly search: Searching,
    private readonly isGate: boolean = false,
  ) {}

  get areEnough(): boolean {
    return this.byName.size >= (this.isGate ? MOST_WITNESSES : 1);
  }

  /** Each difference came back, and none hangs on a clock. */
  get areSteady(): boolean {
    const isTimed = [...this.byName.values()].some(({ difference }) => difference?.aspect === "termination");
    return this.unrepeatable === 0 && !isTimed;
  }

  /** Plays the most telling of these again, alone. Time is short once the search's `deadline` has passed. */
  async confirm(suspects: Trial[], deadline: number): Promise<void> {
    // The plainest first: no guessed types, and a call that the original answers.
    const rank = ({ scenario, difference }: Trial): number =>
      sizeOf(scenario) + 200 * doubtsIn(scenario) + (difference?.before.startsWith("raises") ? 100 : 0);
    const remaining = suspects.filter(({ difference }) => difference).sort((one, other) => rank(one) - rank(other));
    const groups = groupBy(remaining, (trial) => (this.isGate ? nameOf(trial) : ""));
    for (const suspect of [...groups.values()].flatMap((group) => group.slice(0, 2)))
      if (!this.areEnough && !this.isKnown(suspect)) await this.examine(suspect, deadline);
  }

  /** A class that is gone has no methods left to differ. */
  isKnown(trial: Trial): boolean {
    if (!trial.difference || this.byName.size === 0) return false;
    const name = nameOf(trial);
    const owner = this.byName.get(name.split(".")[0] ?? "");
    return this.byName.has(name) || MISSING.test(owner?.difference?.after ?? "");
  }

  excuse({ scenario, difference, before, after }: Trial): void {
    for (const ground of this.search.grounds)
      for (const point of (ground.version === "original" ? before : after)?.steps[difference?.step ?? 0]?.hits ?? [])
        ground.excused.add(point);
    const action = scenario[difference?.step ?? 0]?.action;
    if (action)
      (difference?.aspect === "termination" ? this.search.focus.endless : this.search.focus.settled).add(action);
  }

  private async examine(suspect: Trial, deadline: number): Promise<void> {
    const { difference, scenario } = suspect;
    const label = scenario[difference?.step ?? 0]?.action.label;
    if (difference?.aspect === "reach") this.search.doubts.add(`In ${label}, only the candidate ${difference.after}.`);
    else if (this.hasExamined && performance.now() > deadline + MS_TO_CONFIRM)
      this.search.doubts.add(`Time ran out before a difference in ${label} could be confirmed. Raise --budget.`);
    else {
      this.hasExamined = true;
      const witness = await witnessOf(this.specimen, suspect);
      if (witness) this.keep(witness);
      else if (difference?.aspect !== "termination" && ++this.unrepeatable === MOST_UNREPEATABLE) {
        this.search.doubts.add(
          `The versions gave different results in ${label}, but not when that call was repeated alone.`,
        );
      }
    }
  }

  private keep(witness: Trial): void {
    const name = nameOf(witness);
    if (!this.byName.has(name)) this.byName.set(name, witness);
    if (!this.isGate) return;
    if (this.areEnough) this.search.doubts.add(`The search stopped after ${MOST_WITNESSES} names that differ.`);
    this.excuse(witness);
    const isGone = MISSING.test(witness.difference?.after ?? "");
    const own = new Set([name, ...(witness.scenario.at(-1)?.action.scopes ?? [])]);
    const isOwn = (scope: string): boolean =>
      scope !== "" && (own.has(scope) || (isGone && scope.startsWith(`${name}.`)));
    for (const ground of this.search.grounds)
      for (const point of ground.pointsIn(ground.outline.statements.filter(({ scope }) => isOwn(scope))))
        ground.excused.add(point);
    for (const scope of own) this.settled.add(scope);
    // The long search for a subtle change goes on while some other name may lead to it.
    const users = new Set(this.search.grounds.flatMap((ground) => [...ground.leadingTo(this.search.subtle).keys()]));
    this.search.patience.isSubtle = this.specimen.catalog.actions.some(({ scopes = [] }) =>
      scopes.some((scope) => scope !== "" && users.has(scope) && !this.settled.has(scope)),
    );
  }
}

function nameOf({ scenario, difference }: Trial): string {
  return publicName(scenario, difference?.step ?? 0);
}
