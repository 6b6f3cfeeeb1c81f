import { expect, it } from "vitest";
import { grades, project, quick } from "../e2e/cli.ts";

it("adds, explains and steers tasks, and shows their text as text", async () => {
  const task = (id: string, more: object) => ({ task_id: id, title: "Tidy", paths: "grades.py", ...more });
  const { xiyou } = project({
    "grades.py": grades,
    "good.json": JSON.stringify([task("a", { title: "\u001b[2J\nx", approval: true }), task("b", { depends_on: "a" })]),
    "bad.json": JSON.stringify(task("c", { depends_on: "nowhere" })),
  });
  const refused = await xiyou("tasks", "add", "good.json", "bad.json");
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("nowhere")]);
  const { json } = await xiyou("tasks", "add", "good.json", "--json");
  expect(json.tasks).toMatchObject([{ status: "awaiting-approval" }, { status: "waiting" }]);
  expect((await xiyou("tasks", "list")).stdout).toContain("\\x1b[2J\\nx");
  expect((await xiyou("tasks", "show", "b")).stdout).toContain("xiyou tasks approve a");
  expect((await xiyou("tasks", "approve", "a", "--json")).json.status).toBe("ready");
  await xiyou("tasks", "cancel", "a");
  const log = (await xiyou("tasks", "log", "b")).stdout.trim().split("\n");
  expect(log.map((line) => JSON.parse(line).to)).toEqual(["waiting", "blocked"]);
});

it("queues a refactor, and runs, fetches, applies and reverts it", async () => {
  const { xiyou, read, run } = project({ "src/grades.py": grades });
  expect((await xiyou("refactor", "src", "--queue", "--no-sandbox")).stderr).toContain("Give it to xiyou worker");
  const [{ task_id: id }] = (await xiyou("refactor", "src", "--queue", ...quick, "--json")).json.tasks;
  expect((await xiyou("tasks", "run", id, "--json")).json.tasks).toMatchObject([{ status: "delivered" }]);
  expect((await xiyou("tasks", "fetch", id, "--out", "got", "--json")).json.files).toHaveLength(3);
  expect(run("git", "apply", "--check", "got/changes.patch").status).toBe(0);
  await xiyou("tasks", "apply", id);
  expect(read("src/grades.py")).not.toBe(grades);
  await xiyou("tasks", "apply", id, "--revert");
  expect(read("src/grades.py")).toBe(grades);
});
