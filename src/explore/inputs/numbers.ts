import type { Shape } from "../../languages/probing/inputs.ts";
import type { Random } from "./random.ts";
import type { Vocabulary } from "./vocabulary.ts";

const DAY = 86_400;
const ROUND: number[] = [
  10, 12, 15, 20, 24, 25, 30, 50, 60, 99, 100, 101, 250, 255, 256, 500, 999, 1000, 1024, 3600, 10_000,
];
/** The clock in the sandbox stands on the first of these days. */
const DAYS: number[] = [
  "2024-03-01",
  "2024-02-29",
  "2024-02-28",
  "2023-02-28",
  "2024-01-31",
  "2023-12-31",
  "2024-01-01",
  "2024-12-30",
  "2021-01-03",
  "2000-02-29",
  "1900-03-01",
  "2024-03-31",
  "2024-06-15",
].map((day) => Date.parse(day) / 1000);
const BY_NAME: [RegExp, number, number][] = [
  [/year/, 1895, 2105],
  [/month/, 1, 12],
  [/weekday/, 0, 6],
  [/day$/, 1, 31],
  [/hour$/, 0, 24],
  [/percent|pct|score|age$/, 0, 100],
  [/^now|time|expires|_at$|_ms$/, 1_709_328_500, 1_709_329_700],
];

export class Numbers {
  constructor(
    private readonly random: Random,
    private readonly vocabulary: Vocabulary,
  ) {}

  int(shape?: Shape): number {
    const { random } = this;
    const range = shape && BY_NAME.find(([name]) => name.test(shape.name));
    if (range && random.chance(0.6)) return random.between(range[1], range[2]);
    return random.oneOf(
      [7, () => random.between(0, 5)],
      [4, () => random.between(1, 20)],
      [6, () => Math.round(this.constant(shape)) + random.pick([0, 0, 0, 1, -1])],
      [2, () => random.pick(ROUND)],
      [3, () => random.between(0, random.pick([100, 100, 1000, 10_000]))],
      [1.5, () => -random.between(1, random.pick([1, 3, 20, 200]))],
      [1, () => this.derived(shape)],
      [0.15, () => random.between(0, random.pick([10 ** 6, 2 ** 33]))],
    );
  }

  float(shape?: Shape): number {
    const { random } = this;
    const value = random.oneOf(
      [3, () => this.int(shape)],
      [3, () => this.constant(shape) + random.pick([0, 0, 0, 0.01, -0.01, 0.5, -0.5, 1e-9])],
      [1.5, () => random.between(0, 100) / 100],
      [2, () => this.int(shape) + random.pick([0.5, 0.5, 0.25, 0.75])],
      [2, () => this.int(shape) / random.pick([10, 10, 100])],
      [2, () => random.between(0, 20_000) / random.pick([100, 1000])],
      [1, () => random.pick([0.1, 0.2, 0.3, 0.7, 1.005, 2.675, 1e-7, -0.5, -2.5, 1e15])],
    );
    return Number(value.toPrecision(14));
  }

  /** With trailing zeros, which a decimal keeps. */
  decimal(shape?: Shape): string {
    const value = this.float(shape);
    return Math.abs(value) > 1e12 ? "0" : value.toFixed(this.random.pick([0, 1, 2, 2, 2, 3, 3]));
  }

  /** Mostly where calendars have their edges. */
  date(): number {
    const { random } = this;
    return (
      random.pick(DAYS) +
      DAY * random.pick([0, 0, 0, 1, -1, random.between(-7, 7), random.between(-400, 400), this.days()])
    );
  }

  datetime(): number {
    const { random } = this;
    return (
      this.date() +
      random.pick([
        0,
        DAY - 1,
        DAY / 2,
        3600 * random.between(0, 23),
        random.between(0, DAY - 1),
        60 * random.between(0, 1439) + 0.5,
      ])
    );
  }

  duration(): number {
    return (this.int() * this.random.pick([1, 1, 60, 3600, DAY, 0.5])) % (40_000 * DAY);
  }

  /** Close to `value`, or to a multiple of it. */
  near(value: number, step: number): number {
    const { random } = this;
    const moved = random.oneOf(
      [5, () => value + step * random.pick([1, -1])],
      [2, () => value + step * random.between(-10, 10)],
      [1, () => value * random.pick([2, 10, -1])],
      [1, () => value / random.pick([2, 10])],
      [2, () => value + this.constant() * random.pick([1, -1])],
    );
    return Math.abs(moved) > 2 ** 53 ? 1 : Number(moved.toPrecision(15));
  }

  /** For a list or a text: mostly short, now and then just around a number that the code names. */
  length(most: number): number {
    const { random } = this;
    const named = Math.round(this.constant()) + random.pick([0, 1, -1, 2]);
    return random.chance(0.06) && named > 0 && named <= most
      ? named
      : random.pick([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 7]);
  }

  private days(): number {
    return (Math.round(this.constant()) % 4000) * this.random.pick([1, -1]);
  }

  private constant(shape?: Shape): number {
    const { numbers } = this.vocabulary.examples;
    if (numbers.length > 0 && this.random.chance(0.3)) return this.random.pick(numbers);
    const own = shape?.constants.filter(({ atom }) => typeof atom === "number") ?? [];
    return own.length > 0 && this.random.chance(0.6)
      ? Number(this.random.pick(own).atom)
      : (this.vocabulary.number() ?? 1);
  }

  private derived(shape?: Shape): number {
    const [one, other] = [this.constant(shape), this.constant()];
    const value = this.random.pick([
      one * other,
      one + other,
      one - other,
      one / 2,
      one * this.random.between(2, 5),
      one * other * other,
    ]);
    return Math.abs(value) < 2 ** 40 ? Math.round(value) + this.random.pick([0, 0, 1, -1]) : 0;
  }
}
