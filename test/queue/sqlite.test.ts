import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { newTask } from "../../bench/queue/tasks.ts";
import { openQueue } from "../../src/queue/index.ts";
import { queueContract } from "./contract.ts";
import { survive } from "./survive.ts";

describe("the queue's rules on SQLite", () => queueContract(async () => undefined));

describe("the queue's file", () => {
  let root: string;
  const open = () => openQueue({ root, url: "" });
  const inside = (name: string) => join(root, ".xiyou", name);
  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), "xiyou-queue-"));
  });
  afterEach(() => rmSync(root, { recursive: true }));

  it("loses and doubles none of 200 tasks while four workers are killed at random", () => survive({ root }));

  it("is hidden from git, while the project's skills are not", async () => {
    mkdirSync(inside("skills"), { recursive: true });
    writeFileSync(inside("skills/a.md"), "");
    await (await open()).close();
    execFileSync("git", ["init", "-q"], { cwd: root });
    expect(String(execFileSync("git", ["status", "-suall"], { cwd: root }))).toBe("?? .xiyou/skills/a.md\n");
  });

  it("is refused when a newer version wrote it", async () => {
    await (await open()).close();
    new Database(inside("queue.sqlite")).exec("UPDATE queue_about SET version = 999");
    await expect(open()).rejects.toThrow("newer xiyou");
  });

  it("is refused when it is no database", async () => {
    mkdirSync(inside(""));
    writeFileSync(inside("queue.sqlite"), "some text ".repeat(100));
    await expect(open()).rejects.toThrow("queue.sqlite cannot be read");
  });

  it("logs after the lines of an earlier queue", async () => {
    const earlier = '{"task_id":"old","queue":"0123456789ab","seq":7}\n';
    mkdirSync(inside(""));
    writeFileSync(inside("tasks.jsonl"), earlier);
    const queue = await open();
    await queue.add([newTask("new")]);
    await queue.close();
    expect(readFileSync(inside("tasks.jsonl"), "utf8").match(/"(old|new)"/g)).toEqual(['"old"', '"new"']);
  });
});
