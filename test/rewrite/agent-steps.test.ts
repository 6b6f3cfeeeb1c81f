import { expect, it } from "vitest";
import { applyEdits, stepsFromChange, withoutSteps } from "../../src/rewrite/index.ts";
import { python } from "./expectations.ts";

const BEFORE = python`
  import os

  def a(x):
      return os.sep + x

  def b(x):
      return x * 3

  class C:
      def m(self):
          return 1
`;
const AFTER = python`
  import re

  _TIMES = 3

  def _clean(x):
      return re.escape(x)

  def a(x):
      return "/" + _clean(x)

  def b(x):
      return _clean(x) * _TIMES

  class C:
      def m(self):
          return self._one()

      def _one(self):
          return 1
`;

function replayed(before, after) {
  return stepsFromChange("m.py", before, after).reduce((text, step) => applyEdits(text, step.edits), before);
}

function without(before, after, ...scopes) {
  const dropped = stepsFromChange("m.py", before, after).filter(({ scope }) => scopes.includes(scope));
  return withoutSteps(
    "m.py",
    before,
    after,
    dropped.map(({ id }) => id),
  );
}

it("makes a step of each changed function with what it needs", () => {
  expect(stepsFromChange("m.py", BEFORE, AFTER).map(({ scope, line, touches }) => [scope, line, touches])).toEqual([
    ["a", 3, ["_clean", "a"]],
    ["b", 6, ["b"]],
    ["C.m", 10, ["C.m", "C._one"]],
  ]);
});

it("keeps a shared helper, and brings back an import, when a step is dropped", () => {
  const expected = AFTER.replace("import re", "import os\nimport re").replace('"/" + _clean(x)', "os.sep + x");
  expect(without(BEFORE, AFTER, "a")).toBe(expected);
  expect(without(BEFORE, AFTER, "b")).not.toContain("_TIMES");
  expect(without(BEFORE, AFTER)).toBe(AFTER);
  expect(without(BEFORE, AFTER, "a", "b", "C.m")).toBe(BEFORE);
});

it("keeps a changed signature with its callers", () => {
  const [before, after] = [
    "def _g(x):\n    return x\ndef f():\n    return _g(1)\n",
    "def _g():\n    return 1\ndef f():\n    return _g()\n",
  ];
  expect(stepsFromChange("m.py", before, after)).toHaveLength(1);
});

it.each([
  ["new helpers", BEFORE, AFTER],
  ["inlined helpers", AFTER, BEFORE],
  ["an emptied file", BEFORE, ""],
  ["a new file", "", BEFORE],
  ["broken syntax", BEFORE, "def a(:\n = ="],
  ["a closing comment", BEFORE, `${BEFORE}# end`],
  ["other line ends", BEFORE, BEFORE.replaceAll("\n", "\r\n")],
  ["a move", "def a(): pass\ndef b(): pass\n", "def b(): pass\ndef a(): pass"],
  ["no change", BEFORE, BEFORE],
])("replays %s exactly, and undoes it", (_, before, after) => {
  expect(replayed(before, after)).toBe(after);
  expect(
    withoutSteps(
      "m.py",
      before,
      after,
      stepsFromChange("m.py", before, after).map(({ id }) => id),
    ),
  ).toBe(before);
});
