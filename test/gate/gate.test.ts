import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { starClashes } from "../../src/agents/tangseng/examine/star-clashes.ts";
import { findings, repository, statuses } from "./repository.ts";

afterEach(() => vi.unstubAllEnvs());

const grade = 'def grade(score: int):\n    return "pass" if score >= 50 else "fail"\n\n\n';
const double = "def double(n: int):\n    return n * 2\n";
const test = `import unittest
from pkg.marks import grade


class MarksTest(unittest.TestCase):
    def test_edge(self):
        self.assertEqual(grade(50), "pass")
`;
const stricter = grade.replace(">=", ">");
const marks = () => repository({ "pkg/__init__.py": "", "pkg/marks.py": grade + double, "test_marks.py": test });

it("judges by the base's tests, and accepts only what is named", async () => {
  const repo = marks();
  repo.commit("change", {
    "pkg/marks.py": stricter + double.replace("2", "3"),
    "test_marks.py": test.replace("50", "51"),
  });
  const run = await repo.xiyou("gate", "--base", "main", "--json", "--sarif", "out/a.sarif", "--junit", "a.xml");
  expect(run.code).toBe(1);
  expect(findings(run.json)).toEqual([
    "error behaviour-changed double",
    "error behaviour-changed grade",
    expect.stringMatching(/^error test-failed .*test_edge/),
    "warning test-edited MarksTest.test_edge",
  ]);
  expect(repo.read("out/a.sarif")).toContain("grade(50)");

  const outputs = ["--sarif", "out/a.sarif", "--junit", "a.xml"];
  const partly = await repo.xiyou(
    "gate",
    "--base",
    "main",
    "--json",
    "--accept",
    "grade",
    "--accept",
    "nothing",
    ...outputs,
  );
  expect(partly.json).toMatchObject({
    summary: "Behaviour changed in double.",
    gate: { files: [{ isCached: true }, {}] },
  });
  expect(partly.json.notes).toContain("--accept nothing matches no difference that this run found.");

  repo.git("commit", "-q", "--amend", "-m", "fix: marks\n\nXiyou-Accept: grade, double");
  const accepted = await repo.xiyou("gate", "--base", "main", "--json", ...outputs);
  expect([accepted.code, accepted.json.status, statuses(accepted.json)["pkg/marks.py"]]).toEqual([
    0,
    "passed",
    "accepted",
  ]);
  expect(repo.leftovers()).toEqual([]);
});

it("checks the refactor of a mixed branch, and not its fix", async () => {
  const repo = marks();
  repo.commit("fix: be strict", { "pkg/marks.py": stricter + double, "test_marks.py": test.replace("50", "51") });
  repo.commit("refactor(marks): add", { "pkg/marks.py": stricter + double.replace("* 2", "+ n") });
  const record = await repo.gate({ refactorOnly: true });
  expect([record.status, statuses(record)["pkg/marks.py"]]).toEqual(["same", "same"]);
  expect(record.inputsTried).toBeGreaterThan(0);
});

it("checks the index against installed packages, and forgets a verdict when they change", async () => {
  const code = (body: string) => `const step = require("step");\nexports.next = (n) => ${body};\n`;
  const repo = repository({ "package.json": "{}", ".gitignore": "node_modules\n", "next.js": code("[n, step]") });
  repo.write("node_modules/step/index.js", "module.exports = 1;");
  repo.write("next.js", code("[n, 1]"));
  repo.git("add", "next.js");
  repo.write("next.js", "not even JavaScript");
  expect((await repo.gate({ staged: true })).gate.files).toMatchObject([{ status: "same" }]);
  expect((await repo.gate({ staged: true })).gate.files).toMatchObject([{ status: "same", isCached: true }]);
  repo.write("node_modules/step/index.js", "module.exports = 2;");
  expect((await repo.gate({ staged: true })).status).toBe("differs");
});

it("lets a value move from the code into a data file", async () => {
  const code = (step: string) =>
    `const data = require("./data.json");\nexports.next = (n) => [n, data.name, ${step}];\n`;
  const repo = repository({ "package.json": "{}", "data.json": '{ "name": "a" }', "next.js": code("1") });
  repo.commit("move", { "data.json": '{ "name": "a", "step": 1 }', "next.js": code("data.step") });
  expect(statuses(await repo.gate())).toEqual({ "data.json": "not source", "next.js": "same" });
});

it("fails below the policy's coverage, though it allows a doubt", async () => {
  const code = (value: string) =>
    `import zlib\n\n\ndef f(text: str):\n    if zlib.adler32(text.encode()) % 65536 == 65535:\n        return ${value}\n    return 0\n`;
  const repo = repository({ "a.py": code("1"), "xiyou.yaml": "gate: { allow_unverified: true, coverage: 90 }" });
  vi.stubEnv("XDG_CACHE_HOME", join(repo.home, "cache"));
  repo.write("a.py", code("2"));
  const record = await repo.gate({ budget: 300 });
  expect([record.status, ...findings(record)]).toEqual(["failed", "error coverage a.py", "note unverified f"]);
  expect(repo.has("../cache/xiyou/gate")).toBe(false);
});

it("follows a file that is renamed into an ignored folder, and out of the given paths", async () => {
  const repo = repository({ "src/marks.py": grade + double, "xiyou.yaml": "gate: { ignore: [gen/] }" });
  vi.stubEnv("XDG_CACHE_HOME", join(repo.home, "cache"));
  repo.git("mv", "src", "gen");
  repo.write("gen/marks.py", grade + double.replace("2", "3"));
  expect(findings(await repo.gate({ paths: ["src"] }))).toEqual(["error behaviour-changed double"]);
  expect(repo.has("../cache/xiyou/gate")).toBe(true);
});

