import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { cli, flatEvens, flatGrade, grades, project, quick } from "./cli.ts";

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
    const { refactor, has, read, write } = project({ "grades.py": grades });
    const ended = refactor("grades.py");
    await vi.waitUntil(() => has("out/.xiyou-state/run.json"), { timeout: 90_000, interval: 10 });
    write("grades.py", `${grades}# mine\n`);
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
