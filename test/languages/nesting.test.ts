import { expect, it } from "vitest";
import { measure } from "../../src/languages/questions.ts";
import { TooDeep } from "../../src/languages/syntax/nesting.ts";

const sum = (terms) => Array(terms).fill("x").join(" + ");
const shapes = [
  ["a Python sum", "a.py", (depth) => `def f(x):\n    return ${sum(depth)}\n`],
  ["a JavaScript sum", "a.js", (depth) => `function f(x) { return ${sum(depth)}; }`],
  ["JavaScript arrays", "a.js", (depth) => `function f(x) { return ${"[".repeat(depth)}x${"]".repeat(depth)}; }`],
];

it.for(shapes)("reads %s up to the limit, and refuses more", ([, file, nested]) => {
  expect(measure(file, nested(490)).functions).toHaveLength(1);
  for (const depth of [510, 8000]) expect(() => measure(file, nested(depth))).toThrow(TooDeep);
});

it("refuses brackets that would overflow the native parser's stack", () => {
  expect(() => measure("a.js", "[".repeat(200_000))).toThrow(TooDeep);
});
