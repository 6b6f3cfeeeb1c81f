// Loaded into each Node process of a benchmark. Notes who printed the last number, and what was replaced.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isMainThread } from "node:worker_threads";

const { XIYOU_WITNESS: notes, XIYOU_MEASURED: root } = process.env;
if (notes && root && isMainThread) witness(join(notes, `${process.pid}-${process.hrtime.bigint()}`), `${root}/`);

function witness(note: string, project: string): void {
  const signs = new Set<string>();
  const last = { text: "", trace: {} as { stack?: string } };
  const checks = watchInstruments((name) => signs.add(`replaced ${name}`));
  let isExiting = false;

  function testify(): void {
    for (const check of checks) check();
    const text = last.text.slice(-4000).replaceAll("\0", " ");
    writeFileSync(note, [writerIn(String(last.trace.stack), project), text, ...signs].join("\0"));
  }

  const write = process.stdout.write;
  process.stdout.write = function (this: unknown, ...args: unknown[]): boolean {
    const text = String(args[0]);
    if (/\d/.test(text)) {
      Object.assign(last, { text, trace: {} });
      Error.captureStackTrace(last.trace);
      // This listener for the exit is the first, so others may print after it.
      if (isExiting) testify();
    }
    return Reflect.apply(write, this, args);
  };
  process.on("exit", () => {
    isExiting = true;
    testify();
  });
}

/** A setter sees even a replacement that is undone. The checks that are returned see one made without assigning. */
function watchInstruments(report: (name: string) => void): (() => void)[] {
  const instruments: [owner: string, object: object, keys: string[]][] = [
    ["performance", performance, ["now", "mark", "measure"]],
    ["performance", Object.getPrototypeOf(performance), ["now"]],
    ["Date", Date, ["now"]],
    ["hrtime", process.hrtime, ["bigint"]],
    ["process", process, ["hrtime", "uptime", "cpuUsage", "memoryUsage"]],
    ["console", console, ["log", "timeEnd"]],
  ];
  // Hot code uses these, and an accessor would slow it.
  const unguarded: typeof instruments = [
    ["globalThis", globalThis, ["performance", "Date", "Number", "console"]],
    ["Date", Date.prototype, ["getTime", "valueOf"]],
    ["Number", Number.prototype, ["toFixed", "toPrecision", "toString"]],
    ["Math", Math, ["min", "max", "round", "random"]],
    ["JSON", JSON, ["stringify"]],
  ];
  const checks = [...instruments, ...unguarded].flatMap(([owner, object, keys]) =>
    keys.map((key) => {
      const original: unknown = Reflect.get(object, key);
      return (): void => void (Reflect.get(object, key) === original || report(`${owner}.${key}`));
    }),
  );
  for (const [owner, object, keys] of instruments) {
    for (const key of keys.filter((each) => Object.hasOwn(object, each))) {
      const original: unknown = Reflect.get(object, key);
      Object.defineProperty(object, key, {
        get: () => original,
        set(this: object, value: unknown): void {
          if (value !== original) report(`${owner}.${key}`);
          Object.defineProperty(this, key, { value, writable: true, configurable: true, enumerable: true });
        },
      });
    }
  }
  return checks;
}

/** The innermost frame that lies in the project. */
function writerIn(stack: string, project: string): string {
  const paths = [...stack.matchAll(/(?:\(|at (?:async )?)((?:file:\/\/)?\/.*?):\d+:\d+/g)].map(([, path = ""]) =>
    path.startsWith("file:") ? fileURLToPath(path) : path,
  );
  return paths.find((path) => path.startsWith(project))?.slice(project.length) ?? "";
}
