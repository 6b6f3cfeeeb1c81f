import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { filesUnder } from "../../src/run/files.ts";
import { flatEvens, flatGrade, grades, project } from "../e2e/cli.ts";
import { hasPostgres, password, startPostgres } from "./postgres-server.ts";

describe.skipIf(!hasPostgres)("workers on two machines", () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.stop());

  it("resume a dead worker's task from its checkpoint, through a crash of the server", async () => {
    const url = await server.database();
    const task = { task_id: "tidy", title: "Tidy", workflow: "refactor", paths: ["grades.py"], budget: "300ms" };
    const [desk, first, second] = [{ "grades.py": grades, "task.json": JSON.stringify(task) }, {}, {}].map((files) => {
      const machine = project(files);
      const env = { XIYOU_QUEUE_URL: url, XDG_DATA_HOME: machine.home, XDG_CACHE_HOME: machine.home };
      return { ...machine, begin: (...args: string[]) => machine.start(args, env) };
    });
    desk.run("git", "init", "-q");
    desk.run("git", "add", ".");
    desk.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start");
    expect(await desk.begin("tasks", "add", "task.json").ended).toMatchObject({ code: 0 });

    const stalls = first.agent(`[ $XIYOU_ATTEMPT = 1 ] && exit 1\ntouch "$H/waiting"; sleep 600`);
    const dying = first.begin("worker", "--once", ...stalls);
    await vi.waitUntil(() => first.has("../waiting") || dying.child.exitCode !== null, { timeout: 90_000 });
    dying.child.kill("SIGKILL");
    expect((await dying.ended).code).toBeNull();
    rmSync(first.home, { recursive: true });

    const script = `env > "$H/env"; until [ -e "$H/go" ]; do sleep 0.1; done; cp "$H/good" grades.py`;
    const heir = second.begin("worker", "--once", ...second.agent(script, { good: `${flatGrade}\n\n${flatEvens}` }));
    await vi.waitUntil(() => second.has("../env") || heir.child.exitCode !== null, { timeout: 90_000 });
    const restarted = server.restart();
    second.write("../go", "");
    await restarted;
    const { code, stdout, stderr } = await heir.ended;

    expect(code, stderr).toBe(0);
    expect([second.has("../card-1"), second.has("../card-2"), second.agentCalls()]).toEqual([false, true, 1]);
    const spawned = second.events(".xiyou/runs/task-tidy").filter(({ type }) => type === "spawn");
    expect(spawned.filter(({ task }) => task === "learn")).toHaveLength(1);

    expect(await desk.begin("tasks", "fetch", "tidy", "--out", "out").ended).toMatchObject({ code: 0 });
    expect(desk.run("git", "apply", "out/changes.patch").stderr).toBe("");
    expect(desk.read("grades.py")).toContain(flatEvens);
    const files = [...(await filesUnder(second.home)), ...(await filesUnder(join(desk.root, "out")))];
    expect(files.filter((file) => readFileSync(file).includes(password))).toEqual([]);
    expect(stdout + stderr).not.toContain(password);
  });
});
