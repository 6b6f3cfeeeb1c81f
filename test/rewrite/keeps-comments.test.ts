import { expect, it } from "vitest";
import { languageOf } from "../../src/languages/syntax-of.ts";
import { keepsComments } from "../../src/rewrite/keeps-comments.ts";

const { parse } = languageOf("a.js");
const plain = "function f(a) {\n  return a;\n}\n";
const remarked = `// Returns true for a true value.\n${plain}`;

it.each([
  ["a new function's summary", remarked, `${remarked}\n// Says hello.\nfunction g() {}\n`, true],
  ["a new comment on an old function", plain, remarked, false],
  ["a lost comment that reads like a summary", remarked, plain, false],
])("judges %s", (_, before, after, isKept) => {
  expect(keepsComments(parse(before), parse(after))).toBe(isKept);
});
