import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { editableFiles, globsFromRoot, isEditable } from "../../src/agents/wukong/goal/bounds.ts";
import { fileAnswers } from "../../src/goal/clarify-answers.ts";
import { readTerms } from "../../src/goal/clarify-terms.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-bounds-")));
afterAll(() => rmSync(root, { recursive: true }));
for (const file of ["src/a.py", "src/deep/b.py", "src/c.js", "app/[id]/page (1).js", "app/i/x.js", "bench.py"]) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), "");
}
symlinkSync(tmpdir(), join(root, "away"));

async function matched(cwd: string, globs: string[], mayAdd = false) {
  const editable = await globsFromRoot(globs, { root, cwd: join(root, cwd), mayAdd });
  return editableFiles({ editable, locked: ["bench.py"] }, root);
}

test.each([
  [".", ["src"], ["src/a.py", "src/c.js", "src/deep/b.py"]],
  [".", ["./src/", "!src/deep"], ["src/a.py", "src/c.js"]],
  [".", ["**/*.py"], ["src/a.py", "src/deep/b.py"]],
  [".", [join(root, "src/*.{py,js}")], ["src/a.py", "src/c.js"]],
  ["src", ["*.py"], ["src/a.py"]],
  ["src/deep", [".", "../c.js"], ["src/c.js", "src/deep/b.py"]],
  [".", ["app/[id]"], ["app/[id]/page (1).js"]],
  ["app/[id]", ["*.js"], ["app/[id]/page (1).js"]],
  [".", ["app/[id]/page (1).js"], ["app/[id]/page (1).js"]],
])("from %s, %j names %j", async (cwd, globs, files) => {
  expect(await matched(cwd, globs)).toEqual(files);
});

test("a glob must match unless files may be added, and never leads outside", async () => {
  await expect(matched(".", ["src", "new.py"])).rejects.toThrow('"new.py" matches no file');
  expect(await matched(".", ["new.py"], true)).toEqual([]);
  for (const glob of ["../*.py", "away/*.py", "src/*/../../../x"])
    await expect(matched(".", [glob], true)).rejects.toThrow("leads outside the project");
});

test("the widest glob still leaves some files closed", () => {
  const files = ["new/x.py", "./bench.py", "../x.py", ".git/config", "node_modules/a/b.js", ".env"];
  expect(files.filter((file) => isEditable({ editable: ["**"], locked: ["bench.py"] }, file))).toEqual(["new/x.py"]);
});

async function read(text: string) {
  writeFileSync(join(root, "goal.yaml"), text);
  return readTerms(await fileAnswers("optimize", root, { goal: "g", cwd: root, agreement: "goal.yaml" }));
}

test.each([
  "editable: [src, '*.{py,js}']\nbenchmark: ./b\nbudget: 2m\nsame_behaviour: false\ntarget: -1.5\n",
  '\uFEFF# mine\r\n---\r\neditable: src, *.{py,js}\r\nbenchmarks:\r\n  - command: ./b\r\nbudget: 120\r\nsame-behavior: No\r\ntarget: "-1.5"',
  '{\n\t"goal": "g",\n\t"editable": ["src", "*.{py,js}"],\n\t"benchmark": "./b", "budget": "2m", "sameBehaviour": false, "target": -1.5,\n}',
])("an agreement reads the same however it was saved: %#", async (text) => {
  expect(await read(text)).toEqual({
    editable: ["src", "*.{py,js}"],
    benchmark: [{ name: "./b", command: "./b", weight: 1, scale: 1 }],
    budget: 120_000,
    same_behaviour: false,
    target: -1.5,
  });
});

test.each([
  ["agentCommand: sh", 'cannot set "agent_command"'],
  ["allow-network: true", 'cannot set "allow_network"'],
  ["model: openai:x", 'cannot set "model"'],
  ["budgt: 2m", 'Did you mean "budget"?'],
  ["budget: soon", "goal.yaml: budget: Give a time"],
  ["budget: none", "optimize needs one"],
  ["editable: **/*.py", "needs quotes"],
  ["benchmark: [{command: b, scale: 0}]", "benchmark.0.scale: give a number above 0"],
  ["- src", "keys and values"],
])("an agreement of %j is refused", async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});
