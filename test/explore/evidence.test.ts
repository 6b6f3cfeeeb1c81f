import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attack, learn } from "../../src/explore/index.ts";
import { Random } from "../../src/explore/inputs/random.ts";
import type { Value } from "../../src/languages/probing/inputs.ts";
import type { Script } from "../../src/languages/probing/specimen.ts";
import { openPython } from "../../src/languages/python/probing/index.ts";
import { sourceOf } from "../../src/languages/python/probing/script/values.ts";
import { contextFor, folderWith } from "../project/projects.ts";
import { attacked, briefly, runSuite } from "./verdicts.ts";

const search = { file: "shop.py", projectTests: [], seed: 1, budgetMs: 20_000 };
const pinned = async (text: string, options = briefly) =>
  learn(await contextFor({ "shop.py": text }), { ...search, polish: 3, ...options });

describe.concurrent("evidence", () => {
  test("a counterexample is shrunk", async () => {
    const { counterexample } = await attacked("def f(a: list[int]): return [n for n in a if n > 90]", [">", ">="]);
    expect(counterexample).toMatchObject({ call: "a = [90]\nshop.f(a)", before: "[]", after: "[90]" });
  });

  test("what hangs on the hash seed is masked, and the suite passes under any seed", async () => {
    const text = "def f(): return list({'ab', 'cd', 'ef', 'gh'})\ndef g(): return f'id {hash(\"a\")} ok'\n";
    const found = await pinned(text);
    expect(found.masked).toEqual(expect.arrayContaining(["the order in the result of f", "part of the result of g"]));
    for (const seed of [1, 2, 3]) expect(runSuite(found, { "shop.py": text }, seed)).toMatchObject({ passed: true });
  });

  test("a mask hides only what varies", async () => {
    const before = "import os\ndef f(): return f'job {os.getpid()} done'";
    expect((await attacked(before, ["done", "failed"])).verdict).toBe("differs");
    expect((await attacked(before, ["os.getpid()", "int(os.getpid())"], briefly)).verdict).toBe("same");
  });

  test("the same seed gives the same suite", async () => {
    const text = "def f(s: str, n: int = 2):\n if not s: raise ValueError('empty')\n return s[:n] if n > 0 else s\n";
    const [one, other] = await Promise.all([pinned(text, search), pinned(text, search)]);
    expect(one.testNames.length).toBeGreaterThan(2);
    expect(other.tests).toEqual(one.tests);
  });

  test("a suite has valid names and short lines", async () => {
    const text =
      "class Box:\n def __init__(self): self.items = []\n def add(self): self.items.append('é \\\\\"\\n' * 60)\n";
    const found = await pinned(text);
    expect(found.testNames).toContain("test_box_then_add_changes_items");
    expect(found.tests[0]?.text.split("\n").filter((line) => line.length > 120)).toEqual([]);
    expect(runSuite(found, { "shop.py": text })).toMatchObject({ passed: true });
  });

  test("an emptied file is served empty", async () => {
    const text = "import rates\ndef f(): return getattr(rates, 'VAT', 0)\n";
    const context = await contextFor({ "shop.py": text, "rates.py": "VAT = 20\n" });
    const candidate = { "shop.py": text.replace("0)", "0) + 0"), "rates.py": "" };
    expect((await attack(context, { ...search, candidate })).counterexample).toMatchObject({
      before: "20",
      after: "0",
    });
  });

  test("a stopped call is not saved, and a saved one cannot touch what the sandbox hid", async () => {
    const kept = join(folderWith({ "kept.txt": "" }), "kept.txt");
    const path = JSON.stringify(kept);
    const text = `import os\ndef wipe(): os.remove(${path})\ndef tidy():\n if os.path.exists(${path}): wipe()\n`;
    const found = await pinned(text);
    expect(found.tests[0]?.text).not.toContain("shop.wipe()");
    runSuite(found, { "shop.py": text });
    expect(existsSync(kept)).toBe(true);
  });

  const locked = (doc: string) =>
    `import zlib\ndef f(key: str):\n ${doc}\n if zlib.crc32(key.encode()) == 0x414FA339: return 1\n return 0`;
  const key = `"The quick brown fox " + "jumps over the lazy dog"`;
  test.each([
    ["doctests", locked(`'''\n >>> f(${key})\n 1\n '''`), {}],
    [
      "tests",
      locked("pass"),
      { "test_shop.py": `import shop, unittest\nclass T(unittest.TestCase):\n def test(self): shop.f(${key})\n` },
    ],
  ])("calls from %s seed the search", async (_, before, others) => {
    expect((await attacked(before, ["return 1", "return 2"], { others })).counterexample?.call).toContain("lazy dog");
  });

  test("values survive the trip to source and back", async () => {
    const random = new Random(7);
    const some = <Item>(make: () => Item): Item[] => Array.from({ length: random.pick([0, 1, 2, 4]) }, make);
    const text = (letters: string) => some(() => random.pick([...letters])).join("");
    const anyValue = (depth: number): Value =>
      random.pick<() => Value>([
        () => ({ kind: "none" }),
        () => ({ kind: "int", atom: random.pick([0, -1, 2 ** 53 - 1]) }),
        () => ({ kind: "float", atom: random.pick([0, 0.1, -2, 1e-7, 5e-324]) }),
        () => ({ kind: "text", atom: text("a'\"\\\n\r\0{}é\u0301\u2028\ud800😀") }),
        () => ({ kind: "bytes", atom: text("a'\"\\\n\0\x80\xa0\xe9\xff") }),
        () => ({ kind: "decimal", atom: random.pick(["0.10", "-3"]) }),
        () => ({ kind: "date", atom: 86_400 * random.pick([-1, 0, 19_782]) }),
        () => ({ kind: "datetime", atom: random.pick([-1, 0, 1_709_238_615.25]) }),
        () => ({ kind: "duration", atom: random.pick([-1.5, 0, 86_400]) }),
        () => ({
          kind: random.pick(["list", "tuple"] as const),
          items: depth < 3 ? some(() => anyValue(depth + 1)) : [],
        }),
      ])();
    const values = Array.from({ length: 300 }, () => anyValue(0));
    const specimen = await openPython(await contextFor({ "shop.py": "" }), "shop.py", []);
    if (typeof specimen === "string") throw new Error(specimen);
    try {
      // The probe sends a value back for one scenario in seven.
      const around = { module: "shop", link: () => "", type: () => "" };
      const scripts = values.flatMap((value) => Array<Script>(7).fill([[[], "value", sourceOf(value, around)]]));
      const played = await specimen.original.play(scripts);
      expect(played.flatMap(({ steps }) => steps[0]?.value ?? [])).toEqual(values);
    } finally {
      await specimen.close();
    }
  });
});
