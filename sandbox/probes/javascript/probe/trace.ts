import { journal, stop } from "../support/journal.ts";

const MOST_COMPARISONS = 60;

/** What instrumented code calls as it runs. The names are short because they stand at every statement. */
export const trace = {
  hits: new Set<number>(),
  operands: new Map<number, [unknown, unknown]>(),
  turns: 0,
  mostTurns: Number.POSITIVE_INFINITY,
  lefts: [] as unknown[],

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
  },
  l<Value>(left: Value): Value {
    trace.lefts.push(left);
    return left;
  },
  /** A comparison, which owns seven points: one for each way that its operands can lie. */
  r<Value>(point: number, right: Value): Value {
    const left = trace.lefts.pop();
    const gap =
      typeof left === typeof right && (typeof left === "number" || left instanceof Date)
        ? Number(left) - Number(right)
        : Number.NaN;
    if (!Number.isNaN(gap))
      trace.hits.add(point + 3 + Math.sign(gap) * (Math.abs(gap) <= 1 ? 1 : Math.abs(gap) <= 16 ? 2 : 3));
    if (trace.operands.size < MOST_COMPARISONS) trace.operands.set(point, [left, right]);
    return right;
  },
  e<Value>(error: Value): Value {
    if (typeof error === "object" && error) journal.deliberate.add(error);
    return error;
  },
};
