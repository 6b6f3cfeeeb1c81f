import { Console } from "node:console";
import crypto from "node:crypto";
import { Writable } from "node:stream";
import { chance } from "./chance.ts";
import { clock, START, ZONE } from "./clock.ts";
import { errorName, show } from "./describe.ts";
import { Environment } from "./environment.ts";
import { fence, fencePackages, NO_INPUT, NO_NETWORK } from "./fence.ts";
import { Folder } from "./folder.ts";
import { journal, record, Stopped, stop, type Written } from "./journal.ts";
import { Loader } from "./loader.ts";
import { NodeModules } from "./node-modules.ts";
import type { Patches } from "./patches.ts";
import { type Host, World } from "./world.ts";

const realSetImmediate = setImmediate;
const READS_INPUT = /^(on|once|addListener|read|pipe|resume|set\w+|fd|iterator|toArray)$|asyncIterator/;
const FILE_REQUEST = /^(FSReq|CloseReq|FileHandleClose)/;

interface Setup {
  project: string;
  /** Absolute. */
  file: string;
  modules?: NodeModules;
  /** The folder that `project` is a copy of. */
  packagesIn?: string;
  /** Environment variables that are passed on as they are. */
  variables?: string[];
}

/** Makes worlds for one module, in this Node process. They share what has been compiled. */
export function nodeWorlds({ project, file, packagesIn, modules, variables = [] }: Setup): () => World {
  const loader = new Loader(modules ?? new NodeModules(project, packagesIn));
  const passedOn = Object.fromEntries(variables.map((name) => [name, process.env[name]]));
  return () => new World(new NodeHost(new Environment(passedOn)), loader, project, file);
}

/** The part of the world that only Node has: the process, its streams, and files. */
class NodeHost implements Host {
  private readonly folder = new Folder();
  private streams?: { stdout: Writable; stderr: Writable; console: Console };
  private atExit?: Map<string, Written>;

  constructor(private readonly environment: Environment) {}

  install(patches: Patches): void {
    const { env, exitCode } = process;
    const zone = env.TZ;
    patches.later(() => {
      if (zone === undefined) delete env.TZ;
      else env.TZ = zone;
      process.exitCode = exitCode;
    });
    env.TZ = ZONE;
    this.folder.open(patches);
    this.catchErrors(patches);
    this.environment.install(patches);
    fencePackages(patches);
    this.watchStreams(patches);
    this.watchProcess(patches);
    installTime(patches);
    installChance(patches);
    if (!fence.allowsNetwork) patches.set(globalThis, "fetch", () => stop(NO_NETWORK));
  }

  reset(): void {
    this.environment.reset();
    this.folder.reset();
    this.streams = undefined;
    process.exitCode = undefined;
  }

  noteEffects(): void {
    // Nothing runs after a real exit, not even a `finally`.
    if (this.atExit) journal.effects = this.atExit;
    this.atExit = undefined;
    this.folder.note();
    if (process.exitCode !== undefined) record("process", `exitCode = ${show(process.exitCode)}`);
    process.exitCode = undefined;
  }

  /** Real input and output takes a few turns of the loop, and no time on the world's clock. */
  async turn(): Promise<void> {
    for (let quiet = 0; quiet < 2; quiet++) {
      await new Promise((resolve) => realSetImmediate(resolve));
      if (!fence.touched && !fence.hasPackages) return;
      if (process.getActiveResourcesInfo().some((name) => FILE_REQUEST.test(name))) quiet = -1;
    }
  }

  file(name: string, content: string | Uint8Array): void {
    this.folder.add(name, content);
  }

  setEnv(name: string, value: string): void {
    this.environment.set(name, value);
  }

