import { expect, it } from "vitest";
import { closes } from "../../src/languages/python/testing/closes.ts";

it.each([
  ["a statement that ran", "line", "x = f(1)\n", [[0, 1]], true],
  ["a body on its header's line", "line", "if x: return 1\n", [[0, 1]], false],
  ["an operand that may be cut short", "line", "return x or f()\n", [[0, 1]], false],
  ["a condition that ran one way", "line", "if x:\n  f()\n", [[0, 1]], false],
  ["a definition", "line", "def f(x=1):\n  pass\n", [[0, 1]], false],
  [
    "both ways of an if",
    "branch",
    "if x:\n  f()\n",
    [
      [1, 2],
      [1, 0],
    ],
    true,
  ],
  [
    "one way of an if",
    "branch",
    "if x:\n  f()\ng()\n",
    [
      [1, 3],
      [2, 3],
    ],
    false,
  ],
  [
    "steps inside a long condition",
    "branch",
    "if f(\n  x\n):\n  g()\n",
    [
      [1, 2],
      [2, 1],
      [1, 4],
    ],
    false,
  ],
  [
    "both ways of a compound condition",
    "branch",
    "if x and y:\n  f()\n",
    [
      [1, 2],
      [1, 0],
    ],
    false,
  ],
] as const)("%s", (_, kind, source, steps, expected) => {
  const gap = { file: "m.py", version: "candidate", line: 1, kind, scope: "f", reason: "" } as const;
  expect(
    closes(
      gap,
      source,
      steps.map(([from, to]) => ["m.py", from, to]),
    ),
  ).toBe(expected);
});
