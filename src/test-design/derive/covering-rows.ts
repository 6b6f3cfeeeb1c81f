import { ModelFault } from "./fault.ts";
import type { Choice } from "./parameters.ts";

/** The position of a value for each parameter. */
type Row = number[];
type Pair = [Choice, Choice];

const unset: number = -1;
/** Budgets count steps, never time: the same model must give the same rows on every machine. */
const maxBacktracks: number = 200_000;
const maxRepairWork: number = 2_000_000;
const maxMovesPerRow: number = 1500;

/** Builds rows greedily, then drops one row after another for as long as the others can be bent to make up for it. */
export function coveringRows(sizes: number[], excluded: Choice[][]): Row[] {
  const cover = new Cover(sizes, excluded);
  cover.fill();
  const fewest = lowerBound(cover.rows);
  let best: Row[];
  do best = cover.rows.map((row) => [...row]);
  while (best.length > fewest && cover.dropRow());
  return best;
}

/** Each pair of values of any two parameters needs a row of its own. */
function lowerBound(rows: Row[]): number {
  const columns = [...(rows[0] ?? []).keys()];
  const pairs = (a: number, b: number): number => new Set(rows.map((row) => `${row[a]} ${row[b]}`)).size;
  return Math.max(1, ...columns.flatMap((a) => columns.slice(a + 1).map((b) => pairs(a, b))));
}

class Cover {
  readonly rows: Row[] = [];

  private readonly width: number;
  /** How many rows hold each pair. */
  private readonly counts: Int32Array;
  private readonly missing: Set<number> = new Set();
  private backtracks = 0;
  private work = 0;
  private seed = 1;

  constructor(
    private readonly sizes: number[],
    private readonly excluded: Choice[][],
  ) {
    this.width = Math.max(...sizes);
    this.counts = new Int32Array((sizes.length * this.width) ** 2);
  }

  fill(): void {
    const choices = this.sizes.flatMap((size, column) =>
      Array.from({ length: size }, (_, value): Choice => [column, value]),
    );
    for (const first of choices) {
      for (const second of choices) {
        if (first[0] >= second[0] || this.counts[this.key(...first, ...second)]) continue;
        const row = withPair(
          this.sizes.map(() => unset),
          [first, second],
        );
        if (!this.complete(row)) continue;
        this.rows.push(row);
        this.tally(row, 1);
      }
    }
  }

  /** Whether every pair is held again, with one row fewer. */
  dropRow(): boolean {
    this.tally(this.rows.pop() as Row, -1);
    let lastMoved = unset;
    for (let move = 0; this.missing.size > 0 && move < maxMovesPerRow && this.work < maxRepairWork; move++) {
      const pair = this.pairOf([...this.missing][this.random(this.missing.size)] as number);
      const best = { index: unset, row: [] as Row, loss: Infinity };
      for (const [index, old] of this.rows.entries()) {
        const row = withPair(old, pair);
        if (index === lastMoved || !this.allows(row)) continue;
        const loss = this.loss(old, row, pair) + this.random(100) / 80;
        if (loss < best.loss) Object.assign(best, { index, row, loss });
      }
      this.work += this.rows.length * this.sizes.length;
      lastMoved = best.index;
      if (best.index === unset) continue;
      this.tally(best.row, 1);
      this.tally(this.rows.splice(best.index, 1, best.row)[0] as Row, -1);
    }
    return this.missing.size === 0;
  }

  /** Fills the unset columns, if the exclusions allow it. They can rule out a pair that none of them names. */
  private complete(row: Row): boolean {
    if (!this.allows(row)) return false;
    const column = this.nextColumn(row);
    if (column === unset) return true;
    const gain = (value: number): number =>
      row.filter((held, other) => held !== unset && !this.counts[this.key(column, value, other, held)]).length;
    const gains = Array.from({ length: this.sizes[column] as number }, (_, value) => ({ value, gain: gain(value) }));
    for (const { value } of gains.sort((a, b) => b.gain - a.gain)) {
      row[column] = value;
      if (this.complete(row)) return true;
    }
    row[column] = unset;
    if (++this.backtracks > maxBacktracks) throw new ModelFault("its exclusions are too tangled to solve. Split it.");
    return false;
  }

  /** The column nearest to being ruled on, so that a dead end shows before the free columns multiply it. */
  private nextColumn(row: Row): number {
    const open = this.excluded
      .filter((choices) => choices.every(([column, value]) => row[column] === value || row[column] === unset))
      .map((choices) => choices.map(([column]) => column).filter((column) => row[column] === unset));
    const fewest = Math.min(...open.map((columns) => columns.length));
    return open.length === 0 ? row.indexOf(unset) : Math.min(...open.filter(({ length }) => length === fewest).flat());
  }

  private allows(row: Row): boolean {
    return !this.excluded.some((choices) => choices.every(([column, value]) => row[column] === value));
  }

  /** The pairs that only the old row holds, less the missing ones that the new row brings. */
  private loss(old: Row, row: Row, pair: Pair): number {
    let loss = 0;
    for (const [column, value] of pair) {
      if (old[column] === value) continue;
      for (let other = 0; other < row.length; other++) {
        if (other === column || (other === pair[0][0] && old[other] !== row[other])) continue;
        if (this.counts[this.key(column, old[column] as number, other, old[other] as number)] === 1) loss++;
        if (this.counts[this.key(column, value, other, row[other] as number)] === 0) loss--;
      }
    }
    return loss;
  }

  private tally(row: Row, change: 1 | -1): void {
    for (let a = 0; a < row.length; a++) {
      for (let b = a + 1; b < row.length; b++) {
        const key = this.key(a, row[a] as number, b, row[b] as number);
        const count = (this.counts[key] as number) + change;
        this.counts[key] = count;
        if (count === 0) this.missing.add(key);
        else if (count === 1) this.missing.delete(key);
      }
    }
  }

  private key(a: number, aValue: number, b: number, bValue: number): number {
    const first = a * this.width + aValue;
    const second = b * this.width + bValue;
    return Math.min(first, second) * this.sizes.length * this.width + Math.max(first, second);
  }

  private pairOf(key: number): Pair {
    const span = this.sizes.length * this.width;
    const choice = (place: number): Choice => [Math.floor(place / this.width), place % this.width];
    return [choice(Math.floor(key / span)), choice(key % span)];
  }

  private random(bound: number): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed % bound;
  }
}

function withPair(row: Row, pair: Pair): Row {
  const changed = [...row];
  for (const [column, value] of pair) changed[column] = value;
  return changed;
}
