import { describe, expect, it } from "vitest";
import { parse } from "../../src/languages/javascript/probing/estree.ts";
import { needlessIn } from "../../src/languages/javascript/probing/needless.ts";
import { keepsState } from "../../src/languages/javascript/probing/top-level.ts";
import { attacked, briefly } from "./verdicts.ts";

const secret = "s.length === 9 && [...s].reduce((sum, c) => sum * 31 + c.charCodeAt(0), 0) % 99991 === SECRET";
const hidden = secret.replace(
  "SECRET",
  String([..."xq7-zebra"].reduce((sum, c) => sum * 31 + c.charCodeAt(0), 0) % 99991),
);

describe.concurrent("inputs for JavaScript", { timeout: 60_000 }, () => {
  it.each([
    [
      "a setter",
      "mjs",
      "export class A { #n = 0; get n() { return this.#n; } set n(v) { this.#n = Math.round(v * 2) / 2; } }",
      "Math.round(v * 2) / 2",
      "+v.toFixed(1)",
    ],
    [
      "NaN in a search",
      "ts",
      "export const f = (xs: number[]) => xs.filter((x, i) => xs.indexOf(x) === i);",
      "xs.filter((x, i) => xs.indexOf(x) === i)",
      "[...new Set(xs)]",
    ],
    ["BigInts", "js", "exports.f = (a) => (a < 0n ? -a : a * 2n);", "-a", "a"],
    ["a view for a copy", "ts", "export const f = (data: Uint8Array) => data.slice(0, 4);", "slice", "subarray"],
    ["a Buffer", "js", "exports.f = (b) => (b.length > 1 ? b.readUInt16BE(0) : 0);", "UInt", "Int"],
    ["an iterable", "js", "module.exports = class { *[Symbol.iterator]() { yield 1; } };", "1", "2"],
    [
      "how far a stream is read",
      "mjs",
      "export async function f(s) { let r; for await (const x of s) { r ??= x; break; } return r; }",
      "break;",
      "",
    ],
    [
      "a changed Date",
      "js",
      "exports.f = (d) => { const c = new Date(d.getTime()); c.setDate(1); return +c; };",
      "new Date(d.getTime())",
      "d",
    ],
    [
      "a global pattern",
      "js",
      "exports.f = (s, re) => re instanceof RegExp && [s.search(re) >= 0, s.search(re) >= 0];",
      "s.search(re) >= 0, s.search(re) >= 0",
      "re.test(s), re.test(s)",
    ],
    [
      "an error's code",
      "js",
      "exports.f = (run) => { try { run(); } catch (e) { if (e.code === 'EX') return 1; } };",
      "1",
      "2",
    ],
    ["an error's cause", "js", "exports.f = () => { throw new Error('a', { cause: 1 }); };", ", { cause: 1 }", ""],
    [
      "holes",
      "js",
      "exports.f = (xs) => { const r = xs.slice(0, 0); for (let i = 0; i < xs.length; i++) if (i in xs) r.push(xs[i]); return r; };",
      "if (i in xs)",
      "",
    ],
    [
      "fewer arguments",
      "js",
      "exports.f = function (a, b) { return arguments.length === 1 ? 0 : a - b; };",
      "? 0",
      "? 1",
    ],
    [
      "null for options",
      "js",
      "exports.f = function (o) { o = o || {}; return o.size > 1; };",
      "(o) { o = o || {};",
      "(o = {}) {",
    ],
    [
      "a call without new",
      "js",
      "function A() { if (!(this instanceof A)) return new A(); this.a = 1; }\nmodule.exports = A;",
      "return new A()",
      "return",
    ],
    [
      "a lost receiver",
      "js",
      "exports.f = (fn) => function () { return fn.apply(this, []); };",
      "fn.apply(this, [])",
      "fn()",
    ],
    [
      "an unbound method",
      "js",
      "exports.f = (mailer) => { mailer.send(1); };",
      "mailer.send(1)",
      "const { send } = mailer; send(1)",
    ],
    ["an unbound method of any object", "js", "exports.f = (o) => o.scale(1);", "o.scale(1)", "(0, o.scale)(1)"],
    ["a result that is not frozen", "js", "exports.f = () => Object.freeze({ a: 1 });", "Object.freeze", ""],
    ["events", "js", "exports.A = class extends require('events') { go() { this.emit('done', 1); } };", "1", "2"],
    [
      "computed enums",
      "ts",
      "enum L { A = 70001, B, C = B << 9 }\nexport const f = (l: L) => (l % 7919 === L.C % 7919 ? 1 : 0);",
      "? 1",
      "? 2",
    ],
    [
      "a type that only the candidate names",
      "js",
      "exports.f = (v) => v instanceof Map;",
      "Map",
      "Map || v instanceof Set",
    ],
    [
      "a check of a declared type",
      "ts",
      "export function f(s: string) { if (typeof s !== 'string') throw new Error('a'); }",
      "'a'",
      "'b'",
    ],
    [
      "a pattern made at run time",
      "js",
      "const re = new RegExp('^' + 'q{3}' + '\\\\d{5}z$');\nexports.f = (s) => (re.test(s) ? 1 : 0);",
      "? 1",
      "? 2",
    ],
    [
      "a defined property",
      "js",
      "function A() {}\nObject.defineProperty(A.prototype, 'n', { get() { return 1; } });\nexports.A = A;",
      /.*(?=exports)/s,
      "class A { get n() { return 2; } }\n",
    ],
    [
      "a check for NaN",
      "js",
      "/** @param {number} n */\nexports.f = (n) => (Number.isFinite(n) ? n > 1 << 10 : 1);",
      ": 1)",
      ": 2)",
    ],
  ])("finds a difference in %s", async (_, ending, before, old, fresh) => {
    expect((await attacked(before, [old, fresh], { file: `a.${ending}` })).verdict).toBe("differs");
  });

  it.each([
    [
      "a .d.ts",
      "",
      {
        "a.d.ts": 'import type { K } from "./k";\nexport function f(s: K): number;',
        "k.ts": 'const ks = ["xq7-zebra"] as const;\nexport type K = (typeof ks)[number];',
      },
    ],
    ["a typedef", '/** @typedef {"xq7-zebra"} K */\n/** @param {K} s */\n', {}],
    [
      "a table in a test",
      "",
      { "test_a.js": 'const a = require("./a");\n[["xq7" + "-zebra", 1]].forEach((row) => a.f(row[0]));' },
    ],
    ["the README", "", { "package.json": '{ "name": "zoo" }', "README.md": '```js\nzoo.f("xq7-zebra");\n```\n' }],
  ])("takes inputs from %s", async (_, docs, others) => {
    const before = `${docs}exports.f = (s) => (${hidden} ? 1 : 0);`;
    expect((await attacked(before, ["? 1", "? 2"], { file: "a.js", others })).verdict).toBe("differs");
  });

  it("sees no difference in a part of the working folder's path", async () => {
    const before = 'exports.f = (a) => [a + 1, process.cwd().slice(1), process.cwd().split("/").pop()];';
    expect((await attacked(before, ["a + 1", "(a + 1)"], { file: "a.js", ...briefly })).counterexample).toBeUndefined();
  });

  it("passes a real Map, which cannot tell how often it is asked", async () => {
    const before = "exports.f = (counts, key) => (counts.has(key) ? counts.get(key) + 1 : 1);";
    const change = ["counts.has(key) ? counts.get(key) + 1 : 1", "(counts.get(key) ?? 0) + 1"];
    expect((await attacked(before, change, { file: "a.js", ...briefly })).counterexample).toBeUndefined();
  });

  it("does not take a constant inside a wrapper for reached before its user runs", async () => {
    const before = `(function () {\n  var n = 1;\n  exports.f = function (s) {\n    if (${hidden})\n      return n;\n  };\n})();`;
    const { gaps } = await attacked(before, ["n = 1", "n = 2"], { file: "a.js", ...briefly });
    expect(gaps).toContainEqual(expect.objectContaining({ line: 5, scope: "f" }));
  });
});

describe("a rethrow", () => {
  const filter = "try { f(); } catch (e) { if (e instanceof A) return 1; throw e; }";
  const program = (body) => parse("a.js", `function g() { ${body} }`).program;

  it.each([
    [filter, "f();", 1],
    [filter, "try { f(); } catch (e) { if (!(e instanceof A)) throw e; }", 1],
    [filter, "try { f(); } catch { return 1; }", 0],
    [filter, filter.replace(" A", " B"), 0],
    [filter, "f().catch(h);", 0],
    [filter.replace("throw", "undo(); throw"), "f();", 0],
    [filter.replace("return 1", "log()"), "f();", 0],
  ])("in %s beside %s is excused %i times", (own, other, count) => {
    expect(needlessIn(program(own), program(other)).statements.size).toBe(count);
  });
});

it.each([
  ["var rates = { a: 1 }; exports.f = (k) => rates[k];", false],
  ["var SEEN = {}; exports.f = (k) => { SEEN[k] = 1; };", true],
  ["const WORD = /a/g; exports.f = (s) => WORD.test(s);", true],
  ["(function () { var all = []; exports.f = () => all; })();", true],
])("tells whether %s keeps state", (text, expected) => {
  expect(keepsState(parse("a.js", text))).toBe(expected);
});
