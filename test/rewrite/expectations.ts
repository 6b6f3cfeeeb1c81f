import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { comments } from "../../src/languages/questions.ts";
import { resolveScopes } from "../../src/languages/syntax/scopes.ts";
import { some } from "../../src/languages/syntax/walk.ts";
import { languageOf } from "../../src/languages/syntax-of.ts";
import { applyEdits, rewrite, selectRules } from "../../src/rewrite/index.ts";
import { offers } from "../../src/rewrite/rule.ts";

/** Python source, less the indentation that the test file gives it. */
export function python(strings, ...values) {
  const text = String.raw(strings, ...values).replace(/^\n/, "");
  const margin = /^ */.exec(text)[0];
  return `${text.replace(new RegExp(`^${margin}`, "gm"), "").trimEnd()}\n`;
}

/** Rewrites, and checks what must hold of every rewrite. */
export async function rewritten(
  text,
  { rules = selectRules(undefined), excluded = [], style = undefined, file = "module.py" } = {},
) {
  const request = { file, text, rules, excluded };
  const result = await rewrite(request, style);
  const remarks = (code) =>
    comments(file, code)
      .map((comment) => comment.text.replace(/\n\s*/g, " "))
      // What a new helper says of its own result.
      .filter((remark) => !remark.startsWith("// Returns true"))
      .sort();
  expect(languageOf(file).parse(result.text).errors).toEqual([]);
  expect(result.steps.reduce((code, step) => applyEdits(code, step.edits), text)).toBe(result.text);
  expect(remarks(result.text)).toEqual(remarks(text));
  if (excluded.length === 0) expect((await rewrite({ ...request, text: result.text }, style)).steps).toEqual([]);
  return result;
}

export async function expectRewrite(rule, before, after, file = fileFor(rule)) {
  expect((await rewritten(before, { rules: [rule.name], file })).text).toBe(after);
}

/** Asks the rule itself, so that the planner's taste cannot hide a missing precondition. */
export function isOffered(rule, text, file = fileFor(rule)) {
  const language = languageOf(file);
  const source = language.parse(text);
  expect(source.errors).toEqual([]);
  const scopes = resolveScopes(source, language.scopeRules);
  const print = language.printer(source, scopes);
  const site = { language, source, scopes, print, file: { source, scopes }, prefix: "", lineLength: 88, quote: '"' };
  return some(source.root, (node) => offers(rule, node, site).length > 0);
}

/** A function with these lines as its body. */
export function def(...lines) {
  return `def f(a, b, xs):\n${lines.join("\n").replace(/^/gm, "    ")}\n`;
}

function fileFor(rule) {
  return rule.languages?.[0] === "javascript" ? "module.js" : "module.py";
}

export function indent(text) {
  return text.replace(/^(?=.)/gm, "    ");
}

export function printedBy(program) {
  return execFileSync("python3", ["-c", program], { encoding: "utf8" });
}
