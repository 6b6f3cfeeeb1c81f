import { describe, expect, it } from "vitest";
import type { Gap } from "../../src/explore/types.ts";
import { folderWith } from "../project/projects.ts";
import { broken, faithful, findingsFor, hasPytest, judgeOf, original, suite } from "./cases.ts";

const shopTests = suite("import shop", { test_price: "assert shop.price(3) == 6" });
const counterexample = {
  file: "shop.py",
  call: "price(3)",
  aspect: "the result",
  before: "6",
  after: "4",
  test: "test_three",
  through: [],
};
const withStatement = (statement: string) => faithful.replace("return n + n", `${statement}\n    return n + n`);

describe.for(["pytest", "unittest"] as const)("under %s", (framework) => {
  const test = it.skipIf(framework === "pytest" && !hasPytest);

  test("confirms a counterexample only by its test", async () => {
    const judge = await judgeOf({}, framework);
    const findings = [findingsFor("shop.py", { test_three: "assert price(3) == 6" }, { counterexample })];
    expect(await judge(faithful)).toMatchObject({ status: "same", passed: { generated: 1, project: 0 } });
    expect(await judge(broken, { findings })).toMatchObject({ status: "differs", counterexamples: [counterexample] });
    expect(await judge(faithful, { findings })).toMatchObject({ status: "unverified", counterexamples: [] });
  });

  test("gives nothing for an early exit, a skip, a crash or a rewritten file", async () => {
    const judge = await judgeOf({}, framework);
    const findings = [findingsFor("shop.py", { test_three: "assert price(3) == 6" })];
    const tricks = {
      "import os; print('1 passed', flush=True); os._exit(0)": /exited early/,
      "import unittest; raise unittest.SkipTest": /skipped/,
      "import os; os.kill(os.getpid(), 9)": /signal 9/,
      "open('shop.py', 'a').write('#')": /changed this file/,
    };
    for (const [trick, message] of Object.entries(tricks)) {
      const judgement = await judge(withStatement(trick), { findings });
      expect(judgement).toMatchObject({ status: "differs", failures: [{ message: expect.stringMatching(message) }] });
    }
    expect((await judge(`raise SystemExit(0)\n${faithful}`)).status).toBe("differs");
  });

  test("sets aside what fails on the original, and still judges by the rest", async () => {
    const tests = {
      test_a_exits: "os._exit(0)",
      test_fails: "assert shop.price(1) == 5",
      test_needs_a_variable: "os.environ['XDG_CACHE_HOME']",
      test_price: "assert shop.price(3) == 6",
      test_private: "assert shop._twice(1) == 2",
    };
    const judge = await judgeOf({ "tests/test_shop.py": suite("import shop", tests) }, framework);
    const { status, setAside, passed } = await judge(faithful);
    expect({ status, passed }).toEqual({ status: "same", passed: { generated: 1, project: 1 } });
    expect(setAside.map(({ id, reason }) => `${id.split("::").at(-1)}: ${reason}`)).toEqual([
      expect.stringMatching(/^test_a_exits: .*exited early/),
      expect.stringMatching(/^test_fails: fails on the original/),
      expect.stringMatching(/^test_needs_a_variable: .*--env XDG_CACHE_HOME/),
      expect.stringMatching(/^test_private: .*private name _twice/),
    ]);
  });

  test("tests the project's shlex.py, not the standard one", async () => {
    const tests = suite("import shlex", { test_price: "assert shlex.price(3) == 6" });
    const judge = await judgeOf({ "test_shlex.py": tests, "argparse.py": "" }, framework, "shlex.py");
    expect(await judge(faithful)).toMatchObject({ status: "same", passed: { project: 1 }, notes: [] });
  });
});

describe.skipIf(!hasPytest)("pytest's configuration", () => {
  it("binds the project's tests, and not the generated ones", async () => {
    const judge = await judgeOf(
      {
        "pytest.ini": "[pytest]\naddopts = -x -k project\n",
        "conftest.py": "import pytest\n@pytest.fixture\ndef three():\n    return 3\n",
        "test_a.py": "from shop import _twice\ndef test_project():\n    assert _twice(1) == 2\n",
        "test_b.py":
          "import shop, pytest\n@pytest.mark.parametrize('at', [__file__])\ndef test_project(three, at):\n    assert shop.price(three) == 6\n",
      },
      "pytest",
    );
    expect(await judge(faithful, { testCommand: "python -m pytest -q" })).toMatchObject({
      status: "same",
      passed: { generated: 1, project: 1 },
      setAside: [{ id: "test_a.py::test_project", reason: expect.stringContaining("private name _twice") }],
    });
  });
});

