import { describe, expect, it } from "vitest";
import { attacked, briefly } from "./verdicts.ts";

const dedupe = (head = "items", docs = "") =>
  `def f(${head}):\n${docs}    out = []\n    for x in items:\n        if x not in out:\n            out.append(x)\n    return out`;
const hashing = [/ {4}out = \[\].*/s.exec(dedupe())?.[0] ?? "", "    return list(dict.fromkeys(items))"];
const f = (...lines: string[]) => `def f(items):\n    ${lines.join("\n    ")}`;
const count = f("n = 0", "for x in items:", "    n += 1", "return n");

describe.concurrent("what only the candidate demands of a value", { timeout: 60_000 }, () => {
  it.each([
    ["hashable", dedupe(), hashing, /unhashable/],
    [
      "ordered",
      f("items = list(items)", "return any(items.count(x) > 1 for x in items)"),
      f("items = sorted(items)", "return any(items.count(x) > 1 for x in items)"),
      /not supported between/,
    ],
    ["sized", count, f("return len(items)"), /has no len/],
    [
      "indexable",
      f("return [len(items) for x in items]"),
      f("return [len(items) for x in items[:]]"),
      /not subscriptable/,
    ],
    ["iterable twice", f("return [x for x in items]"), f("list(items)", "return [x for x in items]"), /\[\]/],
  ])("differs: %s", async (_, before, change, after) => {
    expect((await attacked(before, change)).counterexample?.after).toMatch(after);
  });

  it.each([
    ["an annotation", dedupe("items: list[str]"), hashing],
    ["the docs", dedupe("items", '    """The items must be hashable."""\n'), hashing],
    [
      "the original's use",
      "def f(k, on: bool):\n    seen = {}\n    return seen.get(k) if on else None",
      ["seen.get(k) if on else None", "seen.get(k)"],
    ],
  ])("is no evidence against %s", async (_, before, change) => {
    expect((await attacked(before, change, briefly)).verdict).toBe("same");
  });

  const unique = (isNew: string, type = "") =>
    `export function f(items${type}) { const out = [], seen = Object.create(null); for (const x of items) if (${isNew}) { seen[${isNew.includes("seen") ? "x" : 0}] = true; out.push(x); } return out; }`;
  const mixed = ": (string | number)[]";
  it.each([
    [
      "indexOf to a Set",
      "mjs",
      unique("out.indexOf(x) < 0"),
      "export function f(items) { return [...new Set(items)]; }",
      /NaN/,
    ],
    ["includes to keys", "mjs", unique("!out.includes(x)"), unique("!seen[x]"), /"1"|id: /],
    ["texts and numbers to keys", "ts", unique("!out.includes(x)", mixed), unique("!seen[x]", mixed), /"-?\d+"/],
  ])("differs in JavaScript: %s", async (_, ending, before, after, call) => {
    expect((await attacked(before, after, { file: `m.${ending}` })).counterexample?.call).toMatch(call);
  });
});
