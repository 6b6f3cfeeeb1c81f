import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { format } from "node:util";
import { Chance } from "./chance.ts";
import { Clock, START, settle, ZONE } from "./clock.ts";
import { doubles, errorName, show, tidy, view } from "./describe.ts";
import { fence, NO_NETWORK } from "./fence.ts";
import { journal, record, stop } from "./journal.ts";
import type { Loader } from "./loader.ts";
import { Patches } from "./patches.ts";

/** Calls come well after the import, so that a clock read too early shows. */
const SINCE_IMPORT = 90_000_000;
const MILLISECONDS_PER_CALL = 250;
const MOST_TIMERS = 200;
const CONSOLE: Record<string, string> = {
  log: "stdout",
  info: "stdout",
  debug: "stdout",
  table: "stdout",
  warn: "stderr",
  error: "stderr",
};

/** A reply that throws. */
export class Fails {
  constructor(readonly kind: new (message: string) => unknown) {}
}

/** Surroundings that are the same on every run, and that notice what is done to them. */
export class World {
  readonly settle = settle;
  private readonly patches = new Patches();
  private readonly clock = new Clock();
  private readonly chance = new Chance();
  private variables: Record<string, string | undefined> = {};
  private files = new Map<string, string>();
  private lastEffects: number = START;

  constructor(
    private readonly loader: Loader,
    private readonly project: string,
    private readonly module: string,
    private readonly passedOn: Record<string, string | undefined> = {},
  ) {}

  open(): this {
    const { patches } = this;
    const [cwd, { TZ: zone }, environment] = [process.cwd(), process.env, process.env];
    fence.folder = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-")));
    patches.later(() => rmSync(fence.folder, { recursive: true, force: true }));
    patches.later(() => process.chdir(cwd));
    patches.later(() => {
      if (zone === undefined) delete environment.TZ;
      else environment.TZ = zone;
    });
    process.chdir(fence.folder);
    environment.TZ = ZONE;
    view.places = [
      [fence.folder, "<cwd>"],
      [this.project, "<project>"],
    ];
    this.clock.install(patches);
    this.chance.install(patches);
    for (const [method, stream] of Object.entries(CONSOLE))
      patches.set(console, method, (...args: unknown[]) => record(stream, `${format(...args)}\n`));
    patches.set(process, "env", this.watchedEnvironment());
    patches.set(process, "exit", (code = 0) =>
      this.fail(Object.assign(new Error(`exits with ${code}`), { name: "Exit" })),
    );
    patches.set(process, "emitWarning", (warning: unknown) => record("warnings", String(warning)));
    patches.set(process, "kill", () => stop("signals another process"));
    if (!fence.allowsNetwork) patches.set(globalThis, "fetch", () => stop(NO_NETWORK));
    this.catchRejections();
    return this;
  }

  close(): void {
    this.patches.undo();
  }

  /** Starts over, with the module just imported. */
  load(): unknown {
    this.variables = { ...this.passedOn };
    if (fence.touched)
      for (const name of readdirSync(fence.folder)) rmSync(join(fence.folder, name), { recursive: true, force: true });
    fence.touched = false;
    this.files = new Map();
    this.clock.reset(START);
    this.chance.seed(0);
    const loaded = this.importAgain();
    this.clock.reset(START + SINCE_IMPORT);
    this.effects();
    return loaded;
  }

  importAgain(): unknown {
    const loaded = this.loader.loadAnew(this.module);
    view.exported = new Set([loaded, ...Object.values(loaded ?? {})].filter((value) => typeof value === "function"));
    return loaded;
  }

  /** All that happened beside the result, since the last time that this was asked. */
  effects(): Record<string, string> {
    if (fence.touched) this.noteFiles();
    this.lastEffects = this.clock.now;
    const found = [...journal.effects].map(([channel, entries]) => [
      channel,
      tidy(entries.join(channel.startsWith("std") ? "" : "; ")),
    ]);
    journal.effects.clear();
    return Object.fromEntries(found);
  }

  /** Ends a step of which nothing is asked. */
  async carryOn(): Promise<void> {
    await settle();
    this.effects();
  }

