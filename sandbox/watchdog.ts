import { kill, ProcessTree, readProc } from "./process-tree.ts";
import type { Limits } from "./types.ts";

const INTERVAL_MS = 50;

/**
 * Holds a whole tree to its limits, which the kernel applies only per process (memory) or per user (processes).
 * Returns a function that ends the watch and kills the processes last seen.
 */
export function watchTree(root: number, limits: Limits, exceeded: (limit: "memory" | "processes") => void): () => void {
  if (process.platform !== "linux") return () => {};
  const tree = new ProcessTree(root);
  let members: number[] = [];
  const timer = setInterval(() => {
    members = tree.descendants();
    // One more than the limit: a back end keeps a process of its own in the tree.
    if (members.length > limits.processes + 1) exceeded("processes");
    else if (usesMoreThan(limits.memoryMb, [root, ...members])) exceeded("memory");
  }, INTERVAL_MS).unref();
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
