import { describe, expect, it } from "vitest";
import { withWrittenTests } from "../../src/agents/bajie/written-tests.ts";
import { contextFor } from "../project/projects.ts";
import { attacked, briefly } from "./verdicts.ts";

const locked = (read: string) =>
  `\ndef report(key: str):\n  if hashlib.md5(key.encode()).hexdigest().startswith("0123456789"):\n    return ${read}`;
const lockedJs = (read: string) =>
  `\nexports.report = (key) => {\n  if (require("node:crypto").hash("md5", String(key)).startsWith("0123456789"))\n    return ${read};\n};`;
const twice = ["n + 1", "n + n"];

describe.concurrent("state that changed code writes", { timeout: 60_000 }, () => {
  const python: [string, string, string][] = [
    ["a variable", "_t = 0\ndef add(n: int):\n  global _t\n  _t += n + 1", "_t"],
    ["a helper's argument", "_t = []\ndef _put(x):\n  _t.append(x)\ndef add(n: int):\n  _put(n + 1)", "_t[:]"],
    [
      "a part under another name",
      "_t = {}\ndef add(n: int):\n  own = _t.setdefault(0, [])\n  own.append(n + 1)",
      "str(_t)",
    ],
    ["a class's field", "class _C:\n  t = 0\ndef add(n: int):\n  _C.t = n + 1", "_C.t"],
    ["an object's field", "class C:\n  _t = 0\n  def add(self, n: int):\n    self._t = n + 1\n_c = C()", "C._t"],
    ["a table that a helper builds", "def _make(n):\n  return [n + 1]\n_t = _make(3)", "_t[0]"],
    ["a table that a loop fills", "n = 3\n_t = {}\nfor _k in range(n + 1):\n  _t[_k] = 1", "len(_t)"],
    [
      "a table that a decorator fills",
      "n = 3\n_t = {}\ndef _on(k):\n  _t[k] = 1\n  return lambda f: f\n@_on(n + 1)\ndef go():\n  pass",
      "list(_t)",
    ],
  ];
  it.each(python)("is unverified while nothing reads %s", async (_, code, read) => {
    const { verdict, gaps } = await attacked(`import hashlib\n${code}${locked(read)}`, twice, briefly);
    expect(verdict).toBe("unverified");
    expect(gaps.map(({ scope }) => scope)).toContain("report");
  });

  it.each([
    ["a variable", "let t = 0;\nexports.add = (n) => {\n  t += n + 1;\n};", "t"],
    ["a map", "const t = new Map();\nexports.add = (n) => {\n  t.set(0, n + 1);\n};", "t.get(0)"],
    ["a static field", "class C {\n  static t = 0;\n}\nexports.add = (n) => {\n  C.t = n + 1;\n};", "C.t"],
  ])("is unverified while nothing reads %s in JavaScript", async (_, code, read) => {
    const { gaps } = await attacked(code + lockedJs(read), twice, { file: "m.js", ...briefly });
    expect(gaps).toContainEqual(expect.objectContaining({ scope: "add", isUnseen: true }));
  });

  it("is unverified while nothing reads a # field", async () => {
    const reader = lockedJs("this.#t").replace("exports.report =", "report =");
    const before = `exports.C = class {\n  #t = 0;\n  add(n) {\n    this.#t = n + 1;\n  }${reader}\n};`;
    const { gaps } = await attacked(before, twice, { file: "m.js", ...briefly });
    expect(gaps).toContainEqual(expect.objectContaining({ isUnseen: true }));
  });

  const kept = (start: string, write: string) =>
    `import hashlib\ndef make(n: int):\n  t = ${start}\n  def add(n: int):\n    ${write}${locked("str(t)").replaceAll("\n", "\n  ")}\n  return add, report`;
  const keptJs = (start: string, write: string) =>
    `exports.make = (n) => {\n  let t = ${start};\n  const exports = {};\n  exports.add = (n) => {\n    ${write};\n  };${lockedJs("String(t)")}\n  return exports;\n};`;
  it.each([
    ["shop.py", kept("0", "nonlocal t\n    t += n + 1")],
    ["shop.py", kept("[]", "t.append(n + 1)")],
    ["shop.py", kept("n + 1", "pass")],
    ["shop.py", `${kept("n + 1", "pass").replace("make", "_make")}\nadd, report = _make(3)`],
    ["m.js", keptJs("0", "t += n + 1")],
    ["m.js", keptJs("[]", "t.push(n + 1)")],
  ])("is unverified while nothing reads what a closure keeps in %s: %j", async (file, before) => {
    const { verdict, gaps } = await attacked(before, twice, { file, budgetMs: 4000 });
    expect(verdict).toBe("unverified");
    const reader = before.split("\n").findIndex((line) => /return (str|String)\(t\)/.test(line)) + 1;
    expect(gaps.map(({ line }) => line)).toContain(reader);
  });

  it.each([
    "def make():\n  t = 0\n  def add(n: int):\n    nonlocal t\n    t += n + 1\n  return add, lambda: t",
    `import hashlib\ndef f(n: int):\n  t = n + 1${locked("t").replaceAll("\n", "\n  ")}\n  return t, report("a")`,
  ])("passes a sound change to a closure's variable that is read, or ends with the call: %j", async (before) => {
    expect((await attacked(before, ["n + 1", "1 + n"])).verdict).toBe("same");
  });

  it("does not ask the function that builds a table to reach all its branches", async () => {
    const before =
      "_t = {}\ndef _on(n):\n  if n in _t:\n    raise KeyError(n)\n  _t[n] = n + 1\n_on(1)\ndef f():\n  return _t[1]";
    expect((await attacked(before, ["n + 1", "1 + n"], briefly)).verdict).toBe("same");
  });

  it.each([
    ["shop.py", "import socket\ndef f(n: int):\n  wait = abs(n + 1) % 9\n  socket.setdefaulttimeout(wait)"],
    ["shop.py", "import logging\ndef f(n: int):\n  if n + 1 > 5:\n    logging.getLogger('a').setLevel(10)"],
    ["shop.py", "import string\ndef f(n: int):\n  string.limit = n + 1"],
    ["m.js", "const os = require('node:os');\nexports.f = (n) => {\n  os.limit = n + 1;\n};"],
  ])("is unverified if %s sets something else in a library: %j", async (file, before) => {
    const { gaps } = await attacked(before, twice, { file, ...briefly });
    expect(gaps.map(({ reason }) => reason).join()).toContain("outside the module is not compared");
  });

  it("is unverified if a changed call hands something to another module's store", async () => {
    const others = { "usage.py": "_seen = []\ndef record(n):\n  _seen.append(n)\n" };
    const before = "from usage import record\ndef f(n: int):\n  record(n + 1)";
    expect((await attacked(before, twice, { others, ...briefly })).verdict).toBe("unverified");
  });

  it("lets no test close a changed setting that the search did not reach", async () => {
    const before = `import hashlib, socket${locked("0").replace("return 0", "socket.setdefaulttimeout(1)")}`;
    const { gaps } = await attacked(before, ["timeout(1)", "timeout(2)"], briefly);
    expect(gaps.filter(({ line }) => line === 4).map(({ isUnseen }) => isUnseen)).toEqual([true, true]);
  });

  it("lets no written test close an unread write by running its line without writing", async () => {
    const before = `import hashlib\n_t = []\ndef add(n: int):\n  m = n + 1\n  if n > 5:\n    _put(m)\n  return 0\ndef _put(m):\n  _t.append(m)${locked("_t")}`;
    const found = await attacked(before, twice, briefly);
    const request = { file: "shop.py", candidate: { "shop.py": found.after }, projectTests: [], seed: 1, ...briefly };
    const test = "import shop\ndef test_small():\n    assert shop.add(1) == 0\n";
    const { findings, refused } = await withWrittenTests(await contextFor({ "shop.py": before }), request, found, [
      test,
    ]);
    expect(refused).toEqual([]);
    expect(findings.gaps).toContainEqual(expect.objectContaining({ line: 4, isUnseen: true }));
  });

  it("passes a change beside a setting that stays", async () => {
    const before = "import logging\ndef f(n: int):\n  logging.basicConfig(level=10)\n  return n + 1";
    expect((await attacked(before, ["n + 1", "1 + n"], briefly)).verdict).toBe("same");
  });

  const wait = "socket.setdefaulttimeout";
  const plain = `import socket\nt = 1\ndef f(on: bool, t: bool):\n  if on:\n    ${wait}(t)`;
  const extracted = (parameter: string, argument: string) =>
    `import socket\nt = 1\ndef _set(${parameter}):\n  ${wait}(t)\ndef f(on: bool, t: bool):\n  if on:\n    _set(${argument})`;
  const guarded = (test: string) => [`if on:\n    ${wait}`, `if ${test}:\n    return\n  ${wait}`];
  it.each([
    ["a helper is extracted", "same", plain, extracted("t", "t")],
    ["the helper gets another value", "unverified", plain, extracted("t", "on")],
    ["the helper reads another variable", "unverified", plain, extracted("", "")],
    ["a guard takes the place of the condition", "same", plain, guarded("not on")],
    ["the guard is the wrong way round", "unverified", plain, guarded("on")],
    [
      "a guard changes",
      "unverified",
      `import socket\ndef f(n: int):\n  if n + 1 > 5:\n    return\n  ${wait}(1)`,
      twice,
    ],
    [
      "a variable is renamed",
      "same",
      `import socket\ndef f():\n  a = 3; ${wait}(a)`,
      [`a = 3; ${wait}(a)`, `b = 3; ${wait}(b)`],
    ],
    [
      "a variable hides the import",
      "same",
      "import queue\ndef f(n: int):\n  queue = []\n  queue.append(n + 1)\n  return queue",
      ["n + 1", "1 + n"],
    ],
  ])("judges a setting where %s as %s", async (_, verdict, before, change) => {
    expect((await attacked(before, change, verdict === "same" ? {} : briefly)).verdict).toBe(verdict);
  });

  it("counts a read that runs a lambda of the top level", async () => {
    const before =
      "import collections\n_t = collections.defaultdict(lambda: 1)\ndef get(key: bool):\n  return _t[key]\ndef reset():\n  _t.clear()";
    expect((await attacked(before, ["_t.clear()", "dict.clear(_t)"])).verdict).toBe("same");
  });

  it("counts a write in a call that runs a lambda of the top level", async () => {
    const before = `import hashlib\n_t = []\n_plain = lambda n: n\ndef add(n: int):\n  _t.append(_plain(n + 1))${locked("_t[:]")}`;
    expect((await attacked(before, twice, briefly)).verdict).toBe("unverified");
  });

  it("follows a rare write with a call that reads it", async () => {
    const before = "_t = 0\ndef add(n: int):\n  global _t\n  if n == 7919:\n    _t = n + 1\ndef total():\n  return _t";
    expect((await attacked(before, twice)).counterexample?.call).toBe("shop.add(7919)\nshop.total()");
  });

  it.each([
    ["is read", "_t = 0\ndef add(n: int):\n  global _t\n  _t += n + 1\ndef total():\n  return _t"],
    ["is public", "seen = []\ndef add(n: int):\n  seen.append(n + 1)"],
    ["nothing ever reads", "_t = []\ndef add(n: int):\n  _t.append(n + 1)"],
    [
      "both versions leave alike",
      `import hashlib\nclass C:\n  def add(self, n: int):\n    self._t = n + 1${locked("C()._t")}`,
    ],
  ])("passes a sound change to state that %s", async (_, before) => {
    expect((await attacked(before, ["n + 1", "1 + n"], { budgetMs: 1500 })).verdict).toBe("same");
  });
});
