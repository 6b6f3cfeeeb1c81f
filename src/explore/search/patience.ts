import type { Ground } from "./ground.ts";

/** Scenarios to try after the last new finding, once all changed code is reached. */
const AFTER_SATURATION = 2200;
/** The same, while some is not. */
const WITH_GAPS = 9000;
/** How many scenarios must pass through each changed point. One visit shows little. */
const VISITS = 25;
const SUBTLE_FACTOR = 15;

/** Decides when more search is unlikely to find anything. It counts scenarios, not seconds, so that a seed gives one result. */
export class Patience {
  tried = 0;
  private lastFinding = 0;

  constructor(
    private readonly grounds: Ground[],
    public isSubtle: boolean,
  ) {}

  count(isNew: boolean): void {
    this.tried++;
    if (isNew) this.lastFinding = this.tried;
  }

  get isSpent(): boolean {
    const inFunctions = this.grounds.flatMap((ground) =>
      ground.required.filter((point) => ground.statementAt(point)?.scope).map((point) => ground.visits[point] ?? 0),
    );
    const hasGaps = this.grounds.some(({ unreached }) => unreached.length > 0);
    const isThin = inFunctions.some((visits) => visits < VISITS);
    const allowance = hasGaps ? WITH_GAPS : AFTER_SATURATION * (isThin ? 1.5 : 1);
    // What took long to find hints at more that is as hard.
    return (
      this.tried - this.lastFinding >=
      Math.max(allowance, this.isSubtle ? AFTER_SATURATION * SUBTLE_FACTOR : 0, this.lastFinding / 2)
    );
  }
}
