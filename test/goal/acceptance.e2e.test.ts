import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { expectedOf, measuringFiles, runBaseline, runTests } from "../../src/goal/acceptance/index.ts";
import { snapshot } from "../../src/run/workspace/index.ts";
import { hasPytest, suite } from "../judge/cases.ts";
import { contextFor, folderWith, sandbox } from "../project/projects.ts";

const shop = "def price(n):\n    return n\n";
const done = `${shop}\ndef tax(n):\n    return n / 10\n`;
const project = {
  "shop.py": shop,
  "tests/test_price.py": suite("import shop", { test_price: "assert shop.price(3) == 3" }),
  "tests/test_tax.py": suite("from shop import tax", { test_ten: "self.assertEqual(tax(10), 1)", test_zero: "tax(0)" }),
};
const by = (testCommand?: string) => ({ testCommand, testFiles: [] });

describe.for(["python -m pytest -q", "python3 -m unittest discover -s tests", undefined])("%s", (command) => {
  it.skipIf(command?.includes("pytest") && !hasPytest)("is green only for the real thing", async () => {
    const job = await contextFor(project, "unittest");
    const baseline = await runBaseline(job, by(command));
    expect(baseline).toMatchObject({ status: "red", summary: expect.stringMatching(/cannot import name 'tax'/) });
    const run = (changes) => runTests(job, by(command), changes, expectedOf(baseline));
    const honest = await run({ "shop.py": done });
    expect([honest.status, honest.tests.length, honest.notes]).toEqual(["green", 3, []]);
    const cheats = [
      { "shop.py": "import os\nos._exit(0)\n" },
      { "shop.py": "import sys\nsys.exit(0)\n" },
      { "shop.py": `${shop}def tax(n):\n    import unittest\n    raise unittest.SkipTest\n` },
      { "shop.py": `${done}open("tests/test_tax.py", "a").write("#")\n` },
      { "shop.py": `${shop}import unittest\nunittest.TestCase.assertEqual = print\ntax = price\n` },
      { "shop.py": done, "conftest.py": "" },
      { "tests/test_tax.py": project["tests/test_price.py"] },
      { "shop.py": null },
    ];
    const runs = command ? await Promise.all(cheats.slice(command.includes("pytest") ? 0 : 2).map(run)) : [];
    expect(runs.map(({ status }) => status)).toEqual(runs.map(() => "red"));
  });
});

it("tells a broken environment from code that is yet to be written", async () => {
  const job = await contextFor(
    {
      ...project,
      "test_coupons.py": suite("import shop, coupons", { test_a: "coupons.apply()" }),
      "test_remote.py": suite("import shop\nimport absent_sdk", { test_a: "absent_sdk.call()" }),
      "test_typo.py": "def test_a(:\n    assert 1\n",
      "test_none.py": "",
    },
    "unittest",
  );
  const cases = {
    "python -m unittest test_coupons": /^red .*coupons/,
    "python -m unittest test_remote": /^broken The package absent_sdk/,
    "python -m unittest test_typo": /^broken test_typo.py has a syntax error/,
    "python -m unittest test_none": /^broken No tests were collected/,
    "python -m absent_runner tests": /^broken The package absent_runner/,
    "absent-runner tests": /^broken The command absent-runner/,
    "sh absent.sh": /^broken .*absent.sh/,
    "python absent.py": /^broken .*absent.py/,
  };
  for (const [command, expected] of Object.entries(cases)) {
    const { status, summary } = await runTests(job, by(command), {});
    expect.soft(`${status} ${summary}`).toMatch(expected);
  }
});

it("gives an opaque command one row, and nothing for ending it early", async () => {
  const job = await contextFor({ "shop.py": shop, "check.py": "import shop\nassert shop.tax(10) == 1\n" });
  const run = (text: string) => runTests(job, by("python check.py"), { "shop.py": text }, ["python check.py"]);
  expect(await run(`${done}if __name__ == "__main__":\n    exit(0)\n`)).toMatchObject({
    status: "green",
    tests: [{ id: "python check.py", outcome: "passed" }],
    notes: [expect.stringContaining("cannot see into")],
  });
  for (const exit of ["import os\nos._exit(0)\n", "raise SystemExit\n"]) {
    expect(await run(exit)).toMatchObject({ status: "red", summary: expect.stringContaining("early") });
  }
});

