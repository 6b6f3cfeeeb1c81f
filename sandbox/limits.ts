import { readFileSync } from "node:fs";
import type { Limits } from "./types.ts";

export const DEFAULT_LIMITS: Limits = { seconds: 120, memoryMb: 2048, processes: 128, outputBytes: 64 * 2 ** 20 };

const THREADS_PER_PROCESS = 16;

/** Wraps a command so that it starts with the kernel's own limits set. */
export function underLimits(command: string[], limits: Limits): string[] {
  // `-d` rather than `-v`: Node reserves gigabytes of addresses that it never uses.
  const settings = ["-c 0", `-f ${amount(limits.outputBytes / 512)}`, `-d ${amount(limits.memoryMb * 1024)}`];
  const steps = settings.map((setting) => `ulimit ${setting}`);
  if (process.platform === "linux") {
    // This limit counts all of a user's threads and does not bind root, so it only backs up the watchdog.
    const tasks = amount(tasksOnMachine() + 512 + limits.processes * THREADS_PER_PROCESS);
    steps.push(`ulimit -u ${tasks} || ulimit -p ${tasks}`);
  }
  // A step fails where the user's own limit is already lower, and that one then stays.
  return ["/bin/sh", "-c", `{ ${steps.join("; ")}; } 2>/dev/null; exec "$@"`, "sh", ...command];
}

function amount(value: number): string {
  return Number.isFinite(value) ? String(Math.ceil(value)) : "unlimited";
}

function tasksOnMachine(): number {
  return Number(/\/(\d+)/.exec(readFileSync("/proc/loadavg", "utf8"))?.[1]);
}
