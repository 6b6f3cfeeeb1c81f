import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { renderSummary } from "../../reports/terminal.ts";
import { shellCommand } from "../../reports/text.ts";
import { printable } from "../../src/cli/output.ts";
import { counterexample, gap, record } from "./records.ts";

const summary = (rest) => renderSummary(record(rest), { color: false });

it("offers to apply only what was delivered", () => {
  expect(summary({ workDir: "/runs/my run" })).toContain("xiyou apply --work-dir '/runs/my run'");
  for (const status of ["unchanged", "unverified", "needs-human"]) {
    expect(summary({ status })).not.toContain("xiyou apply");
  }
});

it("never shows unverified as a pass", () => {
  const text = renderSummary(record({ status: "unverified" }), { color: true });
  expect(text).toContain("This is not a pass");
  expect(text).toContain("\x1b[33m");
  expect(text).not.toContain("\x1b[32m");
});

it("shows a counterexample with both outcomes, and statements without indent", () => {
  const sequence = { ...counterexample, call: "cart = Cart()\ncart.total()" };
  const text = summary({ status: "differs", counterexamples: [counterexample, sequence] });
  expect(text).toContain("  shipping_cost(Order(items=[]), {})\n  before: 0\n  after:  0.0\n");
  expect(text).toContain("\ncart = Cart()\ncart.total()\n");
});

it("explains needs-human by the last attempt", () => {
  const text = summary({ status: "needs-human", attempts: record().attempts.slice(0, 1) });
  expect(text).toContain(counterexample.call);
  expect(text).toContain("tests/test_orders.py::test_empty: assert '0.0' == '0'");
});

it("groups unreached lines in ranges, by version and reason", () => {
  const text = summary({ gaps: [...[9, 3, 5, 4, 4].map((line) => gap(line)), gap(6, { version: "candidate" })] });
  expect(text).toContain("src/orders.py, lines 3-5, 9 of the original, in shipping_cost: no input made");
  expect(text).toContain("src/orders.py, line 6 of the new code");
});

it("stays short for 500 files", () => {
  const text = summary({ gaps: Array.from({ length: 500 }, (_, index) => gap(1, { file: `${index}.py` })) });
  expect(text.split("\n").length).toBeLessThan(35);
  expect(text).toContain("and 494 more in the report");
});

it("spells out control characters", () => {
  const odd = "\x1b[2J\r\x9b\u202e";
  const example = { ...counterexample, file: odd, call: odd, aspect: odd, before: odd, after: odd };
  const text = summary({ summary: odd, notes: [odd], workDir: `/${odd}`, counterexamples: [example] });
  expect(text).toContain("\\x1b[2J\\x0d\\x9b\\u202e");
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

it("spells them out in progress, questions and errors too", () => {
  expect(printable("a\x1b[2J\u202e\r\n::error::b\r")).toBe("a\\x1b[2J\\u202e\n\\x3a:error::b\\x0d");
});

it("quotes commands so that a shell gives the same arguments back", () => {
  const words = [
    "a b",
    "it's",
    "$HOME",
    "`date`",
    "*",
    "~",
    "",
    "a;b",
    "订单.py",
    "a\nb",
    "\x1b\u202e",
    "=a",
    "\\",
    "#",
  ];
  const printed = execFileSync("bash", ["-c", shellCommand(["printf", "%s\\0", ...words])], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});
