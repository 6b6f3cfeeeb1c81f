import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { newTask } from "../../bench/queue/tasks.ts";
import { openQueue } from "../../src/queue/index.ts";
import type { NewTask, Task } from "../../src/queue/types.ts";
import { grades, project } from "../e2e/cli.ts";
import { hasPostgres, startPostgres } from "./postgres-server.ts";

const once = ["worker", "--once", "--json"];
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });

const refactoring = (id: string, path: string, more: Partial<NewTask> = {}) =>
  newTask(id, {
    workflow: "refactor",
    flow: "simple",
    files: [path],
    time_limit: 100_000,
    ...more,
    options: { paths: [path], budget: "300ms", ...more.options },
  });

async function queued(files: Record<string, string>, tasks: NewTask[], url = "") {
  const p = project({ "pyproject.toml": "", ...files });
  const queue = await openQueue({ root: p.root, url });
  onTestFinished(() => queue.close());
  await queue.add(tasks);
  const events = (id: string) => {
    const path = `.xiyou/runs/task-${id}/events.jsonl`;
    return p.has(path) ? p.read(path) : "";
  };
  return { ...p, queue, events, run: (...args: string[]) => p.start(args).ended };
}

it("starts each task from those before it, in the project's environment, and names what it cannot do", async () => {
  const source = `import installed\n\n\n${grades}`;
  const p = await queued({ "lib/grades.py": source }, [
    refactoring("first", "lib/grades.py", { flow: "full", options: { only: ["grade"] } }),
    refactoring("second", "lib/grades.py", { depends_on: ["first"] }),
    refactoring("again", "lib/grades.py", { depends_on: ["second"] }),
    refactoring("missing", "nowhere.py"),
    refactoring("granted", "lib/grades.py", { options: { sandbox: false } }),
    newTask("feature", { workflow: "develop", options: { goal: "Add a grade" } }),
  ]);
  execFileSync("python3", ["-m", "venv", "--without-pip", join(p.root, ".venv")]);
  p.write(`.venv/lib/${readdirSync(join(p.root, ".venv/lib"))[0]}/site-packages/installed.py`, "");
  const { json, code } = await p.run(...once);
  const ended = Object.fromEntries(json.tasks.map((task: Task) => [task.task_id, `${task.status}: ${task.reason}`]));
  expect(ended).toEqual({
    first: expect.stringMatching(/^delivered.*ran as simple/),
    second: expect.stringMatching(/^delivered/),
    again: expect.stringMatching(/^delivered/),
    missing: expect.stringMatching(/^failed.*nowhere.py/),
    granted: expect.stringMatching(/^failed.*"sandbox" is not for a task/),
    feature: expect.stringMatching(/^needs-human.*needs a model/),
  });
  expect([code, p.read("lib/grades.py"), p.leftovers()]).toEqual([1, source, []]);
  expect(await p.queue.file("again", "changes.patch")).toHaveLength(0);
  expect(JSON.parse(p.read(".xiyou/runs/task-first/result.json")).root).toBe(p.root);

  await p.run("apply", "second");
  expect(p.read("lib/grades.py")).toContain("[number for number");
  for (const id of ["second", "first"]) await p.run("apply", id, "--revert");
  expect(p.read("lib/grades.py")).toBe(source);
});

it("runs a task on joined patches only if their tests still pass", async () => {
  const check = (name: string) => `const assert = require("node:assert");
const { test } = require("node:test");
test("is on", () => assert.equal(require("../${name}.js").on(), 1));
test("has room", () => assert.ok(require("../a.js").on() + require("../b.js").on() < 2));
`;
  const names = ["a", "b", "c"];
  const files = names.flatMap((name) => [
    [`${name}.js`, "exports.on = () => 0;\n"],
    [`test/${name}.test.js`, check(name)],
  ]);
  const features = names.map((name) => {
    const options = { goal: `switch-${name}`, testCommand: `node --test test/${name}.test.js` };
    return newTask(name, { workflow: "develop", flow: "simple", files: [`${name}.js`], time_limit: 100_000, options });
  });
  const p = await queued({ "package.json": "{}", ...Object.fromEntries(files) }, [
    ...features,
    refactoring("clash", "c.js", { depends_on: ["a", "b"] }),
    refactoring("fit", "nowhere.js", { depends_on: ["a", "c"] }),
  ]);
  p.write("agent.sh", 'name=$(grep -o "switch-." | head -1 | cut -c8)\necho "exports.on = () => 1;" > "$name.js"\n');
  const { json } = await p.run(...once, "--agent-command", `sh '${join(p.root, "agent.sh")}'`);
  expect(json.tasks.slice(0, 3).filter((task: Task) => task.status !== "delivered")).toEqual([]);
  expect(await p.queue.get("clash")).toMatchObject({
    status: "needs-human",
    reason: expect.stringMatching(/do not work together.*has room/),
  });
  // It got past the join, to its own missing file.
  const { reason } = await p.queue.get("fit");
  expect(reason).toContain("nowhere.js does not exist");
  expect(reason).toContain(`leads from ${p.root}.`);
});

