import { describe, expect, it } from "vitest";
import { comparisonsToIncludes } from "../../src/rewrite/rules/javascript/comparisons-to-includes.ts";
import { indexToForOf } from "../../src/rewrite/rules/javascript/index-to-for-of.ts";
import { loopToArrayMethod } from "../../src/rewrite/rules/javascript/loop-to-array-method.ts";
import { optionalChain } from "../../src/rewrite/rules/javascript/optional-chain.ts";
import { switchToTable } from "../../src/rewrite/rules/javascript/switch-to-table.ts";
import { unfoldConditional } from "../../src/rewrite/rules/javascript/unfold-conditional.ts";
import { moduleVarToLet, varToLet } from "../../src/rewrite/rules/javascript/var-to-let.ts";
import { mergeBranches } from "../../src/rewrite/rules/merge-branches.ts";
import { mergeNestedIfs } from "../../src/rewrite/rules/merge-nested-ifs.ts";
import { removeDeadCode } from "../../src/rewrite/rules/remove-dead-code.ts";
import { removeFlag } from "../../src/rewrite/rules/remove-flag.ts";
import { removeUnusedLocal } from "../../src/rewrite/rules/remove-unused-local.ts";
import { expectRewrite, isOffered, rewritten } from "./expectations.ts";

const fn = (body) => `function f(a, b) {\n${body.replace(/^(?=.)/gm, "  ")}\n}\n`;
const whole = (text) => `${text}\n`;

function declines(rule, cases, wrap = fn, file = "module.js") {
  it.each(Object.entries(cases))("declines %s", (_, body) => expect(isOffered(rule, wrap(body), file)).toBe(false));
}

function rewrites(rule, cases, wrap = fn, file = "module.js") {
  it.each(Object.entries(cases))("%s", (_, [before, after]) => expectRewrite(rule, wrap(before), wrap(after), file));
}

describe("var-to-let", () => {
  rewrites(varToLet, {
    "gives each loop its own counter": [
      "for (var i = 0; i < a; i++) use(i);\nfor (var i in b) use(i);",
      "for (let i = 0; i < a; i++) use(i);\nfor (const i in b) use(i);",
    ],
    "declares a counter that is read later above its loop": [
      "for (var i = 0, n = a.length; i < n; i++) use(i);\nreturn i;",
      "let i, n;\nfor (i = 0, n = a.length; i < n; i++) use(i);\nreturn i;",
    ],
    "keeps a value that is carried between turns outside the loop": [
      "while (a()) {\n  var last;\n  use(last);\n  last = b();\n}",
      "let last;\nwhile (a()) {\n  use(last);\n  last = b();\n}",
    ],
    "keeps one variable for all the closures of a loop": [
      "for (var i = 0; i < 3; i++) a.push(() => i);",
      "let i;\nfor (i = 0; i < 3; i++) a.push(() => i);",
    ],
    "declares above a bare body": [
      "if (a) var x = 1, y = 2;\nuse(x, y);",
      "let x, y;\nif (a) x = 1, y = 2;\nuse(x, y);",
    ],
    "declares the key of a loop above it when a closure shares it": [
      "for (var k in a) b(() => k);",
      "let k;\nfor (k in a) b(() => k);",
    ],
    "turns a second declaration into an assignment": ["var x = 1;\nvar x = x + a;", "let x = 1;\nx = x + a;"],
    "gives a case braces, and shares what falls through": [
      "switch (a) {\n  case 1:\n    var x = b(), y = x;\n  case 2:\n    use(y);\n}",
      "let y;\nswitch (a) {\n  case 1: {\n    const x = b();\n    y = x;\n  }\n  case 2:\n    use(y);\n}",
    ],
    "joins a declaration with its first value, and drops one that is unused": [
      "let x, y;\nuse(a);\nx = b;\nreturn x;",
      "use(a);\nconst x = b;\nreturn x;",
    ],
    "keeps each comment with its variable": [
      "var x = 1, // one\n\n    // two\n    y; // three\ny = x;",
      "const x = 1; // one\n\n// two\nlet y; // three\ny = x;",
    ],
    "lets functions call each other": [
      "var odd = (n) => even(n - 1);\nvar even = (n) => odd(n - 1);",
      "const odd = (n) => even(n - 1);\nconst even = (n) => odd(n - 1);",
    ],
    "writes no semicolons where there are none": ["var x = a, y = b\nuse(x, y)", "const x = a\nconst y = b\nuse(x, y)"],
  });
  rewrites(
    varToLet,
    { "moves a type along": ["var x: number;\nif (a) {\n  x = b;\n}", "if (a) {\n  const x: number = b;\n}"] },
    fn,
    "module.ts",
  );
  declines(varToLet, {
    "a parameter declared again": "var a = a || 1;",
    "a value that reads itself": "var x = x || 1;",
    "a hoisted function that runs first": "g();\nvar x = 1;\nfunction g() { h(); }\nfunction h() { use(x); }",
    "a closure that the value may call": "var x = a(() => x);",
    "a closure that is returned first": "return () => x;\nvar x = 1;",
    "the name of a caught error": "try { a(); } catch (e) { var e = 1; }\nuse(e);",
    "the name of a function": "var g = 1;\nfunction g() {}",
    "a pattern that is read outside its block": "if (a) { var { x, y } = b; }\nuse(x);",
    "a declaration that keeps a string from being a directive": 'var x;\n"use strict";',
    "`arguments`": "var arguments = 1;",
  });
  declines(varToLet, { "a variable that a type mentions": "var x;\nlet y: typeof x = a;" }, fn, "module.ts");
});

