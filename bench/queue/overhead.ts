import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openQueue } from "../../src/queue/index.ts";
import type { NewTask } from "../../src/queue/types.ts";
import { number } from "../../src/run/words.ts";
import { cli, printTable, runOrFail } from "../tools.ts";
import { inScratch, type Scratch, type Server, smallModule } from "./scratch.ts";
import { newTask } from "./tasks.ts";

const rounds = 200;
const hour = 3_600_000;

/** What sets apart the task at each index. Throughout, another worker holds busy.py. */
const shapes: Record<string, (index: number, size: number) => Partial<NewTask>> = {
  independent: (index) => ({ files: [`m${index}.py`] }),
  "one chain": (index) => ({ depends_on: index > 0 ? [`t${index - 1}`] : [] }),
  "one parent": (index) => (index > 0 ? { parent: "t0" } : {}),
  "all on one file": () => ({ files: ["one.py"] }),
  "head held up": (index, size) => (index < size ? { priority: "P0", files: ["busy.py"] } : {}),
};

type Files = Record<string, Uint8Array>;

/** Times the queue's calls for one task, with so many others waiting, beside a small refactor. */
export async function measureOverhead(sizes: number[], server: Server | undefined): Promise<void> {
  const { refactorMs, files } = await inScratch(undefined, async ({ root }) => smallRefactor(root));
  console.log(`A small refactor takes ${Math.round(refactorMs)} ms (the median of 3).`);
  const rows: string[][] = [];
  for (const [name, shape] of Object.entries(shapes)) {
    for (const size of sizes) {
      const tasks = Array.from({ length: size + rounds + 2 }, (_, index) => newTask(`t${index}`, shape(index, size)));
      const { add, first, mean } = await inScratch(server, (scratch) => timeCalls(scratch, tasks, files));
      const share = `${((100 * (add + mean)) / refactorMs).toFixed(2)}%`;
      rows.push([name, number(size), ...[add, mean, first].map((ms) => `${ms.toFixed(2)} ms`), share]);
      console.error(rows.at(-1)?.join(", "));
    }
  }
  printTable(["Shape", "Waiting", "Add, each", "Claim to delivery", "First one", "Of a refactor"], rows);
}

function smallRefactor(root: string): { refactorMs: number; files: Files } {
  writeFileSync(join(root, "small.py"), smallModule);
  const times = [0, 1, 2].map(
    (index) => runOrFail([...cli, "refactor", "small.py", "--work-dir", `out${index}`], root).seconds * 1000,
  );
  const stored = readdirSync(join(root, "out0")).filter((name) => /^(changes\.patch|result\.json|.*\.zip)$/.test(name));
  const files = Object.fromEntries(stored.map((name) => [name, readFileSync(join(root, "out0", name))]));
  return { refactorMs: times.sort((a, b) => a - b)[1] ?? 0, files };
}

/** The first round is apart: it sets aside, once, all the tasks that busy files hold up. */
async function timeCalls(
  scratch: Scratch,
  tasks: NewTask[],
  files: Files,
): Promise<Record<"add" | "first" | "mean", number>> {
  const queue = await openQueue(scratch);
  const round = async (): Promise<void> => {
    const claim = await queue.claim("timed", hour);
    if (!claim) throw new Error("The queue handed out no task.");
    // A second worker asks meanwhile. What it gets, it gives back.
    const rival = await queue.claim("rival", hour);
    if (rival) await queue.finish(rival, { outcome: "released", reason: "Stopping." });
    await queue.ancestors(claim.task.task_id);
    await queue.heartbeat(claim, hour);
    await queue.finish(claim, { outcome: "delivered", reason: "Done.", files });
  };
  try {
    await queue.add([newTask("busy", { files: ["busy.py"] })]);
    await queue.claim("other", hour);
    const add = (await timed(() => queue.add(tasks))) / tasks.length;
    const first = await timed(round);
    let total = 0;
    for (let index = 0; index < rounds; index++) total += await timed(round);
    return { add, first, mean: total / rounds };
  } finally {
    await queue.close();
  }
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
