import { describe, expect, it } from "vitest";
import { Search } from "../../src/explore/search/search.ts";
import { adapterOf } from "../../src/languages/adapter.ts";
import { SKIPPED } from "../../src/languages/probing/endings.ts";
import { contextFor } from "../project/projects.ts";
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

  const guard = ["n > 0", "not n <= 0"];
  it.each([
    ["a float", "def f(n: float):\n  return 1 if n > 0 else 2", guard, /f\(float\("nan"\)\)/],
    [
      "a position that a helper reads",
      "def _ok(n):\n  return n > 0\ndef f(rows: list[tuple[str, int, float]]):\n  return [a for a, _, c in rows if _ok(c)]",
      guard,
      /nan/,
    ],
    [
      "what a constructor stores",
      "class A:\n  def __init__(self, rate: float):\n    self._n = rate\n  def f(self):\n    return max(0.5, self._n)",
      ["0.5, self._n", "self._n, 0.5"],
      /nan/,
    ],
    ["a numeral", "def f(text: str):\n  n = float(text)\n  return n > 0", guard, /nan/],
  ])("finds %s in Python", async (_, before, change, call) => {
    expect((await attacked(before, change, briefly)).counterexample?.call).toMatch(call);
  });

  it.each([
    ["an int", "def f(n: int):\n  return 1 if n > 0 else 2", guard],
    ["a float that the docs bound", 'def f(n: float):\n  "n is finite, never NaN."\n  return n > 0', guard],
    ["a number that nothing calls a float", "def f(n):\n  return n / 2 if n > 0 else 2", guard],
    [
      "a float that the original cannot round",
      "def f(n: float):\n  return 0 if n <= 0 else round(n)",
      ["0 if n <= 0 else round(n)", "round(n) if n > 0 else 0"],
    ],
  ])("does not take %s for NaN in Python", async (_, before, change) => {
    expect((await attacked(before, change, briefly)).verdict).toBe("same");
  });

  const negated = "export const f = (m: number, n: number) => [m <= 1 || m !== m, !(n > 0)];";
  it.each([
    ["a special value", "export const f = (m: number, n: number) => [!(m > 1), n <= 0];", "f"],
    ["the check of the interface", negated.replace("export", ""), "public interface"],
  ])("plays %s again that a probe left out of its batch", async (_, after, label) => {
    const request = { file: "m.ts", candidate: { "m.ts": after }, projectTests: [], seed: 1, budgetMs: 0 };
    const context = await contextFor({ "m.ts": negated });
    const specimen = await adapterOf("m.ts").open(context, "m.ts", [], request.candidate);
    const { play } = specimen.candidate;
    specimen.candidate.play = async ([first, ...rest], manner) =>
      first ? [...(await play([first], manner)), ...rest.map(() => SKIPPED)] : [];
    const search = new Search(specimen, request);
    await search.run([], 0).finally(() => specimen.close());
    expect(search.witnesses.byName.get("f")?.scenario[0].action.label).toBe(label);
  });

  it("passes a condition that is turned soundly", async () => {
    const change = [turned[0] ?? "", "!(n > 0) ? s : s.slice(1)"];
    expect((await attacked(options, change, { file: "m.js", ...briefly })).verdict).toBe("same");
  });
});
