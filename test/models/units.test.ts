import { expect, it } from "vitest";
import { smallerUnits } from "../../src/agents/wukong/model/smaller.ts";
import { findSweep, sweepUnit } from "../../src/agents/wukong/model/sweep.ts";
import { chooseUnits } from "../../src/agents/wukong/model/units.ts";
import { patched } from "../../src/rewrite/parts/patch.ts";

const offered = (texts) => chooseUnits(texts, { wishes: [], steps: [] }).flatMap(({ parts }) => parts);

it.for([
  ["simple.py", "def one():\n    return 1\n\n\ndef two():\n    return 2\n"],
  ["script.py", "import sys\nprint(sys.argv)\n"],
  ["marked.py", "a = 1  # xiyou: skip\nprint(a)\n"],
  ["callbacks.js", "[1, 2].forEach((n) => {\n  console.log(n);\n});\n"],
  ["line.js", "const a = 1; function f() { return a; }\n"],
  ["types.ts", "export interface A {\n  b: number;\n}\n"],
  ["add.go", "package add\n"],
])("offers the model one piece of %s", ([file, text]) => {
  const parts = offered({ [file]: text });
  expect(parts).toHaveLength(1);
  expect(parts[0].text).not.toContain("skip");
});

it("offers a piece of each file of a batch, but nothing that is ruled out", () => {
  const texts = { "a.py": "a = 1\n", "b.py": "b = 2\n", "c.py": "# xiyou: skip-file\nc = 3\n" };
  expect(offered(texts).map(({ file }) => file)).toEqual(["a.py", "b.py"]);
});

const sources = {
  "a.py": "import os\n\n\ndef _fmt(n):\n    return n\n\n\ndef parse(n):\n    return os.sep\n",
  "b.py": "from a import _fmt\n",
  "lib/util.py": "",
};

it.for([
  ["rename _fmt to _format_row everywhere", ["a.py", "b.py"]],
  ["move parse to util.py", ["a.py", "lib/util.py"]],
  ["move _fmt,parse and the like to lib/util.py", ["a.py", "b.py", "lib/util.py"]],
  ["move the parsing helpers to util.py", ["a.py", "b.py", "lib/util.py"]],
  ["add type hints to a.py", undefined],
  ["rename variables to be clearer", undefined],
  ["simplify _fmt", undefined],
])("finds the files that %j spans", ([wishes, files]) => {
  expect(findSweep(wishes.split(","), sources)?.files).toEqual(files);
});

it("shows less of a sweep that is too long, and never splits it", () => {
  const [less, ...others] = smallerUnits(sweepUnit(["rename _fmt to _f"], sources), sources);
  expect(others).toEqual([]);
  expect(less.parts.map(({ text }) => text).join()).toMatch(/import os.*def _fmt.*from a/s);
  expect(less.parts.map(({ text }) => text).join()).not.toContain("parse");
  expect(smallerUnits(less, sources)).toEqual([]);
});

it.for([
  ["    x = a + b", "    x = b + a", { text: "def f():\n    x = b + a\n\n    y()\n    y()\n" }],
  ["x = a+b \ny()", "z()", { text: "def f():\n    z()\n    y()\n" }],
  ["y()", "z()", { fault: expect.stringContaining("more than once") }],
  ["w()", "z()", { fault: expect.stringContaining("nowhere") }],
  ["def f():", "def g():\n>>>>>>> NEW\n<<<<<<< OLD", { fault: "An edit is not closed." }],
])("applies an edit of %j", ([old, fresh, outcome]) => {
  const edit = `<<<<<<< OLD\n${old}\n=======\n${fresh}\n>>>>>>> NEW`;
  expect(patched("def f():\n    x = a + b\n\n    y()\n    y()\n", edit)).toEqual(outcome);
});
