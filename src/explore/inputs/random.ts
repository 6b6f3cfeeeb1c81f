/** A small seeded generator, so that the same seed gives the same search. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  /** In [0, 1). */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  /** From a list that is not empty. */
  pick<Item>(items: ArrayLike<Item>): Item {
    return items[Math.floor(this.next() * items.length)] as Item;
  }

  /** From a list that is not empty. */
  weighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item {
    return items.length === 1 ? (items[0] as Item) : this.draw(items, runningTotals(items, weightOf));
  }

  /** Each drawn by weight, on its own. */
  several<Item>(items: readonly Item[], weightOf: (item: Item) => number, count: number): Item[] {
    const ends = runningTotals(items, weightOf);
    return this.times(count, () => this.draw(items, ends));
  }

  /** Runs one of the options, by their weights. */
  oneOf<Result>(...options: [weight: number, make: () => Result][]): Result {
    return this.weighted(options, first)[1]();
  }

  times<Item>(count: number, make: (index: number) => Item): Item[] {
    const items: Item[] = [];
    for (let index = 0; index < count; index++) items.push(make(index));
    return items;
  }

  /** Keeps a list at no more than `most`, by putting the item in the place of a random one. */
  keep<Item>(items: Item[], item: Item, most: number): void {
    items[items.length < most ? items.length : this.between(0, most - 1)] = item;
  }

  // Plain loops: this runs for every value, mostly before V8 has optimised it.
  private draw<Item>(items: readonly Item[], ends: number[]): Item {
    const at = this.next() * (ends[ends.length - 1] ?? 0);
    let index = 0;
    while (index < ends.length && !(at < (ends[index] as number))) index++;
    return items[index] ?? this.pick(items);
  }
}

function runningTotals<Item>(items: readonly Item[], weightOf: (item: Item) => number): number[] {
  const ends: number[] = [];
  for (let index = 0, total = 0; index < items.length; index++) {
    total += weightOf(items[index] as Item);
    ends.push(total);
  }
  return ends;
}

function first(option: [number, unknown]): number {
  return option[0];
}