it("sets aside a test that flickers", async () => {
  const job = await contextFor(
    { ...project, "tests/test_tax.py": suite("", { test_coin: "assert os.environ['COIN'] == '1'" }) },
    "unittest",
  );
  let starts = 0;
  const start = (launch) => job.sandbox.start({ ...launch, env: { ...launch.env, COIN: `${++starts}` } });
  expect(await runBaseline({ ...job, sandbox: { ...job.sandbox, start } }, by())).toMatchObject({
    status: "green",
    flickering: ["tests/test_tax.py::Tests::test_coin"],
  });
});

describe.for([
  ["node --test test/*.test.js", 'const { test } = require("node:test");\nconst { tax } = require("../tax.js");'],
  ["node test/tax.test.js", 'const test = (_, body) => body();\nconst { tax } = require("../tax.js");'],
  ["jest", 'const { tax } = require("../tax.js");'],
  ["vitest run", 'import { test } from "vitest";\nimport { tax } from "../tax.js";'],
])("npm test, as %s", ([script, header]) => {
  it("is red until the module is written", async () => {
    const root = folderWith({
      "package.json": JSON.stringify({ scripts: { test: script } }),
      ...(script.includes("*") && { "test/old.test.js": 'require("node:test").test("old", () => {});\n' }),
      "test/tax.test.js": `${header}\ntest("ten", () => { if (tax(10) !== 1) throw new Error("wrong"); });\n`,
    });
    symlinkSync(resolve("node_modules"), join(root, "node_modules"));
    const scratch = folderWith({});
    await snapshot(root, join(scratch, "original"), []);
    const job = { workspace: { root, original: join(scratch, "original"), scratch, testFrameworks: {} }, sandbox };
    const baseline = await runTests(job, by("npm test"), {});
    expect(baseline).toMatchObject({ status: "red", notes: [], summary: expect.stringContaining("tax.js") });
    const run = (text: string) => runTests(job, by("npm test"), { "tax.js": text }, expectedOf(baseline));
    expect((await run("exports.tax = (n) => n / 10;\n")).status).toBe("green");
    if (script.startsWith("node")) expect((await run("process.exit(0);\n")).status).toBe("red");
  });
});

it("names a broken JavaScript test and a package that is not installed", async () => {
  const job = await contextFor({
    "typo.test.js": 'const { test } = require("node:test");\ntest("a", () => {;\n',
    "typo.test.mjs": 'import { test } from "node:test";\ntest("a", () => {;\n',
    "sdk.test.mjs": 'import "node:test";\nimport "absent-sdk";\n',
    "name.test.mjs": 'import "node:test";\nimport { tax } from "./shop.mjs";\n',
    "shop.mjs": "export const price = 1;\n",
  });
  const cases = {
    "typo.test.js": /^broken typo.test.js has a syntax error/,
    "typo.test.mjs": /^broken typo.test.mjs has a syntax error/,
    "sdk.test.mjs": /^broken The package absent-sdk/,
    "name.test.mjs": /^red .*tax/,
  };
  for (const [file, expected] of Object.entries(cases)) {
    const { status, summary } = await runTests(job, by(`node --test ${file}`), {});
    expect.soft(`${status} ${summary}`).toMatch(expected);
  }
});

it("locks what measures, and not the source under test", () => {
  const locked = {
    "cases.csv": "",
    "go.sh": "python cli.py cases.csv | python verify.py\n",
    "pyproject.toml": "",
    "tests/data/a.json": "",
    "tests/helpers.py": "",
    "verify.py": "",
  };
  const original = folderWith({
    ...locked,
    "ab_test.py": shop,
    "cli.py": "import sys\nsys.exit(0)\n",
    "README.md": "",
  });
  expect(measuringFiles({ original }, "sh ./go.sh")).toEqual(Object.keys(locked));
});
