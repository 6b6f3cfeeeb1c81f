/** What runs inside an isolate: the probe's session, on a host that has only the language itself. */

import { type OpenRequest, type PlayRequest, Session } from "../probe/session.ts";
import { record, stop } from "../support/journal.ts";
import { type Body, type Compiled, Loader, type Modules } from "../support/loader.ts";
import type { Patches } from "../support/patches.ts";
import { type Host, World } from "../support/world.ts";

/** All that can be asked of the process around the isolate. Arguments and results are copied. */
export interface Outside extends Pick<Modules, "locate" | "urlOf"> {
  compiled(file: string): Compiled | undefined;
  format(...args: unknown[]): string;
  globalNames(): string[];
  needNode(): void;
}

type Call = <Name extends keyof Outside>(name: Name, ...args: Parameters<Outside[Name]>) => ReturnType<Outside[Name]>;

const STREAMS = { log: "stdout", info: "stdout", debug: "stdout", warn: "stderr", error: "stderr" };
const { parse, stringify } = JSON;

let outside: Call;
let session: Session;
let answer: string | undefined;
const waiting: (() => void)[] = [];

/** The one way in. Returns the answer to the last question, once there is one. */
export function enter(action: "open" | "play" | "turn", question: string, call: Call): string | undefined {
  if (action === "turn") {
    for (const resume of waiting.splice(0)) resume();
    return answer;
  }
  answer = undefined;
  if (action === "open") start(parse(question) as OpenRequest, call);
  void (action === "open" ? session.open() : session.play(parse(question) as PlayRequest)).then((result) => {
    answer = stringify(result);
  });
  return undefined;
}

function start(request: OpenRequest, call: Call): void {
  outside = call;
  const loader = new Loader({
    locate: (...args) => outside("locate", ...args),
    compiled: (file) => outside("compiled", file) ?? needNode(),
    urlOf: (file) => outside("urlOf", file),
    define: (_, parameters, code) => new Function(...parameters, code) as Body,
    native: ({ kind }) => (kind === "builtin" ? needNode() : undefined),
  });
  session = new Session(new World(host, loader, request.project, `${request.project}/${request.file}`), request);
}

const host: Host = {
  install(patches: Patches): void {
    patches.set(globalThis, "global", globalThis);
    patches.set(globalThis, "queueMicrotask", (run: () => void) => {
      if (typeof run !== "function") needNode();
      void Promise.resolve().then(() => void run());
    });
    patches.set(globalThis, "console", plainConsole());
    // Even `typeof Buffer` must not find these missing.
    for (const name of outside("globalNames"))
      if (!(name in globalThis))
        Object.defineProperty(globalThis, name, { get: needNode, set: needNode, configurable: true });
  },
  reset: () => undefined,
  noteEffects: () => undefined,
  turn: () => new Promise((resolve) => waiting.push(resolve)),
  file: needNode,
  setEnv: needNode,
};

/** Only Node knows how it prints an object. */
function plainConsole(): object {
  const printer =
    (stream: string) =>
    (...args: unknown[]): void => {
      if (args.some((arg) => Object(arg) === arg || typeof arg === "symbol")) needNode();
      record(stream, `${outside("format", ...args)}\n`);
    };
  const printers = new Map(Object.entries(STREAMS).map(([method, stream]) => [method, printer(stream)]));
  const get = (_: object, name: string | symbol): unknown => printers.get(String(name)) ?? needNode();
  return new Proxy({}, { get, set: needNode, has: needNode, ownKeys: needNode, defineProperty: needNode });
}

function needNode(): never {
  outside("needNode");
  return stop("invalid");
}
