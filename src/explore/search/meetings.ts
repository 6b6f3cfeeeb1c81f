import type { Trial } from "../evidence/trials.ts";
import type { Ground } from "./ground.ts";

/** Beyond these the pairs are too many to follow, and cost more than the calls. */
const MOST_PATHS = 400;
const MOST_TURNS = 60;
const KINDS: ReadonlySet<string> = new Set(["true", "false", "operand"]);

/** Which turns of the changed code were taken in one call. Each is easy to reach alone, and a fault may need several. */
export class Meetings {
  private readonly isTurn: boolean[];
  private readonly pairs = new Set<number>();
  /** By a hash of its turns: whether the path was the first to take some two of them. */
  private readonly paths = new Map<number, boolean>();
  private kept = 0;

  constructor(private readonly grounds: Ground[]) {
    this.isTurn = grounds.flatMap(({ outline, isChanged }) =>
      outline.points.map(({ kind }, point) => isChanged[point] === 1 && KINDS.has(kind)),
    );
  }

  /** A name for the step's path through both versions, if that path is one to keep. */
  pathOf({ before, after }: Trial, step: number): string | undefined {
    const turns: number[] = [];
    let hash = 0;
    for (const { version, offset } of this.grounds)
      for (const point of (version === "original" ? before : after)?.steps[step]?.hits ?? []) {
        if (!this.isTurn[point + offset]) continue;
        turns.push(point + offset);
        // A sum, since the points come in no fixed order.
        hash += (Math.sqrt(point + offset + 0.5) * 2 ** 24) >>> 0;
      }
    if (!this.paths.has(hash) && this.kept < MOST_PATHS && turns.length <= MOST_TURNS)
      this.paths.set(hash, this.meet(turns));
    return this.paths.get(hash) ? `path ${hash}` : undefined;
  }

  private meet(turns: number[]): boolean {
    const known = this.pairs.size;
    for (const one of turns)
      for (const other of turns) if (one < other) this.pairs.add(one * this.isTurn.length + other);
    this.kept += Number(this.pairs.size > known);
    return this.pairs.size > known;
  }
}