it("doubts a new module that hides an imported one, and a lost one that may be loaded by name", async () => {
  const repo = repository({
    "dice.py": "import random\nimport types\n",
    "pkg/__init__.py": 'import importlib\n\n\ndef load(name):\n    return importlib.import_module(f"pkg._{name}")\n',
    "pkg/_plugin.py": "A = 1\n",
    "plain/__init__.py": "import types\n",
    "plain/_dead.py": "B = 2\n",
  });
  repo.git("rm", "-q", "pkg/_plugin.py", "plain/_dead.py");
  repo.commit("change", { "random.py": "C = 3\n", "fresh.py": "D = 4\n", "plain/types.py": "E = 5\n" });
  const record = await repo.gate();
  expect(findings(record)).toEqual(["warning unverified pkg/_plugin.py", "warning unverified random.py"]);
  expect(record.gate.findings.map(({ message }) => message)).toContain("New, but old code may load it: random.py.");
});

it("doubts a new function that takes another's place through a star import", async () => {
  const repo = repository({
    "pkg/__init__.py": "from .a import *\nfrom .b import *\n",
    "pkg/a.py": double,
    "pkg/b.py": "B = 1\n",
    "pkg/moved.py": "C = 2\n",
    "pkg/user.py": "from .moved import C\n",
  });
  repo.git("mv", "pkg/moved.py", "pkg/there.py");
  repo.write("pkg/b.py", `B = 1\nD = 3\n${double.replace("2", "3")}`);
  const record = await repo.gate();
  expect(record.gate.findings.map(({ message }) => message)).toContain(
    "pkg/b.py gains double, which a star import also takes from another module.",
  );
  // The old path is still imported, so it is listed beside the new one.
  expect(statuses(record)).toEqual({ "pkg/b.py": "unverified", "pkg/moved.py": "differs", "pkg/there.py": "same" });
});

it("doubts a name that two modules now give to one `export *`, but not one that moved", () => {
  const version = (files: Record<string, string>) => ({
    sources: Object.keys(files),
    has: (file: string) => file in files,
    text: (file: string) => files[file] ?? "",
  });
  const f = "export function f() {}\n";
  const old = { "index.js": 'export * from "./a.js";\nexport * from "./b";\n', "a.js": f, "b.js": "" };
  expect(starClashes("b.js", version(old), version({ ...old, "b.js": f }))).toEqual(["f"]);
  expect(starClashes("b.js", version(old), version({ ...old, "a.js": "", "b.js": f }))).toEqual([]);
});

it("runs the base's version of the script that the test command starts", async () => {
  const files = (n: number) => ({ "lib.sh": `f() { echo ${n}; }\n`, "check.sh": `. ./lib.sh; [ "$(f)" = ${n} ]\n` });
  const repo = repository({ ...files(1), "xiyou.yaml": "test_command: sh check.sh" });
  repo.commit("change", files(2));
  expect(statuses(await repo.gate())).toEqual({ "check.sh": "unverified", "lib.sh": "differs" });
});

it("doubts a package whose entry changed", async () => {
  const repo = repository({ "package.json": '{ "main": "a.js" }' });
  repo.write("package.json", '{ "main": "b.js" }');
  repo.write("new/package.json", '{ "main": "c.js" }');
  const record = await repo.gate();
  expect([record.status, findings(record)]).toEqual(["unverified", ["warning unverified package.json"]]);
  expect((await repo.gate({ accept: ["package.json"] })).status).toBe("passed");
});

it("checks source that only looks like a test or a tool", async () => {
  const [python, script] = ["def f(n: int):\n    return n + 1\n", "export const f = (n) => n + 1;\n"];
  const offered = {
    "pkg/testing.py": python,
    "pkg/test_utils.py": python,
    "src/test-utils.js": script,
    "docs/api.js": script,
  };
  const aside = { "tests/test_utils.py": python, "test/helper.js": script, "docs/build.js": script };
  const files = Object.entries({ ...offered, ...aside });
  const manifest = '{ "type": "module", "exports": { "./api": "./docs/api.js" } }';
  const repo = repository({ ...Object.fromEntries(files), "pkg/__init__.py": "", "package.json": manifest });
  repo.commit("change", Object.fromEntries(files.map(([path, text]) => [path, text.replace("1", "2")])));
  expect(statuses(await repo.gate())).toEqual({
    ...Object.fromEntries(Object.keys(offered).map((path) => [path, "differs"])),
    "tests/test_utils.py": "test",
    "test/helper.js": "test",
    "docs/build.js": "not source",
  });
});

it("doubts source that it cannot run, but not tooling", async () => {
  const scripts = (text: string) =>
    Object.fromEntries(["bin/tool", ".ci/run", ".ci/lint.sh", "gradlew"].map((path) => [path, `#!/bin/sh\n${text}\n`]));
  const repo = repository({ ...scripts("true"), "fast.pyx": "a = 1\n", "a.go": "package a\n" });
  repo.commit("change", {
    ...scripts("false"),
    "fast.pyx": "a = 2\n",
    "b.go": "package a\nfunc init() {}\n",
    "c.go": "package a\n",
  });
  expect(findings(await repo.gate())).toEqual(
    ["b.go", "bin/tool", "fast.pyx"].map((file) => `warning unverified ${file}`),
  );
});

it("keeps no cache where a commit could plant one", async () => {
  const repo = marks();
  vi.stubEnv("XDG_CACHE_HOME", join(repo.root, ".cache"));
  repo.write("notes.md", "");
  await repo.gate();
  expect(repo.has(".cache/xiyou/gate")).toBe(false);
});
