import { journal, stop } from "../support/journal.ts";
import { Keys } from "./encode.ts";

const MOST_COMPARISONS = 60;
const MOST_PATTERNS = 60;
/** The real clock, taken before the world replaces it. */
export const { now } = Date;
const patternsSeen = new Set<string>();

/** What instrumented code calls as it runs. The names are short because they stand at every statement. */
export const trace = {
  hits: new Set<number>(),
  operands: new Map<number, [unknown, unknown]>(),
  turns: 0,
  mostTurns: Number.POSITIVE_INFINITY,
  /** A turn may be dear, as when it prints or allocates much. */
  deadline: Number.POSITIVE_INFINITY,
  lefts: [] as unknown[],
  /** Regular expressions that ran, and have not been reported yet. */
  patterns: [] as string[],
  /** By a class's prototype, what reads the `#` fields of its objects. */
  privates: new WeakMap<object, (value: object) => object>(),

  h(point: number): void {
    trace.hits.add(point);
  },
  /** A test, which owns this point and the next. */
  b<Value>(point: number, value: Value): Value {
    trace.hits.add(value ? point : point + 1);
    return value;
  },
  t(): void {
    if (++trace.turns > trace.mostTurns) stop("hang");
    if (trace.turns % 8 === 0 && now() > trace.deadline) stop("slow");
  },
  l<Value>(left: Value): Value {
    trace.lefts.push(left);
    return left;
  },
  /** A comparison, which owns seven points: one for each way that its operands can lie. */
  r<Value>(point: number, right: Value): Value {
    const left = trace.lefts.pop();
    const gap =
      typeof left === typeof right && (typeof left === "number" || typeof left === "bigint" || left instanceof Date)
        ? Number(left) - Number(right)
        : Number.NaN;
    if (!Number.isNaN(gap))
      trace.hits.add(point + 3 + Math.sign(gap) * (Math.abs(gap) <= 1 ? 1 : Math.abs(gap) <= 16 ? 2 : 3));
    if (trace.operands.size < MOST_COMPARISONS) trace.operands.set(point, [left, right]);
    return right;
  },
  /** A search in what was last given to `l`: for a match, for a part of a text, or for a key. */
  s<Value>(point: number, sought: Value): Value {
    const within = trace.lefts.pop();
    if (trace.operands.size >= MOST_COMPARISONS || (typeof sought !== "string" && !(sought instanceof RegExp)))
      return sought;
    const pair: [unknown, unknown] =
      typeof within !== "object" || !within
        ? [within, sought]
        : [sought, within instanceof RegExp ? within : new Keys(within)];
    trace.operands.set(point, pair);
    if (pair[1] instanceof RegExp && patternsSeen.size < MOST_PATTERNS && !patternsSeen.has(pair[1].source)) {
      patternsSeen.add(pair[1].source);
      trace.patterns.push(String(pair[1]));
    }
    return sought;
  },
  p(prototype: object, read: (value: object) => object): void {
    trace.privates.set(prototype, read);
  },
  e<Value>(error: Value): Value {
    if (typeof error === "object" && error) journal.deliberate.add(error);
    return error;
  },
};
