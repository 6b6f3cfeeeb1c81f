import type { Catalog, Pattern, Value } from "../../languages/probing/inputs.ts";
import type { Random } from "./random.ts";
import { isTextual, partsOf } from "./values.ts";

const MOST_LEARNT = 200;

/** The material that inputs are made of: the module's own literals, and what it showed as it ran. */
export class Vocabulary {
  readonly patterns: Pattern[] = [];
  readonly oddNumbers: Value[];
  readonly anyNumbers: Value[];
  /** Whole inputs and outputs: from the docs, from real calls, from results. */
  readonly samples: string[];
  /** Results and real arguments that have parts. */
  readonly structures: Value[] = [];
  /** From the tests that came with the change. */
  readonly examples: Stock = { texts: [], numbers: [] };
  private readonly near: Stock = { texts: [], numbers: [] };
  private readonly all: Stock = { texts: [], numbers: [] };
  private readonly patternsBySource = new Map<string, Pattern>();
  private readonly known = new Set<string | number>();

  constructor(
    private readonly catalog: Catalog,
    isNearTheChange: (scope: string) => boolean,
    private readonly random: Random,
  ) {
    this.oddNumbers = catalog.oddNumbers;
    this.anyNumbers = catalog.anyNumbers ?? [];
    this.samples = [...catalog.samples];
    const near = new Set(
      catalog.literals.filter(({ scope }) => scope && isNearTheChange(scope)).map(({ value }) => value),
    );
    for (const { value } of catalog.literals) this.add(value, near.has(value));
  }

  learnExamples(values: (string | number)[]): void {
    for (const value of values) {
      if (typeof value === "string") this.examples.texts.push(value);
      else this.examples.numbers.push(value);
    }
  }

  /** A regular expression that the code was seen to use. */
  learnPattern(source: string): Pattern | undefined {
    const pattern = this.patternsBySource.get(source) ?? this.catalog.patternOf?.(source);
    if (!pattern || this.patternsBySource.has(source)) return pattern;
    this.patternsBySource.set(source, pattern);
    this.patterns.push(pattern);
    return pattern;
  }

  text(): string | undefined {
    return this.from("texts");
  }

  number(): number | undefined {
    return this.from("numbers");
  }

  /** Whether any of the module's own text matches. */
  mentions(pattern: RegExp): boolean {
    return this.all.texts.some((text) => pattern.test(text));
  }

  learnResult(result: Value): void {
    if (result.items?.length) this.random.keep(this.structures, result, MOST_LEARNT);
    const part = this.random.pick(partsOf([result]));
    for (const value of new Set([result, part])) {
      if (!isTextual(value) || String(value.atom).length < 3 || this.known.has(String(value.atom))) continue;
      this.known.add(String(value.atom));
      this.random.keep(this.samples, String(value.atom), MOST_LEARNT);
    }
  }

  private add(value: string | number, isNear: boolean): void {
    if (this.known.has(value) || value === "") return;
    this.known.add(value);
    for (const stock of isNear ? [this.near, this.all] : [this.all]) {
      if (typeof value === "string") stock.texts.push(value);
      else stock.numbers.push(value);
    }
  }

  private from<Key extends keyof Stock>(key: Key): Stock[Key][number] | undefined {
    const stock = this.near[key].length > 0 && this.random.chance(0.6) ? this.near : this.all;
    return this.random.pick<Stock[Key][number]>(stock[key]);
  }
}

interface Stock {
  texts: string[];
  numbers: number[];
}
