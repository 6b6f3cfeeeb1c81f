import { hostname } from "node:os";
import { readIfPresent } from "../../run/files.ts";

export function workerName(): string {
  return `${hostname()}:${process.pid}`;
}

/** Whether a worker is known to be dead. Of one on another machine, only its lease can tell. */
export function isDead(worker: string): boolean {
  const [, host, pid] = /^(.*):(\d+)$/.exec(worker) ?? [];
  if (host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
  // Killed, but its parent has not yet collected it.
  return /\) Z [^)]*$/.test(readIfPresent(`/proc/${pid}/stat`));
}
