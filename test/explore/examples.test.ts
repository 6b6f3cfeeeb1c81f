import { describe, expect, it } from "vitest";
import { examplesIn } from "../../src/explore/inputs/examples.ts";
import { folderWith } from "../project/projects.ts";
import { attacked, briefly } from "./verdicts.ts";

it("reads the literals of added lines, and small data files whole", () => {
  const original = folderWith({ "test_a.py": "f('old', 1)\r\n" });
  const added = String.raw`f("a\u017f\n", r'\d', -1_024, 2.5, x2)`;
  const tests = { "test_a.py": `f('old', 1)\n# it's 7\n${added}\n`, "tests/bad.toml": "a = 'b'" };
  expect(examplesIn(tests, { original })).toEqual(["aſ\n", "\\d", -1024, 2.5, "a = 'b'"]);
});

describe.concurrent("what real changes need", { timeout: 60_000 }, () => {
  const isSecret = "zlib.crc32(s.encode()) == 3356214258";

  it("tries a text from the change's own test", async () => {
    const before = `import zlib\ndef f(s: str): return 1 if ${isSecret} else 0`;
    const newTests = { "test_shop.py": "def test_f(): assert shop.f('xq7-zebra') == 2" };
    const { counterexample } = await attacked(before, ["return 1", "return 2"], { newTests });
    expect(counterexample).toMatchObject({ call: expect.stringContaining("xq7-zebra"), before: "1" });
  });

  it("keeps a real call that reaches new code, however many came before it", async () => {
    const before = `import zlib\ndef f(s: str): return 1 if ${isSecret} else 0`;
    const test =
      "import shop, unittest\nclass T(unittest.TestCase):\n def test(self):\n  for s in [*map(str, range(99)), 'xq7-zebra']: shop.f(s)\n";
    expect((await attacked(before, ["return 1", "return 2"], { others: { "test_shop.py": test } })).verdict).toBe(
      "differs",
    );
  });

  it("makes the call of the change's own test, with what is assigned to its argument", async () => {
    const before = "module.exports = (o) => Array.isArray(o.a) && o.a.length === 0;";
    const newTests = { "test/a.js": 'const a = require("../a");\nconst xs = [];\nxs.more = 1;\na({ a: xs });' };
    const { counterexample } = await attacked(before, ["o.a.length", "Object.keys(o.a).length"], {
      file: "a.js",
      newTests,
    });
    expect(counterexample?.call).toContain("Object.assign([], { more: ");
  });

  it("makes a call that a test makes through the package's entry, with a function of its own", async () => {
    const before =
      "module.exports = (by) => (by('zebra') === 'arbez' && by('ab') === 'ba' && by('xyz') === 'zyx' ? 1 : 0);";
    const newTests = { "test/a.js": "const lib = require('../');\nlib.flip((s) => [...s].reverse().join(''));" };
    const found = await attacked(before, ["? 1", "? 2"], { file: "flip.js", newTests });
    expect(found.counterexample?.call).toContain("reverse()");
  });

  it.each([
    ["", "differs"],
    ["if (Object.hasOwn(o, k))", "same"],
  ])("with the guard %j, for...in and Object.keys: %s", async (guard, verdict) => {
    const before = `exports.f = (o) => { const all = []; for (const k in o) ${guard} all.push(k, o[k]); return all; };`;
    const change = [`k in o) ${guard}`, "k of Object.keys(o))"];
    const { counterexample } = await attacked(before, change, { file: "a.js", ...(guard && briefly) });
    expect(counterexample ? "differs" : "same").toBe(verdict);
  });

  it.each([
    ["f", "same"],
    ["f, State", "differs"],
  ])("where others import %s of a private module, renaming State is %s", async (names, verdict) => {
    const before = "class State:\n def __init__(self): self.n = 1\ndef f(): return State().n";
    const others = { "shop/__init__.py": `from ._impl import ${names}` };
    const found = await attacked(before, before.replaceAll("State", "Output"), {
      ...briefly,
      others,
      file: "shop/_impl.py",
    });
    expect(found.verdict).toBe(verdict);
  });

  it("sees no difference in ids that a long text shows", async () => {
    const before = "def f(n: bool): return [f'<tag @ {id(object())}>'] * 99 + [n + 1]";
    const found = await attacked(before, ["n + 1", "1 + n"], briefly);
    expect([found.verdict, found.masked]).toEqual(["same", []]);
  });

  it("puts a match of a long pattern where a parser expects a value", async () => {
    const before = String.raw`import re
_STAMP = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d([+-]\d\d:\d\d)?)?")
def f(line: str):
 key, _, value = line.partition("=")
 found = key == "at" and _STAMP.fullmatch(value)
 return 1 if found and found[2] else 0`;
    expect((await attacked(before, ["return 1", "return 2"])).verdict).toBe("differs");
  });

  it("does not wait for TYPE_CHECKING to be true", async () => {
    const before = "from typing import TYPE_CHECKING\ndef f(): return 1";
    const change = ["def f", "if TYPE_CHECKING:\n import re\ndef f"];
    expect((await attacked(before, change, briefly)).verdict).toBe("same");
  });
});
