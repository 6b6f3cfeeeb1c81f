import { promisify } from "node:util";
import { errorName } from "./describe.ts";
import { journal, record, Stopped } from "./journal.ts";
import type { Patches } from "./patches.ts";

/** Evening in UTC and the next morning in ZONE, at the end of a leap February. */
export const START: number = 1_709_238_615_250;
export const ZONE: string = "Asia/Shanghai";
const realSetImmediate = setImmediate;

interface Timer {
  at: number;
  every?: number;
  run(): unknown;
}

/** A clock that moves only when it is told to, with the timers that wait on it. */
export class Clock {
  now: number = START;
  perRead = 0;
  private timers = new Map<number, Timer>();
  private lastId = 0;

  reset(now: number): void {
    this.now = now;
    this.perRead = 0;
    this.timers.clear();
  }

  get waiting(): number {
    return this.timers.size;
  }

  read(): number {
    journal.asked.add("clock");
    this.now += this.perRead;
    return this.now;
  }

  after(delay: number, run: () => unknown, repeats = false): number {
    const wait = delay >= 1 && delay < 2 ** 31 ? Math.floor(delay) : 1;
    this.timers.set(++this.lastId, { at: this.now + wait, run, ...(repeats && { every: wait }) });
    return this.lastId;
  }

  /** Runs the first timer that is due by then. Returns whether there was one. */
  async fireNext(until: number): Promise<boolean> {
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
    await settle();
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
    patches.set(globalThis, "Date", virtualDate);
    patches.set(performance, "now", () => read() - START);
    const starter =
      (repeats: boolean) =>
      (run: (...args: unknown[]) => unknown, delay = 0, ...args: unknown[]): object => {
        if (typeof run !== "function") throw new TypeError("A timer needs a function.");
        journal.asked.add("clock");
        const id = this.after(Number(delay), () => run(...args), repeats);
        const handle = { ref: () => handle, unref: () => handle, hasRef: () => true, [Symbol.toPrimitive]: () => id };
        return handle;
      };
    const sleep = (delay: number, value: unknown): Promise<unknown> =>
      new Promise((resolve) => this.after(delay, () => resolve(value)));
    patches.set(globalThis, "setTimeout", Object.assign(starter(false), { [promisify.custom]: sleep }));
    patches.set(globalThis, "setInterval", starter(true));
    patches.set(globalThis, "setImmediate", (run: () => unknown, ...args: unknown[]) =>
      starter(false)(run, 0, ...args),
    );
    patches.set(process.getBuiltinModule("node:timers/promises"), "setTimeout", sleep);
    for (const name of ["clearTimeout", "clearInterval", "clearImmediate"])
      patches.set(globalThis, name, (id: unknown) => void this.timers.delete(Number(id)));
  }
}

/** Lets every promise that can settle do so. On which microtask it does is not behaviour. */
export function settle(): Promise<void> {
  return new Promise((resolve) => realSetImmediate(resolve));
}
