import type { Form, Shape } from "../../languages/probing/inputs.ts";
import { FORMATS } from "./formats.ts";
import type { Numbers } from "./numbers.ts";
import { matching } from "./patterns.ts";
import type { Random } from "./random.ts";
import type { Vocabulary } from "./vocabulary.ts";

const LONGEST = 1500;
const WORDS: string[] = "a b c a b x ab abc foo bar Foo BAR hello world apple Apple banana item note alpha".split(" ");
const PUNCTUATION = " ,.-_:;/=#'\"\\!?@%&*+|$<>()[]{}~";
const BLANKS: string[] = [" ", " ", "  ", "\t", "\n", "\n", "\r\n", "\n\n", "\r"];
/** Each breaks some belief: that case changes keep length, that a digit is 0-9, that only \n ends a line. */
const UNUSUAL: string[] = ["é", "ß", "İ", "中", "😀", "e\u0301", "٣", "²", "\u00a0", "\x0c", "\u2028", "\x00", "Σ"];
const PAIRS: string[] = ["()", "[]", "{}", "<>", '""', "''"];
const PLACEHOLDER = /%(?:\(\w+\))?[-+ #0]*\d*(?:\.\d+)?[sdrf]|\{\w*(?::[^{}]*)?\}/g;
const DIRECTIVES: Record<string, string[]> = {
  Y: ["2024", "2023"],
  y: ["24"],
  m: ["02", "12"],
  d: ["01", "28", "29"],
  H: ["00", "23"],
  I: ["12", "01"],
  M: ["00", "59"],
  S: ["00", "59"],
  b: ["Feb"],
  B: ["March"],
  a: ["Mon"],
  p: ["AM", "PM"],
  z: ["+0200"],
  f: ["5"],
};

/** Makes and changes text, out of the module's own words, separators and patterns. */
export class Texts {
  private readonly formats = new Map<string, typeof FORMATS>();

  constructor(
    private readonly random: Random,
    private readonly vocabulary: Vocabulary,
    private readonly numbers: Numbers,
  ) {}

  make(shape: Shape, { look, kind }: Form): string {
    const { random, vocabulary } = this;
    if (vocabulary.examples.texts.length > 0 && random.chance(0.25)) return random.pick(vocabulary.examples.texts);
    if (kind === "bytes" && random.chance(0.4))
      return (
        random.times(this.numbers.length(300), () => this.byte()).join("") + "\0".repeat(random.pick([0, 0, 0, 8, 40]))
      );
    if (look === "character" && random.chance(0.8)) return [...this.piece(shape)][0] ?? "a";
    if (look === "date" && random.chance(0.5)) return new Date(this.numbers.date() * 1000).toISOString().slice(0, 10);
    const formats = this.formatsFor(
      look === "date" ? "date time" : look === "json" || look === "path" ? look : shape.name,
    );
    const isParsed = shape.fragments.length > 0;
    const text = random.oneOf(
      [isParsed ? 2 : 6, () => random.pick(WORDS)],
      [0.8, () => ""],
      [isParsed ? 6 : 2, () => this.line(shape)],
      [shape.fragments.includes("\n") ? 8 : 1, () => this.lines(shape)],
      [isParsed ? 1.5 : 0.2, () => this.figures(shape)],
      [0.4, () => this.table(shape)],
      [1.5, () => this.piece(shape)],
      [1, () => this.sentence(shape)],
      [look === "numeral" ? 8 : 0.4, () => this.numeral()],
      [vocabulary.patterns.length === 0 ? 0 : look === "pattern" ? 14 : 3, () => this.match(shape)],
      [Math.min(vocabulary.samples.length, 4) * 0.6, () => random.pick(vocabulary.samples)],
      [formats === FORMATS ? 0.5 : 5, () => random.pick(formats)[1](random, () => this.word(shape))],
      [0.3, () => "x".repeat(this.numbers.length(LONGEST / 3))],
    );
    // Much that goes wrong with text goes wrong at its ends.
    if (random.chance(0.08))
      return random
        .pick([(vocabulary.text() ?? " ") + text, text + (vocabulary.text() ?? " ")])
        .slice(0, LONGEST)
        .toWellFormed();
    return random.chance(0.15) ? this.change(text, shape) : text.slice(0, LONGEST);
  }

  change(text: string, shape: Shape | undefined): string {
    const { random } = this;
    const edges = [0, ...[...text.matchAll(/[\p{L}\d]+|./gsu)].map((match) => match.index + match[0].length)];
    const first = random.between(0, edges.length - 1);
    const start = random.chance(0.85) ? (edges[first] ?? 0) : random.between(0, text.length);
    const end = Math.max(start, edges[Math.min(first + random.pick([1, 1, 1, 2, 3, 5]), edges.length - 1)] ?? 0);
    const [head, middle, tail] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    const changed = random.oneOf(
      [5, () => head + this.piece(shape) + middle + tail],
      [4, () => head + this.piece(shape) + tail],
      [3, () => head + tail],
      [2, () => text + random.pick([this.piece(shape), this.separator(shape) + this.word(shape), random.pick(BLANKS)])],
      [1.5, () => random.pick([this.piece(shape), random.pick(BLANKS)]) + text],
      [2, () => head + middle + middle + tail],
      [1, () => head + this.separator(shape) + middle + tail],
      [1, () => head + random.pick([middle.toUpperCase(), middle.toLowerCase()]) + tail],
      [0.5, () => random.pick([text.toUpperCase(), text.toLowerCase(), head, middle + tail])],
      [/\d/.test(text) ? 3 : 0, () => this.withOtherNumber(text)],
      [text.includes("\n") ? 3 : 0.5, () => this.withOtherLine(text, shape)],
      [shape?.fragments.length ? 5 : 1, () => this.withSeparatorTwice(text, shape)],
      [this.vocabulary.patterns.length > 0 ? 2.5 : 0, () => this.withOtherMatch(text)],
      [0.7, () => head + this.wrapped(middle) + tail],
      [0.4, () => head + this.line(shape) + tail],
      [0.3, () => text.repeat(random.between(2, 4))],
    );
    return changed.slice(0, LONGEST).toWellFormed();
  }

  changeBytes(text: string, shape: Shape | undefined): string {
    const at = this.random.between(0, text.length);
    return this.random.chance(0.6)
      ? this.change(text, shape)
      : text.slice(0, at) + this.byte() + text.slice(at + this.random.between(0, 1));
  }

  /** What a person would call the same text. */
  respelt(text: string): string {
    return this.random.pick([
      text.toUpperCase(),
      text.toUpperCase(),
      text.toLowerCase(),
      ` ${text}`,
      `${text} `,
      text.normalize("NFD"),
    ]);
  }

  resized(text: string, length: number): string {
    return text
      .padEnd(Math.min(length, LONGEST), this.random.pick(["x", "ab ", text || "x"]))
      .slice(0, length)
      .toWellFormed();
  }

  private byte(): string {
    const { random } = this;
    return String.fromCharCode(
      random.pick([0, 0, 1, 2, 0x7f, 0x80, 0xff, random.between(0, 255), this.numbers.int() & 0xff]),
    );
  }

  private piece(shape: Shape | undefined): string {
    const { random, vocabulary } = this;
    return random.oneOf(
      [shape?.fragments.length ? 6 : 0, () => random.pick(shape?.fragments ?? [])],
      [shape?.constants.length ? 3 : 0, () => String(random.pick(shape?.constants ?? []).atom)],
      [6, () => this.filled(vocabulary.text() ?? "a")],
      [3, () => random.pick(WORDS)],
      [1.5, () => String(this.numbers.int())],
      [2, () => random.pick(PUNCTUATION)],
      [1.5, () => random.pick(BLANKS)],
      [0.5, () => random.pick(UNUSUAL)],
      [0.7, () => random.pick(vocabulary.text() ?? "a")],
      [
        vocabulary.patterns.length > 0 ? 1.5 : 0,
        () => matching(random.pick(vocabulary.patterns), random, () => random.pick(WORDS)),
      ],
    );
  }

  private word(shape: Shape | undefined): string {
    const { random } = this;
    const piece = random.chance(0.3) ? this.piece(shape) : "";
    return /^[\p{L}\d_]+$/u.test(piece) ? piece : random.chance(0.2) ? String(this.numbers.int()) : random.pick(WORDS);
  }

  private separator(shape: Shape | undefined): string {
    const { random } = this;
    for (let tries = 0; tries < 3; tries++) {
      const piece =
        shape?.fragments.length && random.chance(0.8) ? random.pick(shape.fragments) : this.vocabulary.text();
      if (piece && /^[^\p{L}\d\n]{1,4}$/u.test(piece)) return piece;
    }
    return random.pick([" ", " ", ",", "-", "=", ":", ".", "_", "/"]);
  }

  /** Words between separators, as most things that get parsed are. */
  private line(shape: Shape | undefined): string {
    const { random } = this;
    const same = random.chance(0.4) ? this.separator(shape) : undefined;
    const parts = random.times(random.pick([1, 2, 2, 2, 3, 3, 4, 6]), (index) => {
      const word = random.chance(0.8) ? this.word(shape) : this.piece(shape);
      return (index > 0 ? (same ?? this.separator(shape)) : "") + (random.chance(0.08) ? this.wrapped(word) : word);
    });
    const line = parts.join("");
    return random.oneOf(
      [7, () => line],
      [1.5, () => this.piece(shape) + line],
      [1, () => line + this.piece(shape)],
      [0.7, () => this.wrapped(line)],
    );
  }

  /** Numbers between separators, as in a range, a time or a version. */
  private figures(shape: Shape): string {
    const { random } = this;
    const figure = (index: number): string => (index > 0 ? this.separator(shape) : "") + Math.abs(this.numbers.int());
    return random.times(random.between(2, 4), figure).join("");
  }

  private lines(shape: Shape): string {
    const { random } = this;
    const line = (): string =>
      random.oneOf(
        [5, () => this.line(shape)],
        [this.vocabulary.patterns.length > 0 ? 4 : 0, () => this.match(shape)],
        [1, () => this.wrapped(this.word(shape))],
        [0.7, () => ""],
      );
    const lines = random.times(random.between(1, 5), () => random.pick(["", "", "", "", "", " ", "  ", "\t"]) + line());
    return lines.join(random.chance(0.92) ? "\n" : "\r\n") + random.pick(["", "\n"]);
  }

  private table(shape: Shape): string {
    const { random } = this;
    const separator = random.pick([",", ",", ", ", ";", "\t", this.separator(shape)]);
    const quote = random.pick(["", "", '"', "'"]);
    const columns = random.times(random.between(1, 4), () => random.chance(0.4));
    const row = (index: number): string =>
      columns
        .map((isNumber) => (isNumber && index > 0 ? this.numeral() : quote + this.word(shape) + quote))
        .join(separator);
    return random.times(random.between(1, 6), row).join("\n") + random.pick(["", "\n"]);
  }

  private sentence(shape: Shape): string {
    const { random } = this;
    return random
      .times(
        random.pick([2, 3, 5, 9, 16]),
        () => this.word(shape) + random.pick([" ", " ", " ", " ", " ", ". ", "-", ", ", "  "]),
      )
      .join("")
      .trimEnd();
  }

  private match(shape: Shape): string {
    const text = matching(this.random.pick(this.vocabulary.patterns), this.random, () => this.line(shape));
    return this.random.chance(0.15) ? `${this.word(shape)} ${text} ${this.word(shape)}` : text;
  }

  private numeral(): string {
    const { random, numbers } = this;
    return random.oneOf(
      [6, () => String(numbers.int())],
      [2, () => numbers.decimal()],
      [1, () => random.pick(["007", "+1", " 2 ", "1_000", "1,000", "1e3", "0x1F", ".5", "-0"])],
    );
  }

  private wrapped(text: string): string {
    const pair = this.random.pick(PAIRS);
    const own =
      [this.vocabulary.text(), this.vocabulary.text()].flatMap(
        (piece) => PAIRS.find((option) => piece && option.includes(piece)) ?? [],
      )[0] ?? pair;
    return own[0] + text + own[1];
  }

  /** The module's own format strings show what its text looks like. */
  private filled(template: string): string {
    const { random } = this;
    if (/%[YHm]/.test(template))
      return random.chance(0.8)
        ? template.replace(/%([a-zA-Z])/g, (whole, letter: string) => random.pick(DIRECTIVES[letter] ?? [whole]))
        : template;
    return random.chance(0.3)
      ? template
      : template.replace(PLACEHOLDER, (hole) => (/[df]\}?$/.test(hole) ? this.numeral() : random.pick(WORDS)));
  }

  /** Code that splits on a separator tends to assume that there is just one. */
  private withSeparatorTwice(text: string, shape: Shape | undefined): string {
    const { random } = this;
    const present = (shape?.fragments ?? []).filter((fragment) => fragment && text.includes(fragment));
    const separator = random.pick(present.length > 0 ? present : (text.match(/[^\p{L}\d]/gu) ?? [" "]));
    const pieces = text.split(separator);
    return pieces
      .toSpliced(
        random.between(Math.min(1, pieces.length - 1), pieces.length - 1),
        0,
        random.pick(["", "a", this.word(shape)]),
      )
      .join(separator);
  }

  /** A parser matches its patterns against whole values, such as what follows `key =`. */
  private withOtherMatch(text: string): string {
    const { random, vocabulary } = this;
    const parts = text.split(/([\s=,;]+)/);
    const match = matching(random.pick(vocabulary.patterns), random, () => random.pick(WORDS));
    return parts.with(2 * random.between(0, parts.length >> 1), match).join("");
  }

  private withOtherNumber(text: string): string {
    const { index, 0: digits } = this.random.pick([...text.matchAll(/\d+/g)]);
    const other = this.random.oneOf(
      [2, () => String(Math.round(this.numbers.near(Number(digits), 1)))],
      [2, () => this.numeral()],
      [1, () => this.piece(undefined) + digits],
    );
    return text.slice(0, index) + other + text.slice(index + digits.length);
  }

  private withOtherLine(text: string, shape: Shape | undefined): string {
    const { random } = this;
    const lines = text.split("\n");
    const copy = random.pick(lines);
    const added = random.oneOf(
      [2, () => [copy]],
      [2, () => [this.change(copy, shape)]],
      [2, () => [shape && this.vocabulary.patterns.length > 0 ? this.match(shape) : this.line(shape)]],
      [1, () => [` ${this.line(shape)}`]],
      [1, () => []],
    );
    return lines
      .toSpliced(random.between(0, lines.length), added.length > 0 ? random.pick([0, 0, 1]) : 1, ...added)
      .join("\n");
  }

  private formatsFor(name: string): typeof FORMATS {
    const known = this.formats.get(name) ?? FORMATS.filter(([suggestedBy]) => suggestedBy.test(name));
    this.formats.set(name, known);
    return known.length > 0 ? known : FORMATS;
  }
}
