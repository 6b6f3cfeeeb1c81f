import { appendFileSync, cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EventLog } from "../../src/run/events.ts";
import { isLocked, isMadeHere, WorkFolder } from "../../src/run/work-folder.ts";
import { readLog } from "../../src/web/log.ts";

function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "web-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("a cursor goes on after its line, past a torn one, and starts again in a new log", async () => {
  const folder = scratch();
  const path = join(folder, "events.jsonl");
  const line = (second: number, message: string) =>
    `${JSON.stringify({ time: new Date(second * 1000), type: "notice", message })}\n`;
  const after = async (cursor?: string) => (await readLog(folder, cursor)).map(({ event }) => Object(event).message);

  writeFileSync(path, `${line(1, "开始")}${line(2, "b")}{"time":`);
  const [first, second] = await readLog(folder);
  expect(await after(first?.cursor)).toEqual(["b"]);
  expect(await after(second?.cursor)).toEqual([]);
  appendFileSync(path, `\n${line(3, "c")}`);
  expect(await after(second?.cursor)).toEqual(["c"]);
  expect(await after("nonsense")).toEqual(["开始", "b", "c"]);
  writeFileSync(path, line(4, "new"));
  expect(await after(second?.cursor)).toEqual(["new"]);
});

test("a work folder tells whether it is in use, and whether it is a copy", async () => {
  const home = scratch();
  const work = new WorkFolder(join(home, "run"));
  await work.claim([], new EventLog());
  expect(isLocked(work.path)).toBe(true);
  work.close();
  expect(isLocked(work.path)).toBe(false);
  cpSync(work.path, join(home, "copy"), { recursive: true });
  expect([work.path, join(home, "copy")].map(isMadeHere)).toEqual([true, false]);
});
