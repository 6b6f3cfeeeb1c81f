import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { newTask } from "../../bench/queue/tasks.ts";
import { makePatch } from "../../reports/patch.ts";
import { openQueue } from "../../src/queue/index.ts";
import type { Claim, NewTask, Queue } from "../../src/queue/types.ts";
import { applyTask } from "../../src/queue/worker/apply.ts";
import { readIfPresent } from "../../src/run/files.ts";

let root: string;
let queue: Queue;
beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), "patches-"));
  queue = await openQueue({ root, url: "" });
});
afterEach(async () => {
  await queue.close();
  rmSync(root, { recursive: true });
});

const bytes = (text?: string) => (text === undefined ? undefined : Buffer.from(text, "latin1"));
const write = (path: string, text: string) => writeFileSync(join(root, path), text, "latin1");
const read = (path: string) => readFileSync(join(root, path), "latin1");
const lines = "abcdefghijklmnop".replace(/./g, "$&\n");

async function finish(id: string, changes: [path: string, before?: string, after?: string][]) {
  const patch = makePatch(
    changes.map(([path, before, after]) => ({ path, before: bytes(before), after: bytes(after) })),
  );
  const claim = (await queue.claim("w", 60_000, id)) as Claim;
  await queue.finish(claim, { outcome: "delivered", reason: "", files: { "changes.patch": patch } });
}

async function deliver(id: string, changes: Parameters<typeof finish>[1], more: Partial<NewTask> = {}) {
  await queue.add([newTask(id, more)]);
  await finish(id, changes);
}

it.each([
  ["CRLF and Latin-1", "a\r\n\xe9\r\n", "a\r\n\xe8\r\n"],
  ["bytes that look like line breaks", "\x85a\x0c\n", "\x85b\x0c\n"],
  ["no last newline", "a\nb", "a\nc"],
  ["lines added at the end", lines, `${lines}z\n`],
  ["lines removed at the end", `${lines}z\n`, lines],
  ["a new file", undefined, "a\n"],
  ["a new, empty file", undefined, ""],
  ["a removed file", "a\n", undefined],
])("applies and reverts, each only once: %s", async (_, before, after) => {
  const path = "模块 1.py";
  if (before !== undefined) write(path, before);
  await deliver("t", [[path, before, after]]);
  for (const [revert, expected] of [
    [false, after],
    [true, before],
  ] as const) {
    expect((await applyTask(queue, root, "t", { revert })).files).toEqual([path]);
    expect((await applyTask(queue, root, "t", { revert })).status).toBe("unchanged");
    if (expected === undefined) expect(() => read(path)).toThrow("ENOENT");
    else expect(read(path)).toBe(expected);
  }
});

it("joins independent changes to one file, and writes nothing if they clash", async () => {
  write("f", lines);
  await deliver("top", [["f", lines, lines.replace("a", "A")]]);
  await deliver("end", [["f", lines, lines.replace("p", "P")]]);
  await deliver("rival", [
    ["new", undefined, "x\n"],
    ["f", lines, lines.replace("a", "1")],
  ]);
  await deliver("clash", [], { depends_on: ["top", "rival"] });
  await deliver("both", [], { depends_on: ["top", "end"] });
  await expect(applyTask(queue, root, "clash")).rejects.toThrow("rival does not apply to f: top");
  expect([read("f"), readIfPresent(join(root, "new"))]).toEqual([lines, ""]);
  await applyTask(queue, root, "both");
  await applyTask(queue, root, "top", { revert: true });
  expect(read("f")).toBe(lines.replace("p", "P"));
});

it("does not take a copy of the patched code for the code itself", async () => {
  const edited = lines.replace("h", "H");
  const twins = `f:\n${lines}g:\n${lines}`;
  await deliver("t", [["f", twins, `f:\n${lines}g:\n${edited}`]]);
  // Other work has pushed f to where g was, or has made the same change to f.
  for (const now of ["\n".repeat(17) + twins, `f:\n${edited}g:\n${lines}`]) {
    write("f", now);
    for (const revert of [false, true])
      await expect(applyTask(queue, root, "t", { revert })).rejects.toThrow("fits in more than one place");
    expect(read("f")).toBe(now);
  }
});

it("sees an applied patch under a later one, and will not revert it from there", async () => {
  write("f", "1\n");
  await deliver("a", [["f", "1\n", "2\n"]]);
  await deliver("b", [["f", "2\n", "3\n"]], { depends_on: ["a"] });
  await deliver("c", [["f", "3\n", "4\n"]], { depends_on: ["b"] });
  await applyTask(queue, root, "b");
  await applyTask(queue, root, "c");
  await expect(applyTask(queue, root, "a", { revert: true })).rejects.toThrow("Nothing was written");
  expect(read("f")).toBe("4\n");
});

it("reverts a parent's subtasks with it", async () => {
  write("f", "1\n");
  await queue.add([newTask("p", { workflow: undefined }), newTask("c", { parent: "p" })]);
  await finish("c", [["f", "1\n", "2\n"]]);
  expect((await applyTask(queue, root, "p")).files).toEqual(["f"]);
  await applyTask(queue, root, "p", { revert: true });
  expect(read("f")).toBe("1\n");
});

it("refuses a patch that leaves the sources", async () => {
  await deliver("t", [[".git/config", undefined, "x\n"]]);
  await expect(applyTask(queue, root, "t")).rejects.toThrow("not among the project's sources");
});
