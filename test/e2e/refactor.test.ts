import { cpSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { grades, gradesTest, hasPytest, project, quick } from "./cli.ts";

describe.concurrent("xiyou refactor", () => {
  it("delivers the example, with evidence that checks out without xiyou", async () => {
    const shop = project({});
    cpSync("examples/shop", shop.root, { recursive: true });
    shop.run("git", "init", "-q");
    const source = "src/shop/orders.py";
    const before = shop.read(source);
    const { code, json, stderr } = await shop.xiyou("refactor", source, "--json");

    expect({ code, status: json.status }, stderr).toEqual({ code: 0, status: "delivered" });
    expect(stderr).toMatch(/defaults: remove duplication, improve readability, apply a fitting pattern/);
    expect(stderr).toMatch(/Plan: .*Estimated time: about \d+ s/);
    expect(stderr).not.toMatch(/Warning/);
    expect(json.files[0].metrics.after.complexity).toBeLessThan(json.files[0].metrics.before.complexity);
    expect(json.tests.generated).toBeGreaterThan(0);
    expect(json.tests.project).toBe(3);
    expect(JSON.parse(shop.read(`${json.workDir}/result.json`))).toEqual(json);
    expect(shop.read(source)).toBe(before);
    expect(shop.run("git", "status", "--short").stdout).not.toMatch(/xiyou/);
    expect(shop.leftovers()).toEqual([]);
    expect(Object.keys(unzipSync(readFileSync(join(json.workDir, "xiyou-refactor-output.zip"))))).toEqual(
      expect.arrayContaining([`code/${source}`, "changes.patch", "report.html", "result.json", "events.jsonl"]),
    );

    const events = shop.events(json.workDir);
    const beforeAnyAnswer = events.slice(
      0,
      events.findIndex(({ type }) => type === "announcement"),
    );
    const spawned = beforeAnyAnswer.filter(({ type }) => type === "spawn").map(({ role }) => role);
    expect(spawned.sort()).toEqual(["bajie", "shaseng", "wukong"]);
    expect(events).toContainEqual(expect.objectContaining({ type: "tool", stack: ["tangseng", "bajie", "attack"] }));
    expect(events.filter(({ type }) => type === "refusal")).toEqual([]);
    const checkpoints = ["", "-wal"].map((end) => `${json.workDir}/.xiyou-state/notes/checkpoints.sqlite${end}`);
    const saved = checkpoints.filter(shop.has).map(shop.read).join();
    expect(saved).toContain(source);
    expect(saved).not.toContain("quantity must be positive");

    const [fits, savedTests] = json.recheck.map(({ command }) => command);
    expect(shop.run(fits[0], ...fits.slice(1)).status).toBe(0);
    expect((await shop.xiyou("apply")).code).toBe(0);
    expect(shop.read(source)).toBe(shop.read(`${json.workDir}/code/${source}`));
    expect(shop.read(source)).not.toBe(before);
    const rerun = shop.run(savedTests[0], ...savedTests.slice(1));
    expect(rerun.status, rerun.stdout + rerun.stderr).toBe(0);
    expect((await shop.xiyou("refactor", source, "--json")).json.status).toBe("unchanged");
  });

  it("keeps tabs, CRLF, a BOM, a coding line and Chinese names, and applies only to unchanged sources", async () => {
    const marked = `\ufeff# 成绩\n${grades.replaceAll("    ", "\t").replaceAll("score", "分数")}`.replaceAll(
      "\n",
      "\r\n",
    );
    const latin = Buffer.from(`# -*- coding: latin-1 -*-\n# café\n${grades}`, "latin1");
    const { root, refactor, read, write, xiyou, run } = project({ "包/成绩.py": marked, "old.py": latin });
    const { json, stderr } = await refactor("包/成绩.py", "old.py");

    expect(json.status, stderr).toBe("delivered");
    const result = read("out/code/包/成绩.py");
    expect(result).toMatch(/^\ufeff# 成绩\r\ndef grade\(分数\):\r\n\t/);
    expect(result).not.toMatch(/[^\r]\n| {4}/);
    expect(result).not.toBe(marked);
    expect(readFileSync(join(root, "out/code/old.py"), "latin1")).toMatch(/# café\n.*for number in numbers if/s);
    expect(run("git", "apply", "--check", "out/changes.patch").status).toBe(0);

    write("old.py", "edited = True\n");
    expect(await xiyou("apply", "out")).toMatchObject({ code: 2, stderr: expect.stringMatching(/old.py has changed/) });
    expect(read("包/成绩.py")).toBe(marked);
    write("old.py", latin);
    run("chmod", "755", "old.py");
    expect((await xiyou("apply", "--work-dir", "out", "--json")).json.files).toHaveLength(2);
    expect(read("包/成绩.py")).toBe(result);
    expect(statSync(join(root, "old.py")).mode & 0o777).toBe(0o755);
    expect((await xiyou("apply", "out")).stdout).toMatch(/already applied/);
  });

  it("takes a folder module by module, and a bad file does not sink the rest", async () => {
    const { refactor, read } = project({
      ".gitignore": "generated.py\n",
      "app/__init__.py": "",
      "app/grades.py": grades,
      "app/generated.py": grades,
      "app/old.py": 'print "hello"\n',
      "app/remote.py": `import no_such_package\n\n\n${grades}`,
      "app/test_app.py": "",
    });
    const { code, json, stderr } = await refactor("app");

    expect(stderr).toMatch(/app is a folder: taking its 4 source files/);
    expect({ code, status: json.status }, stderr).toEqual({ code: 0, status: "delivered" });
    expect(json.summary).toMatch(/2 files could not be verified/);
    expect(json.notes.join("\n")).toMatch(/app\/old.py, line 1: this is Python 2.*no_such_package/s);
    expect(read("out/changes.patch").match(/^\+\+\+ .*/gm)).toEqual(["+++ b/app/grades.py"]);
    expect(read("out/code/app/old.py")).toBe('print "hello"\n');
  });

  it("is unverified, and delivers nothing, when the original cannot load", async () => {
    const source = `import no_such_package\n\n\n${grades}`;
    const { refactor, read, xiyou } = project({ "grades.py": source });
    const { code, json } = await refactor("grades.py");
    expect({ code, status: json.status }).toEqual({ code: 3, status: "unverified" });
    expect(json.summary).toMatch(/no_such_package/);
    expect(read("out/code/grades.py")).toBe(source);
    expect((await xiyou("apply", "out")).code).toBe(2);
  });

  it("drops the one step that a project's test rejects, and keeps the others", async () => {
    const { refactor, read } = project({
      "grades.py": grades,
      "test_grades.py": `${gradesTest}
    def test_builds_a_list(self):
        import grades
        self.assertIn("found", grades.evens.__code__.co_varnames)
`,
    });
    const { json, stderr } = await refactor("grades.py");
    expect(json.status, stderr).toBe("delivered");
    expect(json.attempts.map(({ outcome }) => outcome)).toEqual(["rejected", "kept"]);
    expect(json.steps.filter(({ outcome }) => outcome === "dropped").map(({ scope }) => scope)).toEqual(["evens"]);
    expect(read("out/code/grades.py")).toContain("found.append(number)");
    expect(read("out/code/grades.py")).not.toContain("else:");
  });

  it("uses a .venv without pytest, installs nothing there, and sets a failing test aside", async () => {
    const { refactor, run } = project({
      "pyproject.toml": "",
      "grades.py": grades,
      "test_grades.py": `${gradesTest}\n    def test_stale(self):\n        self.assertEqual(grade(0), "top")\n`,
    });
    run("python3", "-m", "venv", "--without-pip", ".venv");
    const installed = run("find", ".venv").stdout;
    const { json, stderr } = await refactor("grades.py", "--test-framework", "pytest");

    expect(stderr).toMatch(/has no pytest. Using unittest/);
    expect(json, stderr).toMatchObject({ status: "delivered", toolchain: { testFramework: "unittest" } });
    expect(json.toolchain.executable).toContain("/.venv/");
    expect(json.tests.setAside.map(({ id }) => id)).toEqual([expect.stringContaining("test_stale")]);
    expect(run("find", ".venv").stdout).toBe(installed);
    const { command } = json.recheck[1];
    expect(run(command[0], ...command.slice(1))).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Ran [1-9]/),
    });
  });

  it.skipIf(!hasPytest)("takes a module named like a standard one, twice at once, and uploads nothing", async () => {
    let uploads = 0;
    const server = createServer((_, response) => {
      uploads++;
      response.end("{}");
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const env = {
      LANGSMITH_TRACING: "true",
      LANGCHAIN_TRACING_V2: "true",
      LANGCHAIN_VERBOSE: "true",
      LANGSMITH_API_KEY: "none",
      LANGSMITH_ENDPOINT: endpoint,
      LANGCHAIN_ENDPOINT: endpoint,
    };
    const { start } = project({ "random.py": grades });
    const runs = await Promise.all([1, 2].map(() => start(["refactor", "random.py", ...quick, "--json"], env).ended));
    server.close();

    expect(
      runs.map(({ json }) => json.status),
      runs[0].stderr,
    ).toEqual(["delivered", "delivered"]);
    expect(runs[0].json.workDir).not.toBe(runs[1].json.workDir);
    expect(uploads).toBe(0);
  });
});
