import { errorName } from "./describe.ts";
import { journal, record, Stopped } from "./journal.ts";
import type { Patches } from "./patches.ts";

/** Evening in UTC and the next morning in ZONE, at the end of a leap February. */
export const START: number = 1_709_238_615_250;
export const ZONE: string = "Asia/Shanghai";
const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

interface Timer {
  at: number;
  every?: number;
  /** Whether it would keep a process from ending. */
  holds?: boolean;
  run(): unknown;
}

/** A clock that moves only when it is told to, with the timers that wait on it. */
class Clock {
  now: number = START;
  private timers = new Map<number, Timer>();
  private lastId = 0;

  /** What `node:timers` offers, and the globals of the same names. */
  readonly functions = {
    setTimeout: Object.assign(this.starter(false), { [PROMISIFIED]: this.sleep.bind(this) }),
    setInterval: this.starter(true),
    setImmediate: Object.assign((run: () => unknown, ...args: unknown[]) => this.starter(false)(run, 0, ...args), {
      [PROMISIFIED]: (value: unknown) => this.sleep(0, value),
    }),
    clearTimeout: this.clear.bind(this),
    clearInterval: this.clear.bind(this),
    clearImmediate: this.clear.bind(this),
  };

  reset(now: number): void {
    this.now = now;
    this.lastId = 0;
    this.timers.clear();
  }

  get holdsProcess(): boolean {
    return [...this.timers.values()].some(({ holds }) => holds);
  }

  read(): number {
    journal.asked.add("clock");
    return this.now;
  }

  after(delay: number, run: () => unknown): number {
    this.timers.set(++this.lastId, { at: this.now + wholeDelay(delay), run });
    return this.lastId;
  }

  sleep(delay: number, value?: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = this.functions.setTimeout(resolve, delay, value);
      const abort = (): void => {
        this.clear(timer);
        reject(Object.assign(new Error("The operation was aborted"), { name: "AbortError", code: "ABORT_ERR" }));
      };
      if (signal?.aborted) abort();
      else signal?.addEventListener("abort", abort);
    });
  }

  /** Runs the first timer that is due by then. Returns whether there was one. */
  fireNext(until: number): boolean {
    let first: [number, Timer] | undefined;
    for (const entry of this.timers)
      if (entry[1].at <= until && entry[1].at < (first?.[1].at ?? Number.POSITIVE_INFINITY)) first = entry;
    if (!first) return false;
    const [id, timer] = first;
    this.now = Math.max(this.now, timer.at);
    if (timer.every) timer.at += timer.every;
    else this.timers.delete(id);
    try {
      timer.run();
    } catch (error) {
      if (error instanceof Stopped) throw error;
      record("uncaught errors", errorName(error));
    }
    return true;
  }

  install(patches: Patches): void {
    const read = (): number => this.read();
    const virtualDate: DateConstructor = new Proxy(Date, {
      construct: (real, args, made) =>
        Reflect.construct(real, args.length > 0 ? args : [read()], made === virtualDate ? real : made),
      apply: (real) => new real(read()).toString(),
      get: (real, name) => (name === "now" ? read : Reflect.get(real, name)),
    });
    patches.set(Date.prototype, "constructor", virtualDate);
    patches.set(globalThis, "Date", virtualDate);
    for (const [name, replacement] of Object.entries(this.functions)) patches.set(globalThis, name, replacement);
  }

  private clear(id: unknown): void {
    this.timers.delete(Number(id));
  }

  private starter(
    repeats: boolean,
  ): (run: (...args: never[]) => unknown, delay?: number, ...args: unknown[]) => object {
    return (run, delay = 0, ...args) => {
      if (typeof run !== "function") throw new TypeError("A timer needs a function.");
      journal.asked.add("clock");
      const [id, wait] = [++this.lastId, wholeDelay(Number(delay))];
      const timer: Timer = { at: 0, holds: true, run: () => Reflect.apply(run, handle, args) };
      if (repeats) timer.every = wait;
      const change = (fields: Partial<Timer>): object => Object.assign(timer, fields) && handle;
      const handle = {
        ref: () => change({ holds: true }),
        unref: () => change({ holds: false }),
        hasRef: () => timer.holds,
        refresh: (): object => this.timers.set(id, timer) && change({ at: this.now + wait }),
        close: () => this.clear(id),
        [Symbol.toPrimitive]: () => id,
      };
      return handle.refresh();
    };
  }
}

/** One for the process, since a package that is loaded once keeps the timers that it saw then. */
export const clock: Clock = new Clock();

function wholeDelay(delay: number): number {
  return delay >= 1 && delay < 2 ** 31 ? Math.floor(delay) : 1;
}
