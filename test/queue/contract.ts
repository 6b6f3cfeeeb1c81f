import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterEach, beforeEach, expect, it } from "vitest";
import { newTask as task } from "../../bench/queue/tasks.ts";
import { openQueue } from "../../src/queue/index.ts";
import { maxDeaths } from "../../src/queue/rules/claims.ts";
import type { Claim, Ending, NewTask, Queue } from "../../src/queue/types.ts";

const minute = 60_000;

/** What a queue promises on any database. Call it inside a `describe`. */
export function queueContract(freshUrl: () => Promise<string | undefined>): void {
  let place: { root: string; url: string };
  let queue: Queue;
  beforeEach(async () => {
    place = { root: mkdtempSync(join(tmpdir(), "xiyou-queue-")), url: (await freshUrl()) ?? "" };
    queue = await openQueue(place);
  });
  afterEach(async () => {
    await queue.close();
    rmSync(place.root, { recursive: true });
  });

  const claim = async (only?: string, lease = minute) => (await queue.claim("w", lease, only)) as Claim;
  const end = (held: Claim, outcome: Ending["outcome"] = "delivered") => queue.finish(held, { outcome, reason: "So." });
  const statuses = async () => Object.fromEntries((await queue.list()).map((each) => [each.task_id, each.status]));
  const drain = async () => {
    const order: string[] = [];
    for (let held = await claim(); held; held = await claim()) if (await end(held)) order.push(held.task.task_id);
    return order;
  };

  it("refuses a duplicate, an unknown id and a cycle by name, and adds nothing", async () => {
    await queue.add([task("old")]);
    const refused: [NewTask[], string][] = [
      [[task("a"), task("a")], 'two tasks are called "a"'],
      [[task("old")], 'already has "old"'],
      [[task("a", { depends_on: ["old", "ghost"] })], '"a" depends on "ghost"'],
      [[task("a", { depends_on: ["a"] })], "cycle: a -> a"],
      [[task("a", { depends_on: ["b"] }), task("b", { depends_on: ["a"] })], "cycle: a -> b -> a"],
      [[task("p"), task("c", { parent: "p", depends_on: ["p"] })], "cycle: p -> c -> p"],
      [[task("c", { parent: "old" })], 'its parent "old"'],
    ];
    for (const [tasks, message] of refused) await expect(queue.add([task("fine"), ...tasks])).rejects.toThrow(message);
    expect(await queue.counts()).toEqual({ ready: 1 });
    expect(await queue.transitions()).toHaveLength(1);
    await expect(queue.get("ghost")).rejects.toThrow('No task is called "ghost"');
  });

  it("keeps text and bytes as they are", async () => {
    const given = task("取经'; $1 --", { description: "a\0b\n🐒", options: { retries: 1 } });
    await queue.add([given]);
    const files = { zip: new Uint8Array([0, 255, 10]), empty: new Uint8Array() };
    await queue.finish(await claim(), { outcome: "delivered", reason: "a\0b", files });
    expect(await queue.get(given.task_id)).toMatchObject({ ...given, status: "delivered", runs: 1 });
    for (const [name, bytes] of Object.entries(files)) expect(await queue.file(given.task_id, name)).toEqual(bytes);
    expect(await queue.file(given.task_id, "other")).toBeUndefined();
  });

  it("goes by dependencies, then priority, then age", async () => {
    await queue.add([task("low", { priority: "P3" }), task("z")]);
    await queue.add([task("next", { priority: "P0", depends_on: ["y", "z"] }), task("y"), task("x")]);
    expect(await queue.list({ status: ["waiting", "ready"], limit: 2 })).toMatchObject([
      { title: "low" },
      { title: "z" },
    ]);
    expect(await drain()).toEqual(["z", "y", "next", "x", "low"]);
    await queue.add([task("end", { depends_on: ["next"] })]);
    expect((await queue.ancestors("end")).map((each) => each.task_id)).toEqual(["z", "y", "next"]);
  });

  it("gathers subtasks, which wait for what their parent waits for", async () => {
    await queue.add([
      task("top", { depends_on: ["first"] }),
      task("middle", { parent: "top", workflow: "refactor" }),
      task("leaf", { parent: "middle", priority: "P0" }),
      task("first"),
      task("after", { depends_on: ["top"] }),
    ]);
    expect(await drain()).toEqual(["first", "leaf", "middle", "after"]);
    expect(await queue.counts()).toEqual({ delivered: 5 });
  });

  it("gives a task to one of many who ask at once", async () => {
    const other = await openQueue(place);
    await queue.add([task("a"), task("b"), task("c")]);
    const claims = await Promise.all([queue, other, queue, other, other].map((each) => each.claim("w", minute)));
    await other.close();
    expect(claims.flatMap((each) => each?.task.task_id ?? []).sort()).toEqual(["a", "b", "c"]);
  });

  it("takes over when a lease ends, and fences off the earlier claim", async () => {
    await queue.add([task("a", { files: ["a.py"] })]);
    const first = await claim(undefined, 1);
    expect(await queue.heartbeat(first, minute)).toBe(true);
    await sleep(5);
    expect(await claim()).toBeUndefined();
    await queue.heartbeat(first, 1);
    await sleep(5);
    const second = await claim();
    expect([first.isTakenOver, second.isTakenOver]).toEqual([false, true]);
    expect(await queue.heartbeat(first, minute)).toBe(false);
    expect(await queue.finish(first, { outcome: "delivered", reason: "", files: { f: Buffer.of(1) } })).toBe(false);
    expect(await queue.file("a", "f")).toBeUndefined();
    expect([await end(second), await end(second)]).toEqual([true, false]);
  });

  it("stops handing out a task that kills every worker", async () => {
    await queue.add([task("a")]);
    let runs = 0;
    for (; runs < 20 && (await claim()); runs++) await queue.expire("w");
    expect(runs).toBe(maxDeaths);
    expect(await statuses()).toEqual({ a: "needs-human" });
  });

  it("keeps tasks on one file or folder apart", async () => {
    const paths = { folder: "src", inside: "src/a.py", beside: "src2/a.py", same: "./src2/a.py", all: "." };
    await queue.add(Object.entries(paths).map(([id, path]) => task(id, { files: [path] })));
    const [folder, beside] = [await claim(), await claim()];
    expect([beside.task.task_id, await claim(), await claim("inside")]).toEqual(["beside", undefined, undefined]);
    await end(folder);
    await end(beside);
    expect(await drain()).toEqual(["inside", "same", "all"]);
  });

  it("finds a free task behind many that are held up", async () => {
    const held = Array.from({ length: 130 }, (_, index) => task(`t${index}`, { files: ["a.py"] }));
    await queue.add([...held, task("free")]);
    expect([await claim(), await claim()].map((each) => each.task.task_id)).toEqual(["t0", "free"]);
  });

  it("always hands out the best task whose files are free", async () => {
    const path = fc.constantFrom("a", "a/x", "a/y", "b", "c");
    const shape = fc.record({ files: fc.array(path, { maxLength: 2 }), priority: fc.constantFrom("P0", "P1", "P2") });
    const tasks = fc.sample(shape, { seed: 1, numRuns: 70 }).map((each, index) => task(`t${index}`, each));
    await queue.add(tasks);
    const ranked = [...tasks].sort((a, b) => a.priority.localeCompare(b.priority));
    const left = new Set(tasks);
    const running: Claim[] = [];
    const isFree = ({ files }: NewTask) =>
      running.every((held) => held.task.files.every((a) => files.every((b) => !a.startsWith(b) && !b.startsWith(a))));
    for (const roll of fc.sample(fc.noBias(fc.nat(999)), { seed: 2, numRuns: 220 })) {
      const waiting = ranked.filter((each) => left.has(each));
      if (roll % 10 < 6) {
        const [best, held] = [waiting.find(isFree), await claim()];
        expect(held?.task.task_id).toBe(best?.task_id);
        if (best && left.delete(best)) running.push(held);
      } else if (roll % 10 < 9) {
        const [held] = running.splice(roll % running.length, 1);
        if (held) await end(held, roll > 600 ? "released" : "delivered");
        if (held && roll > 600) left.add(tasks.find((each) => each.task_id === held.task.task_id) as NewTask);
      } else if (waiting[0] && left.delete(waiting[0])) await queue.cancel(waiting[0].task_id);
    }
    expect(await queue.counts()).toMatchObject({ delivered: expect.any(Number), cancelled: expect.any(Number) });
  });

  it("retries, then needs a human, and holds a release against nobody", async () => {
    await queue.add([task("a", { max_retries: 1 })]);
    for (const outcome of ["released", "released", "retry", "retry"] as const) await end(await claim(), outcome);
    expect(await queue.get("a")).toMatchObject({ status: "needs-human", runs: 4 });
    await queue.retry("a");
    await end(await claim(), "retry");
    expect(await statuses()).toEqual({ a: "ready" });
  });

  it.each(["failed", "needs-human", "cancelled"] as const)("blocks all after a %s task until a retry", async (how) => {
    await queue.add([task("a"), task("b", { depends_on: ["a"] }), task("c", { depends_on: ["b"] })]);
    const held = await claim();
    await (how === "cancelled" ? queue.cancel("a") : end(held, how));
    expect([await queue.heartbeat(held, minute), await end(held)]).toEqual([false, false]);
    await queue.add([task("d", { depends_on: ["c"] })]);
    expect(await statuses()).toEqual({ a: how, b: "blocked", c: "blocked", d: "blocked" });
    for (const id of "bcd") expect((await queue.get(id)).reason).toContain('Blocked by "a"');
    await expect(queue.retry("c")).rejects.toThrow('Blocked by "a"');
    await queue.retry("a");
    expect(await statuses()).toEqual({ a: "ready", b: "waiting", c: "waiting", d: "waiting" });
    expect(await drain()).toEqual(["a", "b", "c", "d"]);
    await expect(queue.cancel("a")).rejects.toThrow("delivered");
  });

  it("cancels and retries a task with its subtasks", async () => {
    await queue.add([task("p"), task("a", { parent: "p", status: "delivered" }), task("b", { parent: "p" })]);
    await queue.cancel("p");
    expect(await statuses()).toEqual({ p: "cancelled", a: "delivered", b: "cancelled" });
    await queue.retry("p");
    expect(await drain()).toEqual(["b"]);
    expect(await queue.counts()).toEqual({ delivered: 3 });
  });

  it("waits for approval, of a parent too, and when a worker asks", async () => {
    const subtasks = [task("a", { parent: "p" }), task("b", { parent: "p", approval: ["calls out"] })];
    await queue.add([task("p", { approval: ["high risk"] }), ...subtasks]);
    expect([await claim(), await claim("a")]).toEqual([undefined, undefined]);
    await queue.approve("p", "owner");
    expect(await statuses()).toEqual({ p: "waiting", a: "ready", b: "awaiting-approval" });
    await expect(queue.approve("a", "owner")).rejects.toThrow("cannot be approved");
    await end(await claim(), "awaiting-approval");
    expect(await claim()).toBeUndefined();
    for (const id of "ab") expect(await queue.approve(id, "owner")).toMatchObject({ approvedBy: "owner" });
    expect((await queue.transitions("b")).at(-1)?.reason).toContain("Approved by owner");
    expect(await drain()).toEqual(["a", "b"]);
  });

  it("mends a log that was cut anywhere", async () => {
    await queue.add([task("取经"), task("b", { depends_on: ["取经"] })]);
    await drain();
    const path = join(place.root, ".xiyou", "tasks.jsonl");
    const whole = readFileSync(path);
    const lines = whole.toString().trimEnd().split("\n");
    expect(lines.map((line) => JSON.parse(line))).toMatchObject(await queue.transitions());
    expect(lines).toHaveLength(7);
    for (const cut of [0, whole.indexOf("经") + 1, whole.indexOf("\n") + 1, whole.length - 1, whole.length]) {
      writeFileSync(path, whole.subarray(0, cut));
      await (await openQueue(place)).close();
      expect(readFileSync(path, "utf8")).toBe(whole.toString());
    }
  });
}
