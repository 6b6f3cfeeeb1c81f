import { describe, expect, it } from "vitest";
import { attacked, runSuite } from "./verdicts.ts";

describe.concurrent("names in any script", () => {
  it.each([
    ["a constant with a tone mark", "shop.py", "ชื่อ = 900\ndef f():\n    return 1", {}],
    ["a function with a vowel sign", "दुकान.py", "def नाम(मूल्य: list[int]):\n    return [*मूल्य, 900]", {}],
    [
      "a private name that another module reads",
      "商店.py",
      "_税率 = 900",
      { "app.py": "import 商店 as 店\nx = 店._税率\n" },
    ],
    ["a class's constant", "shop.py", "class खाता:\n    सीमा = 900", {}],
    ["a method", "shop.mjs", "export class 账户 { 余额() { return 900; } }", {}],
    ["a property", "shop.cjs", "module.exports = { 税率: 900, f() { return 1; } };", {}],
  ])("finds a change to %s", async (_, file, before, others) => {
    const found = await attacked(before, ["900", "901"], { file, others, budgetMs: 5000 });
    expect(found.verdict).toBe("differs");
    expect(found.counterexample?.call).not.toMatch(/\\u|\["/);
    if (!file.endsWith(".py")) return;
    expect(runSuite(found, { ...others, [file]: before }).passed).toBe(true);
    expect(runSuite(found, { ...others, [file]: found.after }).passed).toBe(false);
  });
});
