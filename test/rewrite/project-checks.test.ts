import { expect, it } from "vitest";
import { styleOf } from "../../src/languages/style-of.ts";
import { contextFor } from "../project/projects.ts";
import { python, rewritten } from "./expectations.ts";

const settle = python`
    from __future__ import annotations


    def settle(orders: list[Order], ledger: Ledger) -> None:
        for order in orders:
            ledger.open(order)

            # Compute the discount.
            if order.coupon:
                discount = 20 if order.total > 100 else 10
            elif order.is_first:
                discount = 15 if order.total > 100 else 5
            else:
                discount = 5 if order.total > 500 else 0

            for line in order.lines:
                ledger.post(line, discount)
            ledger.close(order)
`;

async function inProject(text, files, rules) {
  const style = await styleOf(await contextFor({ "module.py": text, ...files }), "module.py", text);
  return (await rewritten(text, { style, rules })).text;
}

// Stands in for mypy, which need not be installed: it faults each line that holds a mark.
const mypyFaulting = (marks) => `
import sys
path, shadow = sys.argv[sys.argv.index("--shadow-file") + 1 :][:2]
for number, line in enumerate(open(shadow), 1):
    for mark, code in ${JSON.stringify(marks)}.items():
        if mark in line:
            print(f"{path[2:]}:{number}: error: Wrong  [{code}]")
`;

it("adds no half-hinted function where mypy's settings forbid one", async () => {
  const extract = (text, settings) => inProject(text, { ...settings, "mypy.py": "" }, ["extract-function"]);
  const strict = { "pyproject.toml": "[tool.mypy]\r\nstrict = true\r\n" };
  const lax = { "pyproject.toml": "[tool.mypy]\npretty = true\n[tool.pytest]\nstrict = true\n" };
  expect(await extract(settle, lax)).toContain("def _compute_discount(order)");
  expect(await extract(settle, strict)).toBe(settle);
  const unhinted = settle.replace(/\(orders.*:/, "(orders, ledger):");
  expect(await extract(unhinted, strict)).toContain("def _compute_discount(order)");
  const declared = settle.replace("    for order", "    order: Order\n    discount: int\n    for order");
  expect(await extract(declared, strict)).toContain("def _compute_discount(order: Order) -> int:");
});

it("leaves out only the step that brings a new kind of type fault", async () => {
  const choice = (name) =>
    `    if a and b.${name}:\n        ${name} = ${name}1\n    else:\n        ${name} = ${name}2\n`;
  const text = `def f(a, b):\n${choice("x")}    print(x)\n${choice("y")}    print(y)\n`;
  const rewrite = (marks) =>
    inProject(text, { "mypy.ini": "[mypy]\n", "mypy.py": mypyFaulting(marks) }, ["conditional-expression"]);
  const checked = await rewrite({ "x1 if": "operator" });
  expect(checked).toContain(choice("x"));
  expect(checked).toContain("y = y1 if");
  expect(await rewrite({ "x1 if": "operator", "print(y)": "operator" })).toContain("x = x1 if");
});

it("checks files that are rewritten side by side, each against its own text", async () => {
  const context = await contextFor({
    "a.py": "",
    "b.py": "",
    "mypy.ini": "[mypy]",
    "mypy.py": mypyFaulting({ bad: "misc" }),
  });
  const [a, b] = await Promise.all(
    ["a.py", "b.py"].map((file) => styleOf({ ...context, workspace: { ...context.workspace } }, file, "")),
  );
  expect(await Promise.all([a.typeFaults("bad\n"), b.typeFaults("good\n")])).toEqual([[{ line: 1, code: "misc" }], []]);
});

it.each([
  ["cannot start", 'raise SystemExit("No module named mypy")', ["No module named mypy"]],
  ["stops short", 'print("b.py: error: Duplicate module\\nFound 1 error")\nraise SystemExit(2)', ["Duplicate module"]],
  ["finds a fault elsewhere", 'print("b.py:1: error: Wrong  [misc]")\nraise SystemExit(1)', []],
])("warns once, or not at all, of a mypy that %s", async (_, program, causes) => {
  const warnings = [];
  const context = await contextFor({ "a.py": "", "mypy.ini": "[mypy]", "mypy.py": program });
  const { typeFaults } = await styleOf(context, "a.py", "", (message) => warnings.push(message));
  expect([await typeFaults("x = 1\n"), await typeFaults("x = 2\n")]).toEqual([[], []]);
  expect(warnings).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});

it("keeps a formatted file formatted, moved lines included", async () => {
  const call = "print(\n            first_argument, second_argument\n        )";
  const text = `def f(a, b):\n    if a and b or a.c and b.c:\n        return 1\n    else:\n        ${call}\n`;
  const rewrite = (source) => inProject(source, { "ruff.toml": "line-length = 44" }, ["remove-redundant-else"]);
  expect(await rewrite(text)).toContain("    print(first_argument, second_argument)\n");
  expect(await rewrite(`x  = 1\n${text}`)).toMatch(/^x {2}= 1\n[\s\S]*print\(\n/);
});
