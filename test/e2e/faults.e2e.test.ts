import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, it, vi } from "vitest";
import { cli, flatEvens, flatGrade, grades, project, quick } from "./cli.ts";
import { committed } from "./committed.ts";

function expectRefusal({ code, stderr }, cause) {
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(cause) });
  expect(stderr).not.toMatch(/xiyou failed/);
}

describe.concurrent("a fault", () => {
  it("in a killed run's files is named, and the run goes on once they are whole", async () => {
    const { root, start, agent, has, read, write, xiyou, leftovers } = project({ "grades.py": grades });
    const script = `[ -e "$H/waiting" ] || { touch "$H/waiting"; sleep 600; }
      cp "$H/good" grades.py`;
    const flags = agent(script, { good: `${flatGrade}\n\n${flatEvens}` });
    const { child, ended } = start(["refactor", "grades.py", "--work-dir", "out", ...quick, ...flags]);
    // Bajie's lesson is then among the notes, however fast the machine is.
    const hasLearnt = () => /"announcement".*"task":"learn"/.test(read("out/events.jsonl"));
    await vi.waitUntil(() => has("../waiting") && hasLearnt(), { timeout: 90_000, interval: 50 });
    child.kill("SIGKILL");
    await ended;

    const state = join(root, "out/.xiyou-state");
    const files = readdirSync(state, { recursive: true }).map((name) => join(state, name));
    for (const [kind, cause] of [
      [/run\.json$/, /run\.json is damaged/],
      [/checkpoints\.sqlite/, /checkpoints\.sqlite is damaged/],
      [/notes\/.*\.json$/, /notes\/.*\.json is damaged/],
    ]) {
      const saved = files.filter((path) => kind.test(path)).map((path) => [path, readFileSync(path)]);
      for (const [path] of saved) write(path, "damaged ".repeat(200));
      expectRefusal(await xiyou("resume", "out"), cause);
      for (const [path, bytes] of saved) write(path, bytes);
    }

    const { code, stderr } = await xiyou("resume", "out");
    expect(code, stderr).toBe(0);
    expect([read("grades.py"), leftovers()]).toEqual([grades, []]);
    expect(readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".xiyou-partial"))).toEqual([]);
  });

  it("of editing a source during the run is reported, and the edit is kept", async () => {
    const { refactor, agent, has, read, write } = project({ "grades.py": grades });
    const script = `touch "$H/waiting"; until [ -e "$H/edited" ]; do sleep 0.1; done; cp "$H/good" grades.py`;
    const ended = refactor("grades.py", ...agent(script, { good: `${flatGrade}\n\n${flatEvens}` }));
    await vi.waitUntil(() => has("../waiting"), { timeout: 90_000, interval: 50 });
    write("grades.py", `${grades}# mine\n`);
    write("../edited", "");
    expect(await ended).toMatchObject({ code: 1, stdout: expect.stringMatching(/changed on disk during the run/) });
    expect(read("grades.py")).toBe(`${grades}# mine\n`);
  });

  it("in writing a file is named, and leaves nothing behind", () => {
    const { home, run, read, leftovers } = project({ "grades.py": grades, "data.txt": "x".repeat(200_000) });
    const limited = ["-c", 'ulimit -f 64; exec "$@"', "sh", "env", `TMPDIR=${home}/tmp`, process.execPath, cli];
    const { status, stderr } = run("sh", ...limited, "refactor", "grades.py");
    expectRefusal({ code: status, stderr }, /grew beyond what this system allows/);
    expect([read("grades.py"), leftovers()]).toEqual([grades, []]);
  });
});

describe.concurrent("a write that fails is explained", () => {
  const cause = /^A file grew beyond what this system allows/;

  /** Its copy of the project cannot be made, though its small files can be written. */
  function cramped() {
    const made = project({ "grades.py": grades, "data.txt": "x".repeat(5_000_000) });
    const env = ["env", `TMPDIR=${made.home}/tmp`, `XDG_CACHE_HOME=${made.home}/cache`];
    return { ...made, node: ["-c", 'ulimit -f 4096; exec "$@"', "sh", ...env, process.execPath] };
  }

  it("by the library", () => {
    const { run, node } = cramped();
    const script = `const { pin, UsageError } = await import(${JSON.stringify(join(cli, "../index.js"))});
      const error = await pin({ paths: ["grades.py"] }).catch((error) => error);
      console.log(JSON.stringify([error instanceof UsageError, error.code, error.message]));`;
    const { stdout } = run("sh", ...node, "--input-type=module", "-e", script);
    expect(JSON.parse(stdout)).toEqual([true, "EFBIG", expect.stringMatching(cause)]);
  });

  it("by the MCP server", async ({ onTestFinished }) => {
    const { root, node } = cramped();
    const client = new Client({ name: "test", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport({ command: "sh", args: [...node, cli, "mcp"], cwd: root }));
    const answer = await client.callTool({ name: "refactor", arguments: { paths: ["grades.py"] } });
    expect(answer).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(cause) }] });
  });

  it("by the web server", async ({ onTestFinished }) => {
    const { root, node } = cramped();
    const server = spawn("sh", [...node, cli, "serve", "--port", "0", "--json"], { cwd: root });
    onTestFinished(() => void server.kill());
    const { port, token } = JSON.parse((await once(server.stdout, "data"))[0]);
    const reply = await fetch(`http://127.0.0.1:${port}/api/runs`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ workflow: "refactor", paths: ["grades.py"] }),
    });
    expect(await reply.json()).toEqual({ error: expect.stringMatching(cause) });
  });
});

describe.concurrent("code past the limit on nesting", () => {
  const sum = (terms) => `def f(x):\n    return ${Array(terms).fill("x").join(" + ")}\n`;
  const tooDeep = /deep\.py: The code is nested more than 500 levels/;

  it.for([
    ["verify", "deep.py", "flat.py"],
    ["verify", "flat.py", "deep.py"],
    ["pin", "deep.py"],
  ])("is refused by %s %s before anything is written", async (words) => {
    const { xiyou, has } = project({ "deep.py": sum(600), "flat.py": sum(2) });
    expectRefusal(await xiyou(...words), tooDeep);
    expect(has(".xiyou")).toBe(false);
  });

  it("is named by the gate, and never passed", async () => {
    const { xiyou, write } = committed({ "deep.py": sum(2) });
    write("deep.py", sum(600));
    expect(await xiyou("gate", "--base", "main")).toMatchObject({ code: 3, stdout: expect.stringMatching(tooDeep) });
  });
});