describe("module-var-to-let", () => {
  rewrites(
    moduleVarToLet,
    {
      "sees through an early export": [
        "module.exports = f;\nvar N = 1;\nfunction f() { return N; }",
        "module.exports = f;\nconst N = 1;\nfunction f() { return N; }",
      ],
      "enters a script's wrapper": [
        "(function () {\n  var n = 1;\n  window.f = function () { return n; };\n})();",
        "(function () {\n  const n = 1;\n  window.f = function () { return n; };\n})();",
      ],
    },
    whole,
  );
  declines(
    moduleVarToLet,
    {
      "a script's global": "var n = 1;",
      "a file that is also a script": 'var n = 1;\nif (typeof module === "object") module.exports = n;',
      "a name of the loader": "var exports = module.exports = {};",
      "what a cycle of requires can reach early": 'exports.f = () => g;\nvar g = require("./g");',
      "what a cycle of imports can reach early": 'import "./g";\nvar n;\nexport function f() { return n; }',
      "a name under `with`": 'var n;\nwith (require("./g")) { n = 1; }',
      "an export": "export var n = 1;",
    },
    whole,
  );
});

describe("index-to-for-of", () => {
  const KEYS = "const keys = Object.keys(a);\n";
  const count = (list, body) => `for (let i = 0; i < ${list}.length; i++) {\n  ${body}\n}`;
  rewrites(indexToForOf, {
    "takes the item's name, with a cached length": [
      `${KEYS}for (let i = 0, n = keys.length; i < n; ++i) {\n  const name = keys[i];\n  use(name);\n}`,
      `${KEYS}for (const name of keys) {\n  use(name);\n}`,
    ],
    "trusts a check above": [
      `if (!Array.isArray(a)) return;\n${count("a", "const x = a[i];\n  use(x);")}`,
      "if (!Array.isArray(a)) return;\nfor (const x of a) {\n  use(x);\n}",
    ],
  });
  rewrites(
    indexToForOf,
    {
      "trusts a type": [
        `function f(rows: Row[], n: number) {\n${count("rows", "n += rows[i].n;")}\n}`,
        "function f(rows: Row[], n: number) {\nfor (const row of rows) {\n  n += row.n;\n}\n}",
      ],
    },
    whole,
    "module.ts",
  );
  declines(indexToForOf, {
    "what may be a string or an array-like": count("a", "b += a[i];"),
    "`arguments`": count("arguments", "b += arguments[i];"),
    "another use of the counter": KEYS + count("keys", "use(keys[i], i);"),
    "a write to the item": KEYS + count("keys", "[keys[i]] = b;"),
    "a call of the item, whose `this` is the array": KEYS + count("keys", "keys[i]();"),
    "a list that is set again": `let keys = [1];\n${count("keys", "keys = [keys[i]];")}`,
    "an item that a call may replace first": `${KEYS}hold(keys);\n${count("keys", "use(b(), keys[i]);")}`,
    "a cached length of a list that grows": `${KEYS}for (let i = 0, n = keys.length; i < n; i++) {\n  const k = keys[i];\n  keys.push(k);\n}`,
    "a check that does not hold here": `if (Array.isArray(a) || b) {\n${count("a", "b += a[i];")}\n}`,
  });
});

