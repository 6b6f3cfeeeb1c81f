import { kill, ProcessTree, readProc } from "./process-tree.ts";
import type { Limits } from "./types.ts";

const LOOK_MS = 50;
/** Listing every process is dear, so a tree that has stopped growing is left alone for this many looks. */
const LOOKS_SPARED = 3;

/**
 * Holds a whole tree to its limits, which the kernel applies only per process (memory) or per user (processes).
 * Returns a function that ends the watch and kills the processes last seen.
 */
export function watchTree(
  root: number,
  elders: number[],
  limits: Limits,
  exceeded: (limit: "memory" | "processes") => void,
): () => void {
  if (process.platform !== "linux") return () => {};
  const tree = new ProcessTree(root, elders);
  let members: number[] = [];
  let spared = 0;
  const timer = setInterval(() => {
    if (spared-- > 0) return;
    const before = members.length;
    members = tree.descendants();
    if (members.length <= before) spared = LOOKS_SPARED;
    // One more than the limit: a back end keeps a process of its own in the tree.
    if (members.length > limits.processes + 1) exceeded("processes");
    else if (usesMoreThan(limits.memoryMb, [root, ...members])) exceeded("memory");
  }, LOOK_MS).unref();
  return () => {
    clearInterval(timer);
    if (members.length > 0) tree.descendants().forEach(kill);
  };
}

function usesMoreThan(megabytes: number, pids: number[]): boolean {
  const total = (file: string, field: RegExp): number =>
    pids.flatMap((pid) => [...readProc(pid, file).matchAll(field)]).reduce((sum, [, kb]) => sum + Number(kb), 0) / 1024;
  // The first figure is cheap, but counts the pages that forks share once for each.
  return (
    total("status", /^Rss(?:Anon|Shmem):\s*(\d+)/gm) > megabytes && total("smaps_rollup", /^Pss:\s*(\d+)/gm) > megabytes
  );
}
