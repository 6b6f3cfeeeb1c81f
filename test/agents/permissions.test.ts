import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { openSandbox } from "../../sandbox/index.ts";
import { Agent, Refusal } from "../../src/agents/agent.ts";
import { refusalOf } from "../../src/agents/permissions.ts";
import { loadRole, parseRole } from "../../src/agents/roles.ts";
import { EventLog } from "../../src/run/events.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "matrix [x]-")));
afterAll(() => rmSync(top, { recursive: true }));
const at = (path: string) => `${top}/${path}`;
for (const folder of ["original", "work/tests", "work/code"]) mkdirSync(at(folder), { recursive: true });
symlinkSync(at("work/code"), at("work/tests/link"));
const places = {
  original: [at("original")],
  scope: [at("copy/a.py")],
  scratch: [at("scratch")],
  work: [at("work")],
  state: [at("work/.state")],
  toolchain: [],
};
const master = loadRole("tangseng");

describe("the matrices", () => {
  it.for([
    ["bajie", "write", "work/tests/test_a.py", true],
    ["bajie", "write", "work/code/a.py", false],
    ["bajie", "write", "work/tests/../code/a.py", false],
    ["bajie", "write", "work/tests/link/a.py", false],
    ["bajie", "write", "work/tests-more/a.py", false],
    ["bajie", "read", "work/.state/wukong/1/1.1/candidate.json", true],
    ["bajie", "read", "work/.state/wukong/1/1.1/account.json", false],
    ["wukong", "write", "copy/a.py", true],
    ["wukong", "write", "copy/conftest.py", false],
    ["wukong", "write", "original/a.py", false],
    ["wukong", "read", "work/tests/test_a.py", false],
    ["wukong", "read", "work/.state/bajie/1/findings-0.json", false],
    ["shaseng", "write", "work/report.html", true],
    ["shaseng", "write", "work/tests/test_a.py", false],
  ] as const)("%s, %s %s: %s", ([role, kind, path, allowed]) => {
    expect(refusalOf({ kind, target: at(path) }, [master, loadRole(role)], places) === undefined).toBe(allowed);
  });

  it("lets no spelling of a path lead out of a matrix", () => {
    for (const folder of ["work/tests/sub", "work/tests-more", "work/code/sub"]) mkdirSync(at(folder));
    symlinkSync("../..", at("work/tests/sub/up"));
    symlinkSync("../tests/sub", at("work/code/back"));
    const name = fc.constantFrom("..", "..", ".", "", "link", "sub", "up", "back", "tests", "tests-more", "code");
    const lineage = [master, loadRole("bajie")];
    const folders = fc
      .sample(fc.array(name, { maxLength: 5 }), { seed: 11, numRuns: 3000 })
      .map((names) => at(`work/tests/${names.join("/")}`))
      .filter((folder) => existsSync(folder));
    const allowed = folders.filter(
      (folder) => !refusalOf({ kind: "write", target: `${folder}/t.py` }, lineage, places),
    );

    // The system itself says where each one leads.
    expect(allowed.filter((folder) => !`${realpathSync.native(folder)}/`.startsWith(at("work/tests/")))).toEqual([]);
    expect(Math.min(allowed.length, folders.length - allowed.length)).toBeGreaterThan(100);
  });

  it("lets the master hand on what he may not do himself", () => {
    expect(refusalOf({ kind: "write", target: at("work/code/a.py") }, [master], places)).toMatch(/may not write/);
  });

  it("gives a child no more than its parent has", () => {
    const lineage = [master, loadRole("wukong"), loadRole("bajie")];
    expect(refusalOf({ kind: "write", target: at("work/tests/t.py") }, lineage, places)).toMatch(/because wukong/);
  });

  it.for(['read: ["/etc/**"]', 'reads: ["{work}/**"]', "exec: [anything]"])("rejects the matrix %s", (matrix) => {
    expect(() => parseRole("bajie", `---\n${matrix}\n---\nprompt`)).toThrow();
  });
});

describe("an agent", async () => {
  const sandbox = await openSandbox({ widening: { env: [], read: [], network: false }, disabled: false, hidden: [] });
  function bajie() {
    const seen = [];
    const events = new EventLog((event) => seen.push(event));
    const stage = { workspace: { scratch: at("scratch") }, sandbox, places, events, pending: new Set() };
    return { seen, agent: new Agent(stage, loadRole("bajie"), [master], ["tangseng", "bajie"]) };
  }

  it("starts no process beyond its matrix, and logs the refusal", async () => {
    const { agent, seen } = bajie();
    const { sandbox, workspace } = agent.job;
    const launch = {
      purpose: "probe",
      command: ["/bin/echo", "hi"],
      cwd: workspace.scratch,
      read: [],
      write: [workspace.scratch],
    };
    expect((await sandbox.run(launch)).stdout).toBe("hi\n");
    await expect(sandbox.run({ ...launch, write: [at("original")] })).rejects.toThrow(Refusal);
    await expect(sandbox.run({ ...launch, read: [at("work")] })).rejects.toThrow(Refusal);
    expect(() => sandbox.start({ ...launch, purpose: "formatter" })).toThrow(Refusal);
    expect(seen.map(({ type }) => type)).toEqual(["launch", "refusal", "refusal", "refusal"]);
  });

  it("calls only the listed callees, on a recorded stack", async () => {
    const { agent, seen } = bajie();
    const tool = (name) => ({ name, run: async (_, caller) => caller.stack });
    expect(await agent.call(tool("attack"), undefined)).toEqual(["tangseng", "bajie", "attack"]);
    await expect(agent.call({ ...tool("wukong"), role: "wukong" }, undefined)).rejects.toThrow(
      /bajie may not call wukong/,
    );
    expect(seen.map(({ type }) => type)).toEqual(["tool", "refusal"]);
  });
});