describe("loop-to-array-method", () => {
  const search = (list, test) => `for (const x of ${list}) {\n  if (${test}) return true;\n}\nreturn false;`;
  const fill = (list, body) => `const out = [];\nfor (const x of ${list}) {\n  ${body}\n}`;
  rewrites(loopToArrayMethod, {
    some: [search("[a, b]", "x === a"), "return [a, b].some((x) => x === a);"],
    includes: [search("[a, , b]", "x === 1"), "return [a, , b].includes(1);"],
    find: ["for (const x of [a, b]) {\n  if (x.ok) return x;\n}", "return [a, b].find((x) => x.ok);"],
    map: [fill('a.split(",")', "out.push({ x });"), 'const out = a.split(",").map((x) => ({ x }));'],
    filter: [fill("[a, b]", "if (x) out.push(x);"), "const out = [a, b].filter((x) => x);"],
  });
  declines(loopToArrayMethod, {
    "what may not be an array": search("a", "x"),
    holes: search("[a, , b]", "!x"),
    "a hole made earlier": `const xs = [a];\nxs[5] = 1;\n${search("xs", "!x")}`,
    growth: `const xs = [a];\n${search("xs", "xs.push(x) > 3")}`,
    "a list that reads itself": fill("[a, b]", "out.push(out.length);"),
    "a test and a value that take turns": fill("[a, b]", "if (ok(x)) out.push(use(x));"),
  });
  declines(loopToArrayMethod, { "an await": `async function f(a) {\n${search("[a]", "await x")}\n}` }, whole);
});

describe("switch-to-table", () => {
  const rows = (keys, value = (key) => key) =>
    keys.map((key) => `  case ${key}:\n    return ${value(key)};\n`).join("");
  const choice = (cases, rest = "return b;") => `switch (a) {\n${cases}}\n${rest}`;
  const exported = (body) => `export ${fn(body)}`;
  const FOUR = rows([1, 2, 3, 4]);
  const TABLE = 'const F_TABLE = new Map([\n  [0, 0],\n  [1, 1],\n  ["1", "1"],\n  ["toString", "toString"],\n]);\n\n';
  const KEYS = [0, 1, '"1"', '"toString"'];
  const LOOKUP = fn("return F_TABLE.has(a) ? F_TABLE.get(a) : b;");
  rewrites(
    switchToTable,
    {
      "stands above an early call, and keeps falsy values and the types of keys": [
        `exports.one = f(1);\n${fn(choice(rows(KEYS)))}`,
        `${TABLE}exports.one = f(1);\n${LOOKUP}`,
      ],
      "takes a row of tests": [
        exported(`${KEYS.map((key) => `if (a === ${key}) return ${key};\n`).join("")}return b;`),
        `${TABLE}export ${LOOKUP}`,
      ],
    },
    whole,
  );
  declines(
    switchToTable,
    {
      "a repeated key": exported(choice(rows([1, 2, 3, "1.0"]))),
      "a value that is made afresh": exported(choice(rows([1, 2, 3, 4], (key) => `[${key}]`))),
      "a case that runs on": exported(choice(`${FOUR.replaceAll("return", "b =")}  default:\n    b = 0;\n`)),
      "a script, where the table would be a global": fn(choice(FOUR)),
      "a function that a cycle can call early": `import "./g";\n${exported(choice(FOUR))}`,
    },
    whole,
  );
});

it("puts a table below a type, and above a function's overloads", async () => {
  const cases = [1, 2, 3, 4].map((key) => `  case ${key}: return ${key};\n`).join("");
  const before = `type T = 1;\nexport function f(a: T): T;\nexport ${fn(`switch (a) {\n${cases}}\nreturn 0;`)}`;
  const { text } = await rewritten(before, { rules: [switchToTable.name], file: "module.ts" });
  expect(text).toMatch(/^type T = 1;\nconst F_TABLE = .*\);\n\nexport function f\(a: T\): T;\nexport function/s);
});