describe("the verdict", () => {
  it("is differs when only a project test fails, or the candidate itself misses a private name", async () => {
    const judge = await judgeOf({ "tests/test_shop.py": shopTests }, "unittest", "src/shop.py");
    const failures = [{ id: "tests/test_shop.py::Tests::test_price", origin: "project" }];
    expect(await judge(broken)).toMatchObject({ status: "differs", failures });
    const dangling = faithful.replace("n + n", "getattr(__import__('shop'), '_tw' + 'ice')(n)");
    expect(await judge(dangling)).toMatchObject({ status: "differs", failures });
  });

  it("runs the project's tests as they were, whatever the candidate does to them", async () => {
    const judge = await judgeOf({ "test_shop.py": shopTests }, "unittest");
    const candidate = { "shop.py": broken, "test_shop.py": shopTests.replace("== 6", "== 4") };
    expect((await judge(broken, { candidate })).status).toBe("differs");
  });

  it("is differs on a hang", async () => {
    const judge = await judgeOf({}, "unittest");
    const { status, failures } = await judge(`import time\ntime.sleep(600)\n${faithful}`);
    expect([status, failures[0]?.message]).toEqual(["differs", expect.stringContaining("hung")]);
  });

  it("does not blame the candidate for a test that flickers", async () => {
    // Passes in the first run only: the runs of one judge share the folder above their copies.
    const once = "assert not os.path.exists('../../seen'); open('../../seen', 'w').close()";
    const judge = await judgeOf({ "test_shop.py": suite("import shop", { test_once: once }) }, "unittest");
    expect(await judge(faithful)).toMatchObject({
      status: "same",
      setAside: [{ reason: expect.stringContaining("flickers") }],
    });
  });

  it("is unverified on any doubt", async () => {
    const judge = await judgeOf({}, "unittest");
    const tests = { test_zero: "assert price(-1) == 0" };
    const unreached = { lines: { reached: 0, total: 2 }, branches: { reached: 0, total: 0 } };
    const elsewhere = [{ path: "test_generated.py", text: suite("", { test_zero: "pass" }) }];
    const doubtful = [
      { doubts: ["odd"] },
      { loadFailure: "no" },
      { changed: unreached },
      { tests: elsewhere },
      { testNames: ["test_zero", "test_lost"] },
    ];
    for (const overrides of doubtful) {
      expect((await judge(faithful, { findings: [findingsFor("shop.py", tests, overrides)] })).status).toBe(
        "unverified",
      );
    }
    expect((await judge(faithful, { findings: [] })).status).toBe("unverified");
    expect((await judge(faithful, { testsFolder: folderWith({ "test_generated.py": "" }) })).status).toBe("unverified");
  });

  it("covers the original alone when there is no candidate", async () => {
    const judge = await judgeOf({}, "unittest");
    const findings = [
      findingsFor("shop.py", { test_right: "assert price(1) == 2", test_wrong: "assert price(1) == 3" }),
    ];
    expect(await judge(undefined, { findings })).toMatchObject({
      passed: { generated: 1 },
      setAside: [{ id: expect.stringMatching(/::test_wrong$/) }],
    });
  });

  it("closes only the gaps that the project's passing tests ran", async () => {
    const gap = (version: Gap["version"], line: number, kind: Gap["kind"]): Gap => ({
      file: "shop.py",
      version,
      line,
      kind,
      scope: "price",
      reason: "",
    });
    const [ran, notRun, branch] = [
      gap("candidate", 4, "line"),
      gap("original", 7, "line"),
      gap("candidate", 2, "branch"),
    ];
    const changed = { lines: { reached: 0, total: 2 }, branches: { reached: 1, total: 2 } };
    const findings = [
      findingsFor("shop.py", { test_zero: "assert price(-1) == 0" }, { gaps: [ran, notRun, branch], changed }),
    ];
    const judge = await judgeOf(
      {
        "test_one.py": suite("import shop", {
          test_price: "assert shop.price(3) == 6",
          test_fails: "assert shop.price(-1)",
        }),
        "test_two.py": suite("import shop", { test_negative: "assert shop.price(-1) == 0" }),
        "test_long.py": suite("import shop", { test_long: "assert all(shop.price(3) for _ in range(150000))" }),
      },
      "unittest",
    );
    expect((await judge(faithful, { findings, projectTests: ["test_long.py"] })).gaps).toHaveLength(3);
    expect(await judge(faithful, { findings, projectTests: ["test_one.py"] })).toMatchObject({
      status: "unverified",
      gaps: [notRun, branch],
    });
    expect(await judge(faithful, { findings })).toMatchObject({
      status: "same",
      changed: { lines: { reached: 2 }, branches: { reached: 2 } },
    });
  });

  it("lets the tests of a nested project import from its own src", async () => {
    const files = { "lib/pyproject.toml": "", "lib/tests/test_shop.py": shopTests };
    const judge = await judgeOf(files, "unittest", "lib/src/shop.py");
    expect(await judge(broken)).toMatchObject({ status: "differs", setAside: [] });
  });

  it("follows the exit code of a command that it cannot see into, and says so", async () => {
    const judge = await judgeOf({ "check.sh": "python -c 'import shop; assert shop.price(3) == 6'" }, "unittest");
    const testCommand = "sh check.sh";
    expect(await judge(`${original}\n`, { testCommand })).toMatchObject({
      status: "same",
      notes: [expect.stringContaining("cannot see into")],
    });
    expect(await judge(broken, { testCommand })).toMatchObject({ status: "differs", failures: [{ id: testCommand }] });
  });
});
