import { readdirSync, readFileSync } from "node:fs";

/** Follows what a process started, through Linux's /proc. Each look reads only the processes that are new. */
export class ProcessTree {
  private belongs: Map<number, boolean>;

  /** `elders` were running before the root was, so they need no look. */
  constructor(
    private readonly root: number,
    elders: number[] = [],
  ) {
    this.belongs = new Map(elders.map((pid) => [pid, false]));
  }

  /** The root's descendants, and the members of its session. */
  descendants(): number[] {
    const pids = allProcesses();
    const before = this.belongs;
    const now = new Map<number, boolean>([[this.root, true]]);
    const decide = (pid: number): boolean | undefined => {
      const known = now.get(pid) ?? before.get(pid) ?? (pid === 0 ? false : inspect(pid));
      if (known !== undefined) now.set(pid, known);
      return known;
    };
    const inspect = (pid: number): boolean | undefined => {
      const ties = tiesOf(pid);
      return ties && (ties.session === this.root || decide(ties.parent));
    };
    const found = pids.filter((pid) => decide(pid) && pid !== this.root);
    this.belongs = now;
    return found;
  }
}

export function allProcesses(): number[] {
  return process.platform === "linux" ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
}

/** Undefined when the process has gone. */
export function tiesOf(pid: number): { parent: number; group: number; session: number } | undefined {
  const stat = readProc(pid, "stat");
  if (stat === "") return undefined;
  // The name in brackets may itself hold spaces and brackets.
  const [, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { parent: Number(parent), group: Number(group), session: Number(session) };
}

/** Empty when the process has gone. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/** Kills a process, or with a negative number a group, unless it has gone already. */
export function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // Nothing is left to kill.
  }
}