it("finds the project's packages", async () => {
  const loop = `const { limit } = require("limits");
const { step } = require("sibling");
function size(n) {
  if (n > limit) {
    return "big";
  } else {
    if (n > step) {
      return "fair";
    } else {
      return "small";
    }
  }
}
module.exports = { size };
`;
  const p = await queued(
    {
      "package.json": "{}",
      "size.js": loop,
      "node_modules/limits/index.js": "exports.limit = 9;",
      "sibling/index.js": "exports.step = 3;",
    },
    [refactoring("js", "size.js")],
  );
  symlinkSync("../sibling", join(p.root, "node_modules/sibling"));
  expect((await p.run(...once)).json.tasks).toMatchObject([{ status: "delivered" }]);
  expect((await p.queue.file("js", "changes.patch"))?.length).toBeGreaterThan(0);
});

it("hands a task back on SIGTERM, and resumes it after kill -9 without waiting for the lease", async () => {
  const p = await queued({ "grades.py": grades }, [refactoring("t", "grades.py")]);
  const stopped = p.start(["worker"]);
  await until(() => p.events("t").includes('"spawn"'));
  stopped.child.kill("SIGTERM");
  expect([(await stopped.ended).code, (await p.queue.get("t")).status]).toEqual([0, "ready"]);

  const killed = p.start(["worker", "--lease", "1h"]);
  await until(() => p.events("t").includes('"resume"'));
  killed.child.kill("SIGKILL");
  expect((await p.run(...once)).json.status).toBe("delivered");
  expect(p.events("t").match(/"type":"(start|resume)"/g)).toHaveLength(3);
  expect(p.leftovers()).toEqual([]);
});

it("stops a run and its processes on a cancel or at the time limit", async () => {
  const p = await queued({ "grades.py": grades }, [
    refactoring("cancelled", "grades.py", { priority: "P0" }),
    refactoring("slow", "grades.py", { time_limit: 1500, max_retries: 1 }),
  ]);
  const pids = join(p.home, "pids");
  const worker = p.run(...once, "--lease", "1s", "--agent-command", `echo $$ >> '${pids}'; exec sleep 100`);
  await until(() => p.has(pids));
  await p.queue.cancel("cancelled");
  expect((await worker).json.tasks).toMatchObject([
    { status: "cancelled" },
    { status: "needs-human", reason: expect.stringMatching(/2 attempts.*time limit/) },
  ]);
  for (const pid of p.read(pids).trim().split("\n")) expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH");
  expect(p.leftovers()).toEqual([]);
});

it("sends nothing to a costly model until the task is approved", async () => {
  let calls = 0;
  const server = createServer((_, response) => response.writeHead(401).end(String(++calls)));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close());
  const p = await queued({ "grades.py": grades }, [refactoring("t", "grades.py", { max_retries: 0 })]);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  p.write("../config/xiyou/models.yaml", 'prices: {"openai:dear": {input: 1000000, output: 1000000}}');
  const work = () =>
    p.start([...once, "--model", "openai:dear", "--base-url", url], { XDG_CONFIG_HOME: join(p.home, "config") }).ended;
  expect([(await work()).json.tasks[0].status, calls]).toEqual(["awaiting-approval", 0]);
  await p.queue.approve("t", "owner");
  expect((await work()).json.tasks[0].status).toBe("needs-human");
  expect(calls).toBeGreaterThan(0);
});

it.skipIf(!hasPostgres)("resumes on a machine without the project, from the repository and PostgreSQL", async () => {
  const server = await startPostgres();
  const url = await server.database();
  const queue = await openQueue({ root: project({}).root, url });
  onTestFinished(() => queue.close().then(server.stop));
  const [here, there] = [project({ "grades.py": grades }), project({})];
  const git = (...args: string[]) => execFileSync("git", args, { cwd: here.root, encoding: "utf8" }).trim();
  git("init", "-q");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Begin");
  await queue.add([refactoring("t", "grades.py", { repository: here.root, commit: git("rev-parse", "HEAD") })]);

  const events = ".xiyou/runs/task-t/events.jsonl";
  const killed = here.start(["worker", "--queue-url", url]);
  await until(() => here.has(events) && here.read(events).includes('"role":"wukong"'));
  killed.child.kill("SIGKILL");
  await killed.ended;
  expect((await there.start([...once, "--queue-url", url]).ended).json.status).toBe("delivered");
  expect(there.read(events)).toContain('"type":"resume"');
  await here.start(["apply", "t", "--queue-url", url]).ended;
  expect(here.read("grades.py")).toContain("[number for number");
});
