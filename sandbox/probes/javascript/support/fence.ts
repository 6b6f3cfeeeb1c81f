import { isAbsolute, relative, resolve } from "node:path";
import { clock } from "./clock.ts";
import { journal, record, stop } from "./journal.ts";
import type { Patches } from "./patches.ts";

const NETWORK = /^(net|http|https|http2|tls|dgram|dns)(\/|$)/;
const PROCESSES = /^(child_process|cluster|worker_threads)$/;
const ONLY_READS = /^(read|exists|stat|lstat|fstat|access|realpath|createReadStream|opendir|close|watch)/;
const TAKES_TWO_PATHS = /^(rename|copyFile|cp|link|symlink)/;
const STREAMS = new Map<unknown, string>([
  [1, "stdout"],
  [2, "stderr"],
]);
const NO_PROCESSES = "starts another process";

export const NO_INPUT: string = "reads standard input, which is not varied";
export const NO_NETWORK: string = "uses the network, which the sandbox refuses without --allow-network";

/** The folder that a call may write in. `touched` says whether it is worth looking there; with packages, it always is. */
export const fence = { folder: "", touched: false, hasPackages: false, allowsNetwork: false };

/**
 * A built-in module that stops a call from reaching outside its folder. The sandbox is what holds such calls;
 * this makes sure that they count for nothing, and that a saved test, which runs without one, makes none.
 */
export function fenced(name: string, real: object): object {
  if (NETWORK.test(name) && !fence.allowsNetwork)
    return checked(real, (member) => void (/^(is|validate)/.test(member) || stop(NO_NETWORK)));
  if (PROCESSES.test(name)) return checked(real, () => stop(NO_PROCESSES));
  if (name === "timers") return { ...real, ...clock.functions };
  if (name === "timers/promises") return promisedTimers();
  return /^fs(\/|$)/.test(name) ? checked(real, checkFileCall) : real;
}

/** Packages get Node's real modules, so their ways out are closed where all of them pass. */
export function fencePackages(patches: Patches): void {
  const processes = process.getBuiltinModule("node:child_process");
  patches.set(processes.ChildProcess.prototype, "spawn", () => stop(NO_PROCESSES));
  for (const name of ["spawnSync", "execSync", "execFileSync"]) patches.set(processes, name, () => stop(NO_PROCESSES));
  if (!fence.allowsNetwork)
    patches.set(process.getBuiltinModule("node:net").Socket.prototype, "connect", () => stop(NO_NETWORK));
}

function promisedTimers(): object {
  const setTimeout = clock.sleep.bind(clock);
  return {
    setTimeout,
    setImmediate: (value: unknown) => setTimeout(0, value),
    async *setInterval(...args: Parameters<typeof setTimeout>): AsyncGenerator<unknown> {
      for (;;) yield await setTimeout(...args);
    },
    scheduler: { wait: (delay: number) => setTimeout(delay), yield: () => setTimeout(0) },
  };
}

function checked(real: object, check: (member: string, args: unknown[]) => void): object {
  return new Proxy(
    { ...real },
    {
      get(_, member) {
        const found: unknown = Reflect.get(real, member);
        if (member === "promises" && found) return checked(found, check);
        if (typeof found !== "function" || !/^[a-z]/.test(String(member))) return found;
        return new Proxy(found, {
          apply(call, self, args) {
            const stream = /^(writeSync|writeFileSync)$/.test(String(member)) && STREAMS.get(args[0]);
            if (stream) {
              record(stream, String(args[1]));
              return Buffer.byteLength(args[1]);
            }
            check(String(member), args);
            return Reflect.apply(call, self, args);
          },
        });
      },
    },
  );
}

function checkFileCall(member: string, args: unknown[]): void {
  fence.touched = true;
  const [first] = args;
  if (first === 0 || first === "/dev/stdin") stop(NO_INPUT);
  // A number taken for a path would reach one of the probe's own files.
  if (typeof first === "number" && (first < 3 || /File/.test(member))) stop("invalid");
  if (typeof first === "string" && /^readFile/.test(member) && !isAbsolute(first)) journal.asked.add(`file:${first}`);
  if (ONLY_READS.test(member) || (/^open/.test(member) && (args[1] ?? "r") === "r")) return;
  for (const path of args.slice(0, TAKES_TWO_PATHS.test(member) ? 2 : 1)) {
    const isPath = typeof path === "string" || path instanceof URL || Buffer.isBuffer(path);
    if (isPath && relative(fence.folder, resolve(String(path).replace(/^file:\/\//, ""))).startsWith(".."))
      stop("writes outside its own folder, which the sandbox refuses");
  }
}
