import { expect, it } from "vitest";
import { python } from "../../src/languages/python/syntax/language.ts";
import {
  definitelyAssigns,
  isBoundBefore,
  isLiveAfter,
  isLiveOnError,
  readsIncoming,
} from "../../src/languages/syntax/data-flow.ts";
import { resolveScopes } from "../../src/languages/syntax/scopes.ts";
import { isPure, knownType } from "../../src/languages/syntax/values.ts";
import { findAll, textOf } from "../../src/languages/syntax/walk.ts";
import { def } from "../rewrite/expectations.ts";

/** The function's statements, its call of `here`, and its variable `v`. */
function analysed(body) {
  const source = python.parse(def(body));
  const scopes = resolveScopes(source, python.scopeRules);
  const here = findAll(source.root, "evaluate").find((node) => textOf(source, node).startsWith("here("));
  const v = scopes.bindingOf(findAll(source.root, "name").find(({ name }) => name === "v"));
  return { scopes, here, v, statements: source.root.statements[0].body.statements };
}

it.each([
  ["v = 1\nhere()\nv += 1", true],
  ["v = 1\nhere()\nv = 2\na(v)", false],
  ["v = 1\nhere()\nif a:\n    v = 2\na(v)", true],
  ["v = 1\nwhile a:\n    a(v)\n    here()", true],
  ["for v in xs:\n    a(v)\n    here()", false],
  ["v = 1\nhere()\nfor v in xs:\n    pass\na(v)", true],
  ["v = 1\nwhile a:\n    a(v)\n    here()\n    break", false],
  ["v = 1\ntry:\n    here()\n    v = a()\nexcept E:\n    a(v)", true],
  ["v = 1\ntry:\n    here()\n    return\nfinally:\n    a(v)", true],
  ["v = 1\nhere()\nwith a:\n    v = b()\na(v)", true],
  ["v = 1\nhere()\na and (v := 2)\na(v)", true],
  ["v = 1\ng = lambda: v\nhere()", true],
  ["v = 1\nhere()\n[v for v in xs]", false],
  ["v = 1\nhere()\ndel v", true],
])("v after here() in %j is live: %s", (body, expected) => {
  const { here, v } = analysed(body);
  expect(isLiveAfter(here, v)).toBe(expected);
});

it.each([
  ["v = 1\ntry:\n    here()\nexcept E:\n    pass\na(v)", true],
  ["v = 1\nhere()\na(v)", false],
])("v on an error in %j is live: %s", (body, expected) => {
  const { here, v } = analysed(body);
  expect(isLiveOnError(here, v)).toBe(expected);
});

it.each([
  ["if a:\n    v = 1\nelse:\n    return", true],
  ["if a:\n    v = 1", false],
  ["for v in xs:\n    pass", false],
  ["try:\n    v = a()\nexcept E:\n    v = 0", true],
  ["try:\n    v = a()\nexcept E:\n    pass", false],
  ["v = 1\ntry:\n    a()\nexcept E as v:\n    pass", false],
  ["with a:\n    v = b()", false],
  ["v = 1\ndel v", false],
  ["v: int", false],
])("%j surely assigns v: %s", (body, expected) => {
  const { statements, here, v } = analysed(`${body}\nhere()`);
  expect([definitelyAssigns(statements, v), isBoundBefore(here, v)]).toEqual([expected, expected]);
});

it("tells a read of the incoming value from a read of a new one", () => {
  const { statements, v } = analysed("v = 1\nv = v + 1");
  expect([readsIncoming(statements, v), readsIncoming(statements.slice(1), v)]).toEqual([false, true]);
});

it.each([
  ["v", "int", true],
  ["a", undefined, true],
  ["a is None", "bool", true],
  ["a == 1", undefined, false],
  ["not a", "bool", false],
  ["len(a)", "int", false],
  ["f'{a}'", "str", false],
  ["a.b", undefined, false],
])("%s has type %s and is pure: %s", (code, type, pure) => {
  const { here, scopes } = analysed(`v = 0\nv += 1\nhere(${code})`);
  expect([knownType(here.value.args[0], scopes), isPure(here.value.args[0], scopes)]).toEqual([type, pure]);
});
