import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, flatEvens, flatGrade, grades, onTerminal, project, quick } from "./cli.ts";

function typing(keys: string, cwd: string, ...args: string[]) {
  const command = ["-c", onTerminal, keys, process.execPath, cli, ...args, "--work-dir", "out", "--json"];
  const { stdout, stderr } = spawnSync("python3", command, { cwd, encoding: "utf8" });
  return { json: JSON.parse(stdout), screen: stderr };
}

const collectors = (names: string[]) =>
  names
    .map((name, at) =>
      grades
        .slice(grades.indexOf("def evens"))
        .replace("evens", name)
        .replace("2", `${at + 2}`),
    )
    .join("\n\n");
const comprehensions = ["--rules", "loop-to-comprehension"];
const kept = (json) => json.steps.filter(({ outcome }) => outcome === "kept").map(({ scope }) => scope);

describe("the user's controls", () => {
  it("lists the rules without a path", async () => {
    const { xiyou } = project({});
    expect((await xiyou("refactor", "--list-rules")).stdout).toMatch(/guard-clause.*Before:.*After:/s);
    const { code, json } = await xiyou("refactor", "--list-rules", "--rules", "提取函数", "--json");
    expect(code).toBe(0);
    expect(json.rules.slice(0, 1)).toMatchObject([
      { name: "extract-function", after: expect.stringContaining("def _") },
    ]);
  });

  it("changes only the named function, and lists names near an unknown one", async () => {
    const { refactor, has } = project({ "grades.py": grades });
    expect(await refactor("grades.py", "--only", "evns")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Did you mean evens\?/),
    });
    expect(has("out")).toBe(false);
    expect(kept((await refactor("grades.py", "--only", "evens")).json)).toEqual(["evens"]);
  });

  it.each([
    ["--only", grades, ["--only", "grade"]],
    ["a skip comment", grades.replace("(numbers):", "(numbers):  # xiyou: skip"), []],
  ])("does not deliver what an outside agent changed against %s", async (_, source, flags) => {
    const { refactor, agent, read } = project({ "grades.py": source });
    const command = agent('cp "$H/new.py" grades.py', { "new.py": `${flatGrade}\n\n${flatEvens}` });
    const { json, stderr } = await refactor("grades.py", ...flags, ...command);
    expect(json.status, stderr).toBe("delivered");
    expect(read("out/code/grades.py")).toBe(`${flatGrade}\n\n${source.slice(source.indexOf("def evens"))}`);
  });

  it("delivers the steps that the user took, across a break, and needs a terminal", async () => {
    const { root, refactor, read } = project({ "a.py": collectors(["one", "two", "three", "four"]) });
    expect(await refactor("a.py", "--interactive")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no terminal/),
    });
    const first = typing("what\ny\nn\n\x04", root, "refactor", "a.py", "--interactive", ...comprehensions, ...quick);
    expect(first.screen).toMatch(/Step 1 of 4: loop-to-comprehension at a.py:\d+, in one.*- {4}found = \[\]/s);
    expect(first.json.summary).toMatch(/xiyou resume/);
    const { json, screen } = typing("y\nq\n", root, "resume");
    expect(screen).not.toMatch(/in (one|two)/);
    expect([json.status, ...kept(json)]).toEqual(["delivered", "one", "three"]);
    expect(read("out/code/a.py").match(/found.append/g)).toHaveLength(2);
  });

  it("delivers the good steps of a module with more bad steps than retries", async () => {
    const bad = ["one", "three"];
    const { refactor } = project({
      "a.py": collectors(["one", "two", "three", "four"]),
      "test_a.py": `import unittest\nimport a\n\nclass A(unittest.TestCase):\n    def test_it(self):\n${bad
        .map((name) => `        assert "append" in a.${name}.__code__.co_names\n`)
        .join("")}`,
    });
    const { json, stderr } = await refactor("a.py", "--max-retries", "0", ...comprehensions);
    expect([json.status, ...kept(json)], stderr).toEqual(["delivered", "two", "four"]);
    expect(json.attempts.map(({ outcome }) => outcome)).toEqual(["kept"]);
  });

  it("drops only the step that a distant test rejects", async () => {
    const test = (check: string) =>
      `import unittest\nfrom app import a\n\nclass A(unittest.TestCase):\n    def test_it(self):\n        assert ${check}\n`;
    const { refactor, events } = project({
      "app/__init__.py": "",
      "app/a.py": collectors(["one", "two"]),
      "app/door.py": "from app import a\n",
      ...Object.fromEntries([1, 2, 3, 4].map((each) => [`test_${each}.py`, test("a.one([2]) == [2]")])),
      "test_far.py": test('"append" in b.one.__code__.co_names').replace("app import a", "app import door\nb = door.a"),
    });
    const { json, stderr } = await refactor("app", ...comprehensions);
    expect([json.status, ...kept(json)], stderr).toEqual(["delivered", "two"]);
    const verdicts = events().filter(({ type, files }) => type === "verdict" && files[0] === "app/a.py");
    expect(verdicts.map(({ status }) => status)).toEqual(["kept", "rejected", "kept"]);
  });

  it("runs nothing for a folder's modules that no rule changes", async () => {
    const { refactor, events } = project({ "app/a.py": flatEvens, "app/b.py": flatGrade });
    expect((await refactor("app")).json.status).toBe("unchanged");
    expect(events().filter(({ tool }) => ["learn", "attack", "judge"].includes(tool))).toEqual([]);
  });
});

describe("a run by the rules alone", () => {
  it("loads the original once, for the first look and the attack", async () => {
    const { refactor, events } = project({ "grades.py": grades });
    expect((await refactor("grades.py")).json.status).toBe("delivered");
    expect(events().filter(({ purpose }) => purpose === "probe")).toHaveLength(2);
  });

  it("searches in full for the tests of a file that stays as it is", async () => {
    const { refactor, events } = project({ "grades.py": flatGrade });
    expect((await refactor("grades.py")).json.status).toBe("unchanged");
    const inputs = events()
      .filter(({ type, task }) => type === "announcement" && task === "learn")
      .map(({ summary }) => Number(/([\d,]+) input/.exec(summary)?.[1].replace(",", "")));
    expect(inputs.at(-1)).toBeGreaterThan(inputs[0]);
  });

  it("keeps no compiled code from a help screen, which would leave later runs slow", async () => {
    const { start, home } = project({ "grades.py": grades });
    const env = { XDG_CACHE_HOME: join(home, "cache") };
    for (const args of [
      ["refactor", "--help"],
      ["plan", "tidy grades.py"],
    ])
      await start(args, env).ended;
    expect(readdirSync(join(home, "cache/xiyou/code"))).toEqual([expect.stringMatching(/_plan$/)]);
  });
});