  /** The streams are replaced whole. A test runner holds on to the real ones, so its own output is not taken for the module's. */
  private watchStreams(patches: Patches): void {
    const streamTo = (channel: string, fd: number): Writable => {
      const write = (chunk: unknown, _: unknown, done: () => void): void => {
        record(channel, String(chunk));
        done();
      };
      return Object.assign(new Writable({ write }), { fd });
    };
    const streams = (): NonNullable<NodeHost["streams"]> => {
      if (this.streams) return this.streams;
      const [stdout, stderr] = [streamTo("stdout", 1), streamTo("stderr", 2)];
      this.streams = { stdout, stderr, console: new Console({ stdout, stderr, colorMode: false }) };
      return this.streams;
    };
    patches.get(process, "stdout", () => streams().stdout);
    patches.get(process, "stderr", () => streams().stderr);
    // Many modules take hold of it, or ask whether it is a terminal, and never read it.
    const input: ProxyHandler<object> = {
      get: (_, name) => (READS_INPUT.test(String(name)) ? stop(NO_INPUT) : undefined),
    };
    patches.set(process, "stdin", new Proxy({}, input));
    for (const method of Object.keys(Console.prototype) as "log"[])
      patches.set(console, method, (...args: unknown[]) => streams().console[method](...args));
  }

  private watchProcess(patches: Patches): void {
    patches.set(process, "exit", (code = process.exitCode ?? 0) => {
      process.exitCode = undefined;
      record("process", `exits with ${code}`);
      this.atExit ??= new Map(journal.effects);
      const exit = Object.assign(new Error(`exits with ${code}`), { name: "Exit" });
      journal.deliberate.add(exit);
      throw exit;
    });
    patches.set(process, "emitWarning", (warning: unknown) => record("warnings", String(warning)));
    patches.set(process, "kill", () => stop("signals another process"));
    for (const method of ["on", "once", "addListener", "prependListener"])
      patches.set(process, method, (event: unknown) => {
        record("process", `listens${method === "once" ? " once" : ""} for ${String(event)}`);
        return process;
      });
  }

  /** Left to the test runner, one would fail whichever test is running. */
  private catchErrors(patches: Patches): void {
    const real: NodeJS.EventEmitter = process;
    const channels = { unhandledRejection: "unhandled rejections", uncaughtException: "uncaught errors" };
    for (const [event, channel] of Object.entries(channels)) {
      const others = real.listeners(event) as (() => void)[];
      real
        .removeAllListeners(event)
        .on(event, (error) => error instanceof Stopped || record(channel, errorName(error)));
      patches.later(() => {
        real.removeAllListeners(event);
        for (const listener of others) real.on(event, listener);
      });
    }
  }
}

function installTime(patches: Patches): void {
  const elapsed = (): number => clock.read() - START;
  const hrtime = ([seconds, nanoseconds] = [0, 0]): number[] => {
    const since = elapsed() * 1e6 - seconds * 1e9 - nanoseconds;
    return [Math.floor(since / 1e9), since % 1e9];
  };
  patches.set(performance, "now", elapsed);
  patches.set(performance, "timeOrigin", START);
  patches.set(process, "uptime", () => elapsed() / 1000);
  patches.set(process, "hrtime", Object.assign(hrtime, { bigint: () => BigInt(elapsed()) * 1_000_000n }));
  patches.set(AbortSignal, "timeout", (delay: number) => {
    const controller = new AbortController();
    clock.after(delay, () => controller.abort(new DOMException("The operation timed out", "TimeoutError")));
    return controller.signal;
  });
}

function installChance(patches: Patches): void {
  const uuid = (): string =>
    chance
      .fill(Buffer.alloc(16))
      .toString("hex")
      .replace(/^(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-a$4-");
  const between = (least: number, limit: number): number => least + Math.floor(chance.next() * (limit - least));
  const answer = <Result>(result: Result, done: unknown): Result | undefined =>
    typeof done === "function" ? void process.nextTick(done, null, result) : result;
  patches.set(crypto, "randomUUID", uuid);
  patches.set(crypto, "randomBytes", (size: number, done: unknown) => answer(chance.fill(Buffer.alloc(size)), done));
  patches.set(crypto, "randomInt", (one: number, other?: unknown, done: unknown = other) =>
    answer(typeof other === "number" ? between(one, other) : between(0, one), done),
  );
  patches.set(globalThis.crypto, "randomUUID", uuid);
  patches.set(globalThis.crypto, "getRandomValues", (target: ArrayBufferView) => chance.fill(target));
}
