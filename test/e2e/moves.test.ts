import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { examine } from "../../graphs/start-examination.ts";
import { folderChange } from "../../src/agents/tangseng/examine/folder-change.ts";
import { folderWith } from "../project/projects.ts";

type Files = Record<string, string>;

async function gated(before: Files, after: Files, shared: Files = {}, isGate = true) {
  const [old, fresh] = [before, after].map((files) => folderWith({ ...shared, ...files }));
  const cwd = folderWith({});
  const record = await examine(
    { ...folderChange(old, fresh), isGate },
    { cwd, workDir: join(cwd, "out"), budget: 700 },
  );
  const verdicts = Object.fromEntries((record.verdicts ?? []).map((verdict) => [verdict.file, verdict]));
  const outcomes = Object.fromEntries(
    Object.entries(verdicts).map(([file, { differences, gaps, doubts }]) => [
      file,
      [...differences.map(({ name }) => name), ...new Set(gaps.map((gap) => `gap in ${gap.file}`)), ...doubts].sort(),
    ]),
  );
  return { ...record, verdicts, outcomes };
}

const python = { "pyproject.toml": "[project]\nname = 'shop'\n", "shop/__init__.py": "" };
const fee = "def fee(kg: int):\n    if kg > 30:\n        return 9\n    return 4\n";
const tax = "def tax(net: int):\n    return net * 2\n";
const rare =
  'def sign(text: str):\n    if hashlib.md5(text.encode()).hexdigest().startswith("00c0ffee"):\n        return 1\n    return 0\n';
const cart =
  "class Cart:\n    def __init__(self):\n        self.items = []\n\n    def add(self, n: int):\n        self.items.append(n)\n\n    def size(self):\n        return len(self.items)\n";
const unittest = (imports: string, ...checks: string[]) =>
  `import unittest\n${imports}\nclass T(unittest.TestCase):\n${checks.map((check, n) => `    def test_${n}(self):\n        assert ${check}\n`).join("")}`;

const node = { "package.json": '{ "type": "module" }' };
const jsFee = "export function fee(kg) {\n  if (kg > 30) return 9;\n  return 4;\n}\n";
const jsTax = "export function tax(net) {\n  return net * 2;\n}\n";
const jsRare =
  'import { createHash } from "node:crypto";\nexport function sign(text) {\n  if (createHash("md5").update(text.trim()).digest("hex").startsWith("00c0ffee")) return 1;\n  return 0;\n}\n';