  /** A function that gives its replies in turn, over and over. */
  callback(name: string, replies: unknown[] = [undefined], { isAsync = false } = {}): (...args: unknown[]) => unknown {
    let turns = 0;
    const answer = (turn: number): unknown => {
      const reply = replies[turn % replies.length];
      return reply instanceof Fails ? this.fail(new reply.kind(`${name} failed on call ${turn + 1}`)) : reply;
    };
    const later = (turn: number): Promise<unknown> =>
      // Uneven, so that calls which overlap end out of order.
      new Promise((resolve) =>
        this.clock.after(MILLISECONDS_PER_CALL * (3 - (turn % 3)), () =>
          resolve(record("calls", `${name} ends call ${turn + 1}`)),
        ),
      ).then(() => answer(turn));
    const double = (...args: unknown[]): unknown => {
      const waited = this.clock.now - this.lastEffects;
      record("calls", `${name}(${args.map((arg) => show(arg)).join(", ")})${waited > 0 ? ` at ${waited} ms` : ""}`);
      const done = args.at(-1);
      if (typeof done !== "function" || !/^[^(=]*\(?\s*(err|error)\b/.test(String(done)))
        return isAsync ? later(turns++) : answer(turns++);
      return void later(turns++).then((reply) => done(null, reply), done as () => void);
    };
    doubles.set(double, name);
    return double;
  }

  file(name: string, content: string | Uint8Array): string {
    mkdirSync(name.endsWith("/") ? name : dirname(name), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(name, content);
    fence.touched = true;
    this.files = this.readFolder();
    return name;
  }

  setEnv(name: string, value: string): void {
    this.variables[name] = value;
  }

  seed(seed: number): void {
    this.chance.seed(seed);
  }

  tickOnEachRead(): void {
    this.clock.perRead = 1000;
  }

  /** Lets time pass, and the timers that fall due run. */
  async pass(milliseconds: number): Promise<void> {
    const until = this.clock.now + Math.abs(milliseconds);
    for (let fired = 0; fired < MOST_TIMERS && (await this.clock.fireNext(until)); ) fired++;
    this.clock.now = Math.max(until, this.clock.now);
  }

  /** Marks a promise as one that somebody will look at, so that its rejection is not taken for unhandled. */
  held<Result>(result: Result): Result {
    if (result instanceof Promise) result.catch(() => undefined);
    return result;
  }

  /** Awaits a promise, and lets as much time pass as that takes. */
  async wait(promise: unknown): Promise<unknown> {
    let isSettled = false;
    const settling = Promise.resolve(promise).finally(() => {
      isSettled = true;
    });
    this.held(settling);
    const began = this.clock.now;
    await settle();
    // Real input and output takes a few turns of the loop, and no time on this clock.
    for (let turn = 0; !isSettled && turn < MOST_TIMERS * (fence.touched ? 20 : 1); turn++) {
      if (await this.clock.fireNext(Number.POSITIVE_INFINITY)) continue;
      if (!fence.touched) break;
      await settle();
    }
    if (this.clock.now > began) record("calls", `waited ${this.clock.now - began} ms`);
    return isSettled ? settling : "<never settles>";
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

  private watchedEnvironment(): object {
    return new Proxy(
      {},
      {
        get: (_, name) => {
          if (typeof name === "string" && !/^(NODE_(?!ENV)|FORCE_COLOR|NO_COLOR|TERM|WATCH_)/.test(name))
            journal.asked.add(`env:${name}`);
          return this.variables[String(name)];
        },
        set: (_, name, value) => {
          record("environment", `${String(name)}=${value}`);
          return Reflect.set(this.variables, name, String(value));
        },
        has: (_, name) => name in this.variables,
        deleteProperty: (_, name) => Reflect.deleteProperty(this.variables, name),
        ownKeys: () => Reflect.ownKeys(this.variables),
        getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(this.variables, name),
      },
    );
  }

  /** Left to the test runner, one would fail whichever test is running. */
  private catchRejections(): void {
    const others = process.listeners("unhandledRejection");
    process
      .removeAllListeners("unhandledRejection")
      .on("unhandledRejection", (error) => record("unhandled rejections", errorName(error)));
    this.patches.later(() => {
      process.removeAllListeners("unhandledRejection");
      for (const listener of others) process.on("unhandledRejection", listener);
    });
  }

  private noteFiles(): void {
    const [before, now] = [this.files, this.readFolder()];
    this.files = now;
    for (const name of [...new Set([...before.keys(), ...now.keys()])].sort()) {
      if (before.get(name) !== now.get(name)) record("files", `${name}: ${now.get(name) ?? "removed"}`);
    }
  }

  private readFolder(): Map<string, string> {
    const entries = readdirSync(fence.folder, { recursive: true, withFileTypes: true });
    return new Map(
      entries.map((entry) => {
        const path = join(entry.parentPath, entry.name);
        return [relative(fence.folder, path), entry.isFile() ? JSON.stringify(readFileSync(path, "latin1")) : "folder"];
      }),
    );
  }
}
