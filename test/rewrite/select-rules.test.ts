import { expect, it } from "vitest";
import { goals, selectRules } from "../../src/rewrite/select-rules.ts";

it.each([
  ["duplication", ["remove duplication", "Remove duplicate code", "dedupe", "DRY", "消除重复", "消除重复代码"]],
  ["readability", ["improve readability", "make it more readable", "提升可读性", "提高代码的可读性"]],
  ["patterns", ["apply a fitting pattern", "use design patterns", "引入合适设计模式", "引入合适的设计模式"]],
  ["extract functions", ["Extract method", "split up long functions", "提取函数"]],
  ["extract-function", ["extract_function"]],
  ["single responsibility", ["the single-responsibility principle", "SRP", "单一职责"]],
  ["simplify conditions", ["simplify conditionals", "reduce nesting", "简化条件"]],
  ["speed up", ["speed it up", "make it faster", "improve performance", "speed-ups"]],
])("takes other words for %s", (name, forms) => {
  for (const form of forms) expect(selectRules([form]), form).toEqual(selectRules([name]));
});

it("serves each goal with some rules, but not all", () => {
  for (const { words } of goals) expect(selectRules([words]).length, words).toBeLessThan(selectRules([]).length);
});

it("splits at commas of either script", () => {
  expect(selectRules(["提取函数、guard-clause，merge nested ifs, "]).sort()).toEqual([
    "extract-from-class",
    "extract-function",
    "guard-clause",
    "merge-nested-ifs",
  ]);
});

it("suggests the rule or goal that was misspelt, and does not read a wish backwards", () => {
  expect(() => selectRules(["gaurd-clause"])).toThrow(/Did you mean "guard-clause"/);
  expect(() => selectRules(["readabilty x"])).toThrow(/Did you mean "readability"/);
  expect(() => selectRules(["do not extract functions"])).toThrow(/No rule is called/);
});

it("refuses a wish for a model when it stands alone, and otherwise warns", () => {
  for (const wish of ["rename variables", "make it async", "add type hints", "优化命名"])
    expect(() => selectRules([wish])).toThrow(/takes a model/);
  const warnings: string[] = [];
  expect(selectRules(["rename variables", "guard clauses"], (each) => warnings.push(each))).toEqual(["guard-clause"]);
  expect(warnings).toEqual([expect.stringContaining('"rename variables"')]);
});
