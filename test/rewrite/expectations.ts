import { expect } from "vitest";
import { comments } from "../../src/languages/python/syntax/index.ts";
import { python as language } from "../../src/languages/python/syntax/language.ts";
import { resolveScopes } from "../../src/languages/syntax/scopes.ts";
import { some } from "../../src/languages/syntax/walk.ts";
import { applyEdits, rewrite, selectRules } from "../../src/rewrite/index.ts";
import { offers } from "../../src/rewrite/rule.ts";

/** Python source, less the indentation that the test file gives it. */
export function python(strings, ...values) {
  const text = String.raw(strings, ...values).replace(/^\n/, "");
  const margin = /^ */.exec(text)[0];
  return `${text.replace(new RegExp(`^${margin}`, "gm"), "").trimEnd()}\n`;
}

/** Rewrites, and checks what must hold of every rewrite. */
export async function rewritten(text, { rules = selectRules(undefined), excluded = [], style = undefined } = {}) {
  const request = { file: "module.py", text, rules, excluded };
  const result = await rewrite(request, style);
  const remarks = (code) =>
    comments(code)
      .map((comment) => comment.text)
      .sort();
  expect(language.parse(result.text).errors).toEqual([]);
  expect(result.steps.reduce((code, step) => applyEdits(code, step.edits), text)).toBe(result.text);
  expect(remarks(result.text)).toEqual(remarks(text));
  if (excluded.length === 0) expect((await rewrite({ ...request, text: result.text }, style)).steps).toEqual([]);
  return result;
}

export async function expectRewrite(rule, before, after) {
  expect((await rewritten(before, { rules: [rule.name] })).text).toBe(after);
}

/** Asks the rule itself, so that the planner's taste cannot hide a missing precondition. */
export function isOffered(rule, text) {
  const source = language.parse(text);
  expect(source.errors).toEqual([]);
  const scopes = resolveScopes(source, language.scopeRules);
  const print = language.printer(source, scopes);
  const site = { source, scopes, print, file: { source, scopes }, prefix: "", lineLength: 88, quote: '"' };
  return some(source.root, (node) => offers(rule, node, site).length > 0);
}

/** A function with these lines as its body. */
export function def(...lines) {
  return `def f(a, b, xs):\n${lines.join("\n").replace(/^/gm, "    ")}\n`;
}