describe("a pull request", { timeout: 120_000 }, () => {
  it("gets every name that differs, and the tests that each explains", async () => {
    const before = `${fee}${tax}${cart}def gone():\n    return 1\n`;
    const after =
      fee.replace(">", ">=") + tax.replace("2", "3") + cart.replace("len(self.items)", "len(self.items) + 1");
    const test = unittest("from shop import a", "a.tax(1) == 2", "a.fee(1) == 4");
    const { outcomes, verdicts, failures } = await gated(
      { "shop/a.py": before },
      { "shop/a.py": after },
      { ...python, "test_a.py": test },
    );
    expect(outcomes).toEqual({ "shop/a.py": ["Cart.size", "fee", "gone", "tax"] });
    expect(verdicts["shop/a.py"].differences.find(({ name }) => name === "tax")).toMatchObject({ line: 5 });
    expect(failures?.filter(({ origin }) => origin === "project")).toMatchObject([{ explainedBy: [{ name: "tax" }] }]);
  });

  it("may add to the interface in a gate, though not in verify", async () => {
    const before = { "shop/a.py": `__version__ = "1"\n${fee}${cart}` };
    const strict = fee.replace("int):", "int, strict: bool = False):\n    if strict:\n        raise ValueError(kg)");
    const after = {
      "shop/a.py": `__version__ = "2"\n${strict}${cart}    def first(self):\n        return self.items[0]\n${tax}class New:\n    def __init__(self):\n        self.n = 1\n`,
    };
    expect((await gated(before, after, python)).outcomes).toEqual({ "shop/a.py": [] });
    expect((await gated(before, after, python, false)).status).toBe("differs");
  });

  it("must reach Python that changed as it moved, and only that", async () => {
    const whole = `import hashlib\n${rare}${cart}`;
    const moved = (to: string) => `from .${to} import sign, Cart\n`;
    const { outcomes } = await gated(
      { "shop/a.py": whole, "shop/b.py": whole, "shop/c.py": fee },
      {
        "shop/a.py": moved("_a"),
        "shop/_a.py": whole,
        "shop/b.py": moved("_b"),
        "shop/_b.py": whole.replace("return 1", "return 2"),
        "shop/c.py": "from ._c import fee\n",
        "shop/_c.py": fee
          .replace("    if", "    if hash(str(kg)) == 5:\n        return 0\n    if")
          .replace("hash(str(kg)) == 5", "kg * kg == -1"),
      },
      python,
    );
    expect(outcomes["shop/a.py"]).toEqual([]);
    expect(outcomes["shop/b.py"]).toContain("gap in shop/_b.py");
    expect(outcomes["shop/c.py"]).toEqual(["gap in shop/_c.py"]);
  });

  it("follows Python to a package, a new path and a new home, with the old tests", async () => {
    const user = (from: string, home: string) =>
      `from .${from} import fee\nfrom .${home} import tax\ndef total(n: int):\n    return fee(n) + tax(n)\n`;
    const one = "def one():\n    return 1\n";
    const test = unittest("from shop.old import fee\nfrom shop.misc import tax", "fee(1) == 4", "tax(1) == 2");
    const { outcomes, tests, failures } = await gated(
      {
        "shop/old.py": fee,
        "shop/misc.py": one + tax,
        "shop/use.py": user("old", "misc"),
        "shop/cart.py": `from .misc import one\n${cart}`,
      },
      {
        "shop/fees.py": fee,
        "shop/misc.py": one,
        "shop/taxes.py": tax,
        "shop/use.py": user("fees", "taxes"),
        "shop/cart/__init__.py": "from ..misc import one\nfrom .core import Cart\n",
        "shop/cart/core.py": cart.replace("len(self.items)", "len(self.items) + 1"),
      },
      { ...python, "test_a.py": test },
    );
    expect(outcomes).toEqual({
      "shop/cart/__init__.py": ["Cart.size"],
      "shop/fees.py": [],
      "shop/misc.py": [],
      "shop/use.py": [],
    });
    expect([tests.project, failures?.filter(({ origin }) => origin === "project")]).toEqual([2, []]);
  });

  it("follows JavaScript to other files and to TypeScript", async () => {
    const user = (from: string) => `import { fee } from "./${from}.js";\nexport const twice = (n) => fee(n) * 2;\n`;
    const half = "export function half(n) {\n  return n / 2;\n}\n";
    const { outcomes } = await gated(
      {
        "a.js": jsRare,
        "b.js": jsRare.replace("sign", "mark"),
        "old.js": jsFee,
        "use.js": user("old"),
        "t.js": jsTax,
        "m.js": `${half}export const one = () => 1;\n`,
      },
      {
        "a.js": 'export { sign } from "./signs.js";\nexport function fresh(n) {\n  return n;\n}\n',
        "signs.js": jsRare,
        "b.js": 'export * from "./marks.js";\n',
        "marks.js": jsRare.replace("sign", "mark").replace("return 1", "return 2"),
        "fees.js": jsFee.replace(">", ">="),
        "use.js": user("fees"),
        "t.ts": jsTax.replace("(net)", "(net: number): number"),
        "m.js": "export const one = () => 1;\n",
        "halves.js": half,
      },
      node,
    );
    expect(outcomes).toMatchObject({ "a.js": [], "fees.js": ["fee"], "t.ts": [], "m.js": [] });
    expect(outcomes["b.js"]).toContain("gap in marks.js");
  });

  it("follows CommonJS to a new home, and asks for additions only where old code may run them", async () => {
    const box = (more: string) => `class Box {\n  n = 1;\n  size() { return this.n; }\n${more}}\n`;
    const table = (more: string) =>
      `const ways = { a() { return 1; }, ${more} };\nexports.go = (key) => ways[key + "x"]?.();\n`;
    const moved = jsTax.replace("export ", "");
    const { outcomes } = await gated(
      { "u.js": `${moved}${box("")}module.exports = { tax, Box };\n`, "w.js": table("") },
      {
        "u.js": `function fresh() {}\n${box("  more() {}\n")}module.exports = { fresh, Box };\n`,
        "taxes.js": `${moved}module.exports = { tax };\n`,
        "w.js": table("hidden() { return 2; }"),
      },
      { "package.json": "{}" },
    );
    expect(outcomes).toEqual({ "u.js": [], "w.js": ["gap in w.js"] });
  });

  it("follows a function that an index passes on, only if the index has its new home too", () => {
    const index = (...names: string[]) => ({
      "index.js": names.map((name) => `export * from "./${name}.js";\n`).join(""),
    });
    const before = folderWith({ "a.js": jsFee + jsTax, ...index("a") });
    const bridged = (...names: string[]) =>
      folderChange(before, folderWith({ "a.js": jsFee, "b.js": jsTax, ...index(...names) })).change?.candidate[
        "a.js"
      ] !== jsFee;
    expect([bridged("a", "b"), bridged("a")]).toEqual([true, false]);
  });

  it.each([
    ["is still imported", { "shop/use.py": "def f():\n    from .old import fee\n" }],
    ["is published", { "pyproject.toml": "[build-system]\n" }],
    ["is an entry point", { "pyproject.toml": '[project.scripts]\nfee = "shop.old:fee"\n' }],
  ])("loses a renamed module's old path that %s", (_, others) => {
    const [before, after] = ["old", "new"].map((name) =>
      folderWith({ ...python, ...others, [`shop/${name}.py`]: fee }),
    );
    const { files, change } = folderChange(before, after);
    expect([files, change?.candidate["shop/old.py"]]).toEqual([
      ["shop/new.py", "shop/old.py"],
      expect.stringContaining("ModuleNotFound"),
    ]);
  });

  it.each([
    ["py", fee, tax, "from a import tax\n"],
    ["js", jsFee, jsTax, 'import * as a from "./a.js";\nexport const f = () => a.tax(1);\n'],
  ])("does not follow a %s function whose old home is still asked for it", (ending, kept, moved, user) => {
    const [a, b, use] = ["a", "b", "use"].map((name) => `${name}.${ending}`);
    const { change } = folderChange(
      folderWith({ [a]: kept + moved, [use]: user }),
      folderWith({ [a]: kept, [b]: moved, [use]: user }),
    );
    expect(change?.candidate[a]).toBe(kept);
  });
});
