import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { expect } from "vitest";
import { audit } from "../../bench/queue/audit.ts";
import { tangledTasks } from "../../bench/queue/tasks.ts";
import { openQueue } from "../../src/queue/index.ts";
import { asset } from "../../src/run/assets.ts";

interface Trial {
  /** An empty folder. */
  root: string;
  url?: string;
  tasks?: number;
  /** Called once, a third of the way through. */
  during?: () => Promise<unknown>;
}

/** Four processes drain a queue while they are killed at random. No task may be lost or delivered twice. */
export async function survive({ root, url = "", tasks: amount = 200, during }: Trial): Promise<void> {
  const script = join(root, "worker.mjs");
  const entryPoints = [asset("test/queue/survive-worker.ts")];
  await build({ entryPoints, outfile: script, bundle: true, packages: "external", platform: "node", format: "esm" });
  symlinkSync(asset("node_modules"), join(root, "node_modules"));
  const tasks = tangledTasks(amount);
  const queue = await openQueue({ root, url });
  await queue.add(tasks);

  const workers = new Set<ChildProcess>();
  const deliveries: string[][] = [];
  const crashes: number[] = [];
  let claims = 0;
  let isOver = false;
  const start = (): void => {
    const worker = fork(script, [root, url], { execArgv: [], stdio: ["ignore", "pipe", "inherit", "ipc"] });
    workers.add(worker);
    createInterface(worker.stdout as Readable).on("line", (line) => {
      if (line !== "claimed") deliveries.push(line.split(" ").slice(1));
      else if (++claims % 16 === 0) setTimeout(() => worker.kill("SIGKILL"), Math.random() * 20);
    });
    worker.on("close", (code) => {
      workers.delete(worker);
      if (code !== null) crashes.push(code);
      else if (!isOver) start();
    });
  };
  const untilDelivered = async (goal: number): Promise<void> => {
    for (const end = Date.now() + 90_000; Date.now() < end && crashes.length === 0; await sleep(50))
      if (((await queue.counts()).delivered ?? 0) >= goal) return;
  };
  try {
    for (let index = 0; index < 4; index++) start();
    await untilDelivered(amount / 3);
    await during?.();
    await untilDelivered(amount);
  } finally {
    isOver = true;
    await Promise.all([...workers].map((worker) => worker.kill("SIGKILL") && once(worker, "close")));
    await queue.close();
  }

  const after = await openQueue({ root, url });
  try {
    expect(crashes).toEqual([]);
    expect(await audit(after, root, tasks)).toEqual([]);
    expect((await after.transitions()).some(({ reason }) => reason.startsWith("Taken over"))).toBe(true);
    // Had two workers been told that they delivered one task, the stored result could not be that of both.
    expect(deliveries.length).toBeGreaterThan(amount / 2);
    for (const [id = "", token] of deliveries)
      expect(new TextDecoder().decode(await after.file(id, "changes.patch"))).toBe(token);
  } finally {
    await after.close();
  }
}
