import { isAbsolute, relative, resolve } from "node:path";
import { journal, stop } from "./journal.ts";

const NETWORK = /^(net|http|https|http2|tls|dgram|dns)(\/|$)/;
const PROCESSES = /^(child_process|cluster|worker_threads)$/;
const ONLY_READS = /^(read|exists|stat|lstat|fstat|access|realpath|createReadStream|opendir|close|watch)/;
const TAKES_TWO_PATHS = /^(rename|copyFile|cp|link|symlink)/;

export const NO_NETWORK: string = "uses the network, which the sandbox refuses without --allow-network";

/** The folder that a call may write in. `touched` says whether it is worth looking there. */
export const fence = { folder: "", touched: false, allowsNetwork: false };

/**
 * A built-in module that stops a call from reaching outside its folder. The sandbox is what holds such calls;
 * this makes sure that they count for nothing, and that a saved test, which runs without one, makes none.
 */
export function fenced(name: string, real: object): object {
  if (NETWORK.test(name) && !fence.allowsNetwork)
    return checked(real, (member) => void (/^(is|validate)/.test(member) || stop(NO_NETWORK)));
  if (PROCESSES.test(name)) return checked(real, () => stop("starts another process"));
  return /^fs(\/|$)/.test(name) ? checked(real, checkFileCall) : real;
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
  // A number taken for a path would reach one of the probe's own files.
  if (typeof first === "number" && /File/.test(member)) stop("invalid");
  if (typeof first === "string" && /^readFile/.test(member) && !isAbsolute(first)) journal.asked.add(`file:${first}`);
  if (ONLY_READS.test(member) || (/^open/.test(member) && (args[1] ?? "r") === "r")) return;
  for (const path of args.slice(0, TAKES_TWO_PATHS.test(member) ? 2 : 1)) {
    const isPath = typeof path === "string" || path instanceof URL || Buffer.isBuffer(path);
    if (isPath && relative(fence.folder, resolve(String(path).replace(/^file:\/\//, ""))).startsWith(".."))
      stop("writes outside its own folder, which the sandbox refuses");
  }
}
