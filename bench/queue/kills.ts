import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openQueue } from "../../src/queue/index.ts";
import { asset } from "../../src/run/assets.ts";
import { cli, outputOf, printTable } from "../tools.ts";
import { audit } from "./audit.ts";
import { inScratch, type Server, smallModule } from "./scratch.ts";
import { tangledTasks } from "./tasks.ts";

const stallMs = 300_000;

/** Four `xiyou worker` processes do real refactors. After about one delivery in five, one is killed and replaced. */
export function drainUnderKills(amount: number, server?: Server): Promise<void> {
  return inScratch(server, async ({ root, url }) => {
    const tasks = tangledTasks(amount);
    for (const { files } of tasks) for (const file of files) writeFileSync(join(root, file), smallModule);
    const entries = tasks.map(({ task_id, title, priority, depends_on, files }) => {
      return { task_id, title, priority, depends_on, flow: "simple", workflow: "refactor", options: { paths: files } };
    });
    writeFileSync(join(root, "tasks.json"), JSON.stringify(entries));
    const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
    for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Start"]]) outputOf(["git", ...args], root);
    process.env.XIYOU_QUEUE_URL = url;
    outputOf([...cli, "tasks", "add", "tasks.json"], root);

    const start = (): ChildProcess =>
      spawn(process.execPath, [asset("dist/cli.js"), "worker"], { cwd: root, stdio: "ignore" });
    const queue = await openQueue({ root, url });
    const began = performance.now();
    const workers = Array.from({ length: 4 }, start);
    let [kills, restarts, delivered, progressAt] = [0, 0, 0, began];
    try {
      for (; performance.now() - progressAt < stallMs; await sleep(Math.random() * 1000)) {
        const counts = await queue.counts();
        if (!counts.ready && !counts.running) break;
        if ((counts.delivered ?? 0) > delivered) [delivered, progressAt] = [counts.delivered ?? 0, performance.now()];
        if (workers.some(({ exitCode }) => exitCode !== null)) throw new Error("A worker ended by itself.");
        if (kills < delivered / 5) {
          const index = Math.floor(Math.random() * workers.length);
          workers[index]?.kill("SIGKILL");
          workers[index] = start();
          kills++;
        }
        if (server && restarts === 0 && delivered >= amount / 3) {
          await server.restart();
          restarts++;
        }
      }
    } finally {
      await Promise.all(workers.map((worker) => worker.kill("SIGKILL") && once(worker, "exit")));
      await queue.close();
    }

    const seconds = `${Math.round((performance.now() - began) / 1000)} s`;
    const after = await openQueue({ root, url });
    const [problems, history] = [await audit(after, root, tasks), await after.transitions()];
    await after.close();
    const deliveries = history.filter(({ to }) => to === "delivered").length;
    const takeovers = history.filter(({ reason }) => reason.startsWith("Taken over")).length;
    printTable(
      ["Tasks", "Deliveries", "Kills", "Takeovers", "Server restarts", "Problems", "Time"],
      [[amount, deliveries, kills, takeovers, restarts, problems.length, seconds].map(String)],
    );
    for (const problem of problems) console.error(problem);
    if (problems.length > 0) process.exitCode = 1;
  });
}
