import { chance } from "./chance.ts";
import { clock, START } from "./clock.ts";
import { doubles, receiverOf, show, tidy, view } from "./describe.ts";
import { Globals } from "./globals.ts";
import { journal, record } from "./journal.ts";
import type { Loader } from "./loader.ts";
import { Patches } from "./patches.ts";
import { stream } from "./stream.ts";

/** Calls come well after the import, so that a clock read too early shows. */
const SINCE_IMPORT = 90_000_000;
const MILLISECONDS_PER_CALL = 250;
const MOST_TIMERS = 200;
const NEVER = "<never settles>";

/** What a world needs of the place that it runs in: a Node process, or a bare isolate. */
export interface Host {
  install(patches: Patches): void;
  /** Before each import from scratch. */
  reset(): void;
  /** Records what can only be seen afterwards, such as files. */
  noteEffects(): void;
  /** Resolves once all has run that needs no time to pass. */
  turn(): Promise<void>;
  file(name: string, content: string | Uint8Array): void;
  setEnv(name: string, value: string): void;
}

/** A reply that throws. */
export class Fails {
  constructor(
    readonly kind: new (message: string) => object,
    readonly fields: object = {},
  ) {}
}

/** Surroundings that are the same on every run, and that notice what is done to them. */
export class World {
  private readonly patches = new Patches();
  private readonly globals = new Globals((pattern) => this.loader.hasCode(pattern));
  private lastEffects: number = START;
  /** Where promises are in play, the microtask on which something happens is not behaviour. */
  private hasPromises = false;
  private hasReturned = false;

  constructor(
    private readonly host: Host,
    private readonly loader: Loader,
    private readonly project: string,
    private readonly module: string,
  ) {}

  open(): this {
    view.places = [[this.project, "<project>"]];
    this.host.install(this.patches);
    clock.install(this.patches);
    this.patches.set(Math, "random", chance.next);
    this.globals.accept();
    this.loader.afterPackage = () => this.globals.accept();
    return this;
  }

  close(): void {
    this.globals.restore();
    this.patches.undo();
  }

  /** Starts over, with the module just imported. */
  async load(): Promise<unknown> {
    this.host.reset();
    clock.reset(START);
    chance.seed(0);
    const loaded = await this.importAgain();
    clock.reset(START + SINCE_IMPORT);
    this.effects();
    return loaded;
  }

  async importAgain(): Promise<unknown> {
    this.globals.restore();
    const module = this.loader.loadAnew(this.module);
    if (module.pending && (await this.wait(module.pending)) === NEVER)
      throw new Error("its top-level await never ends");
    const loaded = module.exports;
    view.exported = new Set([loaded, ...Object.values(loaded ?? {})].filter((value) => typeof value === "function"));
    return loaded;
  }

  /** Follows a call, and lets every promise that can settle do so. */
  async settle(): Promise<void> {
    this.hasReturned = true;
    await this.host.turn();
    this.hasReturned = false;
  }

  /** All that happened beside the result, since the last time that this was asked. */
  effects(): Record<string, string> {
    this.host.noteEffects();
    this.globals.note();
    if (clock.holdsProcess) record("timers", "one is still set");
    this.lastEffects = clock.now;
    this.hasPromises = false;
    const found = [...journal.effects].map(([channel, { text, rest = "" }]) => [channel, tidy(text + rest)]);
    journal.effects.clear();
    return Object.fromEntries(found);
  }

  /** Ends a step of which nothing is asked. */
  async carryOn(): Promise<void> {
    await this.settle();
    this.effects();
  }

  /** A function that gives its replies in turn, over and over. */
  callback(
    name: string,
    replies: unknown[] = [undefined],
    { isAsync = false, isMethod = false } = {},
  ): (...args: unknown[]) => unknown {
    let turns = 0;
    const answer = (turn: number): unknown => {
      const reply = replies[turn % replies.length];
      return reply instanceof Fails
        ? this.fail(Object.assign(new reply.kind(`${name} failed on call ${turn + 1}`), reply.fields))
        : reply;
    };
    const later = (turn: number): Promise<unknown> =>
      // Uneven, so that calls which overlap end out of order.
      new Promise((resolve) =>
        clock.after(MILLISECONDS_PER_CALL * (3 - (turn % 3)), () =>
          resolve(record("calls", `${name} ends call ${turn + 1}`)),
        ),
      ).then(() => answer(turn));
    function double(this: unknown, ...args: unknown[]): unknown {
      return respond(`${receiverOf(this, name, isMethod)}${name}`, args);
    }
    const respond = (label: string, args: unknown[]): unknown => {
      const waited = clock.now - this.lastEffects;
      const when = waited > 0 ? ` at ${waited} ms` : this.hasReturned && !this.hasPromises ? " after the return" : "";
      record("calls", `${label}(${args.map((arg) => show(arg)).join(", ")})${when}`);
      const done = args.at(-1);
      if (typeof done !== "function" || !/^[^(=]*\(?\s*(err|error)\b/.test(String(done)))
        return isAsync ? later(turns++) : answer(turns++);
      return void later(turns++).then((reply) => done(null, reply), done as () => void);
    };
    doubles.set(double, name);
    return double;
  }

  stream(items: unknown[], { isAsync = false } = {}): unknown {
    return stream(items, isAsync);
  }

  file(name: string, content: string | Uint8Array): string {
    this.host.file(name, content);
    return name;
  }

  setEnv(name: string, value: string): void {
    this.host.setEnv(name, value);
  }

  seed(seed: number): void {
    chance.seed(seed);
  }

  /** Lets time pass, and the timers that fall due run. */
  async pass(milliseconds: number): Promise<void> {
    const until = clock.now + Math.abs(milliseconds);
    for (let fired = 0; fired < MOST_TIMERS && clock.fireNext(until); fired++) await this.host.turn();
    clock.now = Math.max(until, clock.now);
  }

  /** Marks a promise as one that somebody will look at, so that its rejection is not taken for unhandled. */
  held<Result>(result: Result): Result {
    if (!(result instanceof Promise)) return result;
    this.hasPromises = true;
    result.catch(() => undefined);
    return result;
  }

  /** Awaits a promise, and lets as much time pass as that takes. */
  async wait(promise: unknown): Promise<unknown> {
    let isSettled = false;
    const settling = Promise.resolve(promise).finally(() => {
      isSettled = true;
    });
    this.held(settling);
    const began = clock.now;
    await this.host.turn();
    for (let fired = 0; !isSettled && fired < MOST_TIMERS && clock.fireNext(Number.POSITIVE_INFINITY); fired++)
      await this.host.turn();
    if (clock.now > began) record("calls", `waited ${clock.now - began} ms`);
    return isSettled ? settling : NEVER;
  }

  async take(items: Iterator<unknown> | AsyncIterator<unknown>, most: number): Promise<unknown[]> {
    const taken: unknown[] = [];
    while (taken.length < most) {
      const next = items.next();
      const { done, value } = (next instanceof Promise ? await this.wait(next) : next) as IteratorResult<unknown>;
      if (done) break;
      taken.push(value);
    }
    return taken;
  }

  private fail(error: unknown): never {
    journal.deliberate.add(error as object);
    throw error;
  }
}
