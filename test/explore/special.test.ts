import { describe, expect, it } from "vitest";
import { attacked, briefly } from "./verdicts.ts";

describe.concurrent("special values in a changed condition", { timeout: 60_000 }, () => {
  const cut = "const cut = (s, n) => (n > 0 ? s.slice(1) : s);";
  const turned = ["n > 0 ? s.slice(1) : s", "n <= 0 ? s : s.slice(1)"];
  const options = `${cut} exports.f = (s, o = {}) => cut(s, typeof o.depth === "number" ? o.depth : 5);`;
  it.each([
    ["a field that a helper reads", "js", options, turned, /depth: NaN/],
    ["an item", "ts", "export const f = (xs: number[]) => xs.map((x) => x >= 1);", ["x >= 1", "!(x < 1)"], /NaN/],
    [
      "a sign",
      "ts",
      "export const f = (n: number) => (n < 0 ? -n : n);",
      ["n < 0 ? -n : n", "n <= 0 ? Math.abs(n) : n"],
      /-0/,
    ],
    ["null", "ts", "export const f = (o: { n?: number | null }) => o.n === undefined;", ["===", "=="], /null/],
    ["no bound", "ts", "export const f = (n: number) => n === n + 0;", ["n === n + 0", "n - n === 0"], /Infinity/],
  ])("finds %s", async (_, ending, before, change, call) => {
    const { counterexample } = await attacked(before, change, { file: `m.${ending}`, ...briefly });
    expect(counterexample?.call).toMatch(call);
  });

  it("passes a condition that is turned soundly", async () => {
    const change = [turned[0] ?? "", "!(n > 0) ? s : s.slice(1)"];
    expect((await attacked(options, change, { file: "m.js", ...briefly })).verdict).toBe("same");
  });
});
