import { expect, it } from "vitest";
import { unreadableFiles } from "../../src/agents/tangseng/validate.ts";
import { javascriptMoving } from "../../src/languages/javascript/moving.ts";
import { suiteName } from "../../src/languages/javascript/testing/saved-suites.ts";
import { pythonMoving } from "../../src/languages/python/moving.ts";
import { suiteName as pythonSuiteName } from "../../src/languages/python/probing/script/suite.ts";
import { contextFor } from "../project/projects.ts";
import { rewritten } from "../rewrite/expectations.ts";

it("gives each source a suite of its own, under a name that no shell or glob reads", () => {
  const deep = "订单/".repeat(40);
  const stems = ["a_b", "a b", "a-b", "a/b", "a__b", "[id]", "id", "a\\b", "काम", "कीम", `x/${deep}a`, `y/${deep}a`];
  const names = stems.flatMap((stem) => [pythonSuiteName(`${stem}.py`), suiteName(`${stem}.js`, "node:test")]);
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) {
    expect(name).toMatch(/^[\p{ID_Continue}.-]+$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(256);
  }
  expect(pythonSuiteName("src/商店/__init__.py")).toBe("test_src__商店____init___behaviour.py");
  expect(suiteName("src/my-cart.ts", "node:test")).toBe("src__my-cart.ts.behaviour.cjs");
});

it("names a line that ends in CR alone, where the file is to be rewritten", async () => {
  const files = { "mac.py": "x = 1\n# a\ry = 2\n", "mac.js": "let x;\r\rlet y;\r", "fine.py": "x = 1\r\r\ny = 2\r" };
  const context = await contextFor(files);
  expect(await unreadableFiles(context, Object.keys(files))).toEqual({});
  expect(await unreadableFiles(context, Object.keys(files), { toRewrite: true })).toEqual({
    "mac.py": "mac.py, line 2 ends in CR alone. Save the file with LF or CRLF.",
    "mac.js": "mac.js, line 1 ends in CR alone. Save the file with LF or CRLF.",
  });
});

it.each([
  ["label", "code", "LABEL_BY_CODE"],
  ["метка", "код", "МЕТКА_BY_КОД"],
  ["商品名", "商品编号", "商品名_BY_商品编号"],
  ["नाम", "ชื่อ", "नाम_BY_ชื่อ"],
])("makes a table for %s(%s)", async (name, key, table) => {
  const keys = [..."abcd"];
  const chain = keys.map((each, at) => `    ${at ? "elif" : "if"} ${key} == "${each}":\n        return ${at}\n`);
  const python = `def ${name}(${key}: str):\n${chain.join("")}    else:\n        return 9\n`;
  expect((await rewritten(python)).text).toContain(`return _${table}[${key}]`);
  const cases = keys.map((each, at) => `    case "${each}":\n      return "v${at}";\n`).join("");
  const script = `export function ${name}(${key}) {\n  switch (${key}) {\n${cases}    default:\n      return "?";\n  }\n}\n`;
  expect((await rewritten(script, { file: "module.js" })).text).toContain(`const ${table} =`);
});

it("follows names in any script when they move", () => {
  expect(javascriptMoving.defined("export function 总价() {}\nexport const café = 1;\n")).toEqual(["总价", "café"]);
  expect(pythonMoving.offers("from a import b as 总价\n", "总价")).toBe(true);
  expect(pythonMoving.offers("from a import b as 总价格\n", "总价")).toBe(false);
});
