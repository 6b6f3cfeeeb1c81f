import { expect, it } from "vitest";
import { unreachedSteps } from "../../src/agents/tangseng/reach.ts";
import { logicalLines } from "../../src/languages/python/project/logical-lines.ts";
import { applyEdits } from "../../src/rewrite/edits.ts";

const original = "def f(x):\n    one()\n    two(\n        x,\n    )\n    three()\n    four()\n";

/** Each step is a list of replacements. Returns the numbers of the steps that a gap counts against. */
function blamed(replacements: Record<string, string>[], version, line: number) {
  let text = original;
  const steps = replacements.map((pairs, index) => {
    const edits = Object.entries(pairs).map(([old, fresh]) => {
      const start = text.indexOf(old);
      return { start, end: start + old.length, text: fresh };
    });
    text = applyEdits(text, edits);
    return { id: String(index), file: "a.py", rule: "", scope: "f", line: 1, why: "", touches: [], edits };
  });
  const gap = { file: "a.py", version, line, kind: "line", scope: "f", reason: "" } as const;
  return unreachedSteps(steps, [gap], { original: { "a.py": original }, candidate: { "a.py": text } }).map(Number);
}

it("counts a gap against the step that wrote or replaced its statement", () => {
  const steps = [{ "three()": "drei()" }, { "one()": "eins()\n    uno()\n    un()" }, { "x,": "x" }];
  expect([3, 5, 8].map((line) => blamed(steps, "candidate", line))).toEqual([[1], [2], [0]]);
  expect([2, 3, 6].map((line) => blamed(steps, "original", line))).toEqual([[1], [2], [0]]);
});

it("counts a gap that no step wrote against all steps of the function", () => {
  expect(blamed([{ "one()": "eins()" }, { "three()": "drei()" }], "candidate", 7)).toEqual([0, 1]);
});

it("follows a step's code when a later step moves it", () => {
  const steps = [{ "three()": "drei()" }, { "one()": "eins()" }, { def: "def g():\n    drei()\ndef", "drei()": "g()" }];
  expect(blamed(steps, "candidate", 2)).toEqual([0, 2]);
  expect(blamed(steps, "original", 6)).toEqual([0, 2]);
});

it("does not count code that is inserted next to a step's own", () => {
  const steps = [{ "def f": "def _f" }, { "": "def g():\n    pass\n" }];
  expect([2, 3].map((line) => blamed(steps, "candidate", line))).toEqual([[1], [0]]);
});

it("joins the lines of a statement, whatever its strings and comments hold", () => {
  const statements = ['a = "(" # [\r\n', "b = '''\n)'''\n", "c = 1 + \\\n  2\n", "d = [\n  ']',\n]\n", "e"];
  const text = statements.join("");
  expect(logicalLines(text).map(({ start, end }) => statements.indexOf(text.slice(start, end)))).toEqual([
    0, 1, 1, 2, 2, 3, 3, 3, 4,
  ]);
});