describe("optional-chain", () => {
  rewrites(
    optionalChain,
    {
      "a test for both missing values": [
        "if (a !== null && a !== undefined && a.get(b).ok) use();",
        "if (a?.get(b).ok) use();",
      ],
      "a comparison at the end": ['if (b && a && a.kind === "x") use();', 'if (b && a?.kind === "x") use();'],
      "a choice": ["return a === null || a === undefined ? undefined : a[b];", "return a?.[b];"],
      "a default": ["return a != null ? a : b || 1;", "return a ?? (b || 1);"],
    },
    fn,
    "module.ts",
  );
  declines(optionalChain, { "a file that may need an older runtime": "if (a && a.b) use();" });
  declines(
    optionalChain,
    {
      "a value that is kept": "return a && a.b;",
      "a property of the empty string": "if (a && a.trim) use();",
      "a longer chain, which would throw on 0": "if (a && a.b.c) use();",
      "a call, which would throw on 0": "if (a && a.b()) use();",
      "a comparison that undefined passes": "if (a && a.b !== 1) use();",
      "a test for null alone": "return a === null ? undefined : a.b;",
      "null as the result": "return a == null ? null : a.b;",
      "a getter": "const o = { get next() { return b(); } };\nif (o.next && o.next.ok) use();",
    },
    fn,
    "module.ts",
  );
});

describe("comparisons-to-includes", () => {
  declines(comparisonsToIncludes, {
    "loose comparisons": "return a == 1 || a == 2 || a == 3;",
    NaN: "return a === 1 || a === 2 || a === NaN;",
    "two variables": "return a === 1 || a === 2 || b === 3;",
  });
  declines(comparisonsToIncludes, { TypeScript: "return a === 1 || a === 2 || a === 3;" }, fn, "module.ts");
});

describe("unfold-conditional", () => {
  rewrites(unfoldConditional, {
    "declares the variable first": [
      "const n = a ? 1 : b ? 2 : c ? 3 : 4;",
      "let n;\nif (a) {\n  n = 1;\n} else if (b) {\n  n = 2;\n} else if (c) {\n  n = 3;\n} else {\n  n = 4;\n}",
    ],
  });
  declines(unfoldConditional, {
    "a target that a test may replace": "state.n = a() ? 1 : b ? 2 : c ? 3 : 4;",
    "a function, which would gain a name": "const n = a ? () => 1 : b ? 2 : c ? 3 : 4;",
  });
});

describe("the shared rules, with braces", () => {
  rewrites(mergeNestedIfs, {
    "nested tests": ["if (a || c) {\n  if (b) use();\n}", "if ((a || c) && b) {\n  use();\n}"],
  });
  declines(mergeNestedIfs, {
    "an inner else": "if (a) if (b) use(); else stop();",
    "a comment below the inner test": "if (a) {\n  if (b) use();\n  // a only\n}",
  });
  const cases = (first, second) => `for (a of b) {\n  switch (a) {\n    case 1:${first}\n    case 2:${second}\n  }\n}`;
  rewrites(mergeBranches, { "like cases": [cases(" return b;", " return b;"), cases("", " return b;")] });
  declines(mergeBranches, {
    "like cases that both run": cases(" use();", " use();"),
    "one-line guards": "if (a) return;\nif (b) return;",
  });
  declines(removeDeadCode, { "a type below a return": "return a as T;\ntype T = 1;" }, fn, "module.ts");
});

describe("declared variables", () => {
  const WORK = "for (const x of a) {\n  if (x) use(x);\n}";
  rewrites(removeUnusedLocal, { "an unused one goes": [`const count = 0;\n${WORK}`, WORK] });
  declines(removeUnusedLocal, { "a call": "const count = use();", "a global": "const count = missing;" });
  rewrites(removeFlag, {
    "a flag gives way to break": [
      "let done = false;\nwhile (!done) {\n  if (a()) done = true;\n}",
      "while (true) {\n  if (a()) break;\n}",
    ],
  });
});
