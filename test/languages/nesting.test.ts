import { expect, it } from "vitest";
import { measure } from "../../src/languages/questions.ts";
import { textWithinLimits } from "../../src/languages/source-limits.ts";
import { TooDeep } from "../../src/languages/syntax/nesting.ts";
import { roughDepth } from "../../src/languages/syntax/rough-depth.ts";

const sum = (terms) => Array(terms).fill("x").join(" + ");
const shapes = [
  ["a Python sum", "a.py", (depth) => `def f(x):\n    return ${sum(depth)}\n`],
  ["a JavaScript sum", "a.js", (depth) => `function f(x) { return ${sum(depth)}; }`],
  ["JavaScript arrays", "a.js", (depth) => `function f(x) { return ${"[".repeat(depth)}x${"]".repeat(depth)}; }`],
];

it.for(shapes)("reads %s up to the limit, and refuses more", ([, file, nested]) => {
  expect(measure(file, nested(490)).functions).toHaveLength(1);
  expect(() => measure(file, nested(510))).toThrow(TooDeep);
});

it("refuses what would overflow a parser's stack", () => {
  for (const text of [
    "[".repeat(200_000),
    `x = \`\${${sum(60_000)}}\``,
    `if (x) f();${" else if (x) f();".repeat(30_000)}`,
  ])
    expect(() => measure("a.js", text)).toThrow(TooDeep);
  expect(() => measure("a.py", sum(8000))).toThrow(TooDeep);
});

it("reads a long text that only looks deep", () => {
  const icon = `function Icon() { return <svg>${'<path d="M0" />'.repeat(400)}</svg>; }`;
  expect(roughDepth(icon, "javascript")).toBeGreaterThan(2000);
  expect(measure("a.jsx", icon).functions).toHaveLength(1);
});

it.for([
  ["a.py", "if x:\n    f(1, 2)\n", "elif x:\n    f(1, 2)\n", ""],
  ["a.py", "x = (y\n", "    if y else y  # one, two\n", ")\n"],
  ["a.py", "x = y", " \\\n    .f(1, ';')", "\n"],
  ["a.js", "if (x) { f() }\n", "else if (x) { f(); }\n", ""],
  ["a.js", "x = ", "y ? 'a, b' :\n", "0"],
  ["a.js", "x = ", "!", "y"],
  ["a.js", "x = ", "(a, b) =>\n", "y"],
])("refuses at the door a chain in %s: %j %j", ([file, start, link, end]) => {
  const read = (links) => textWithinLimits(file, Buffer.from(start + link.repeat(links) + end));
  expect(read(50)).toContain(link);
  expect(() => read(510)).toThrow(`${file}: The code is nested more than 500`);
});

it("needs no parse to pass a long, flat file", () => {
  expect(roughDepth("def f(x):\n    return g(x) + 1\n".repeat(999), "python")).toBeLessThan(20);
  expect(roughDepth("exports.a = f(1) + 1\n".repeat(999), "javascript")).toBeLessThan(20);
});
