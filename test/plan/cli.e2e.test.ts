import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { openQueue } from "../../src/queue/index.ts";
import { cli, onTerminal, project } from "../e2e/cli.ts";

function planIn(args: string[], typed?: string) {
  const { root } = project({ "a.py": "x = 1\n", "b.py": "y = 2\n" });
  const command = [process.execPath, cli, "plan", ...args, "--json"];
  const [program = "", ...rest] = typed === undefined ? command : ["python3", "-c", onTerminal, typed, ...command];
  const { status, stdout, stderr } = spawnSync(program, rest, { cwd: root, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return { root, plan: JSON.parse(stdout) };
}

async function queued(root: string) {
  const queue = await openQueue({ root });
  return queue.list().finally(() => queue.close());
}

it.for([undefined, "n\n", "\n"])("writes nothing until the user agrees (typed: %j)", (typed) => {
  const { root, plan } = planIn(["Refactor a.py"], typed);
  expect(plan).toMatchObject({ flow: "full", workflow: "refactor", queued: false });
  expect(readdirSync(root).sort()).toEqual(["a.py", "b.py"]);
});

it("queues the flow that the user picks, with the subtasks", async () => {
  const { root, plan } = planIn(["Refactor a.py and b.py"], "what\ns\n");
  expect(plan).toMatchObject({ flow: "simple", recommended: "full", queued: true });
  const parts = (await queued(root)).filter(({ parent }) => parent === plan.task_id);
  expect(parts).toMatchObject([
    { status: "ready", flow: "simple", options: { paths: ["a.py"] } },
    { status: "ready", flow: "simple", options: { paths: ["b.py"] } },
  ]);
});

it("holds high-risk work for approval, even with --yes and a lower flow", async () => {
  const { root } = planIn(["修复a.py的SQL注入", "--yes", "--flow", "simple"]);
  expect(await queued(root)).toMatchObject([{ status: "awaiting-approval", flow: "simple", files: ["a.py"] }]);
});
