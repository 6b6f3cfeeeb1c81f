import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { format } from "node:util";
import type { Played } from "../../../../src/languages/probing/specimen.ts";
import type { Opened, OpenRequest, PlayRequest } from "../probe/session.ts";
import { ZONE } from "../support/clock.ts";
import { journal } from "../support/journal.ts";
import type { Modules } from "../support/loader.ts";
import type { Outside } from "./inside.ts";

/** The module did something that only Node can answer faithfully. Nothing that the isolate saw of it counts. */
export const NEEDS_NODE: unique symbol = Symbol("needs Node");

const MEGABYTES = 256;
/** Just under what the probe's caller allows, which would cost a new process. */
const MILLISECONDS = { toLoad: 55_000, forABatch: 7000 } as const;
/** Node loads a large package much faster than it can be compiled here. */
const MOST_PACKAGE_FILES = 40;

/** The part of isolated-vm that is used. It is optional, so its own types may not be installed. */
interface Library {
  Isolate: new (options: { memoryLimit: number }) => Isolate;
  Callback: new (call: (...args: never[]) => unknown) => unknown;
}
interface Isolate {
  isDisposed: boolean;
  dispose(): void;
  createContextSync(): Context;
  compileScriptSync(code: string): Script;
}
interface Script {
  runSync(context: Context, options: { reference: true }): Entry;
}
interface Context {
  release(): void;
}
interface Entry {
  applySync(self: undefined, args: unknown[], options: { timeout: number }): unknown;
  release(): void;
}

/** Undefined stands for running out of time or memory. */
type Outcome<Answer> = Answer | undefined | typeof NEEDS_NODE;

/** A session inside an isolate. Modules are found and compiled out here, and only their text goes in. */
export class Isolated {
  private library?: Library;
  private held?: { isolate: Isolate; script: Script };
  private current?: { context: Context; entry: Entry };
  private needsNode = false;
  private readonly packageFiles = new Set<string>();

  constructor(
    private readonly libraryPath: string,
    private readonly modules: Modules,
    private readonly request: OpenRequest,
  ) {}

  /** In a fresh context each time. */
  open(): Outcome<Opened> {
    return this.guarded(() => {
      this.current?.entry.release();
      this.current?.context.release();
      this.library ??= createRequire(this.libraryPath)(this.libraryPath) as Library;
      this.held ??= makeIsolate(this.library);
      const context = this.held.isolate.createContextSync();
      this.current = { context, entry: this.held.script.runSync(context, { reference: true }) };
      const outside = this.outside();
      const call = new this.library.Callback((name: keyof Outside, ...args: unknown[]) =>
        Reflect.apply(outside[name], undefined, args),
      );
      return this.ask<Opened>(["open", JSON.stringify(this.request), call], MILLISECONDS.toLoad);
    });
  }

  play(request: PlayRequest): Outcome<Played[]> {
    const opened = request.apart || !this.current ? this.open() : {};
    if (opened === undefined || opened === NEEDS_NODE) return opened;
    return this.guarded(() => this.ask<Played[]>(["play", JSON.stringify(request)], MILLISECONDS.forABatch));
  }

  close(): void {
    if (this.held && !this.held.isolate.isDisposed) this.held.isolate.dispose();
    [this.held, this.current] = [undefined, undefined];
    journal.stoppedFor = undefined;
  }

  /** An isolate has no event loop. Each call into it is a turn of one, at whose end its microtasks run. */
  private ask<Answer>(question: unknown[], milliseconds: number): Outcome<Answer> {
    const deadline = Date.now() + milliseconds;
    for (let args = question; Date.now() < deadline; args = ["turn"]) {
      const answer = this.current?.entry.applySync(undefined, args, { timeout: Math.max(1, deadline - Date.now()) });
      if (this.needsNode) return NEEDS_NODE;
      if (typeof answer === "string") return JSON.parse(answer) as Answer;
    }
    this.close();
    return undefined;
  }

  /** isolated-vm throws an unhandled rejection out here as a copy, so those too are left to Node. */
  private guarded<Answer>(action: () => Outcome<Answer>): Outcome<Answer> {
    try {
      return action();
    } catch (error) {
      const isSpent = this.held?.isolate.isDisposed || /Script execution timed out/.test(String(error));
      this.close();
      return isSpent && !this.needsNode ? undefined : NEEDS_NODE;
    }
  }

  private outside(): Outside {
    const { modules, packageFiles } = this;
    const needNode = (): void => {
      this.needsNode = true;
    };
    // An error would cross as a copy, without its class or its code.
    const orNode = <Result>(action: () => Result): Result | undefined => {
      try {
        return action();
      } catch {
        return void needNode();
      }
    };
    return {
      needNode,
      format,
      globalNames: () => Object.getOwnPropertyNames(globalThis),
      urlOf: (file) => modules.urlOf(file),
      locate: (...args) => orNode(() => modules.locate(...args)),
      compiled: (file) => {
        if (file.includes("/node_modules/") && packageFiles.add(file).size > MOST_PACKAGE_FILES) needNode();
        return orNode(() => modules.compiled(file));
      },
    };
  }
}

function makeIsolate({ Isolate }: Library): { isolate: Isolate; script: Script } {
  // All isolates of a process share its time zone.
  process.env.TZ = ZONE;
  const isolate = new Isolate({ memoryLimit: MEGABYTES });
  return { isolate, script: isolate.compileScriptSync(readFileSync(join(__dirname, "javascript-isolate.js"), "utf8")) };
}
