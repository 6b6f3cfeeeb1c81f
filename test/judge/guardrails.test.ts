import { expect, it } from "vitest";
import { checkGuardrails } from "../../src/judge/guardrails/index.ts";
import { hashFiles } from "../../src/run/workspace/index.ts";
import { contextFor, folderWith } from "../project/projects.ts";

const header = "import not_installed\npassword = 'already-there'  # Acme's\n\n";
const before = `${header}def f(a, b):\n    # Both are needed.\n    if a:\n        if b:\n            return legacy\n`;
const after = `${header}def f(a, b):\n    # Both are needed.\n    if a and b:\n        return legacy\n`;
const files = { "pkg/__init__.py": "", "pkg/m.py": before, "pkg/helpers.py": "def real(): return 1\n" };

async function violated(candidate: Record<string, string>, onDisk: Record<string, string> = {}) {
  const context = await contextFor(files);
  const originalHashes = hashFiles(context.workspace.root, ["pkg/m.py"]);
  folderWith(onDisk, context.workspace.root);
  const request = {
    context,
    original: { "pkg/m.py": before },
    candidate,
    scope: ["pkg/m.py"],
    originalHashes,
    sensitiveWords: ["acme"],
  };
  return (await checkGuardrails(request)).flatMap(({ name, violations }) =>
    violations.map((each) => `${name} ${each}`),
  );
}

it("lets an improvement through, with the faults that it inherited and imports that exist", async () => {
  const imports = "from os import path\nfrom .helpers import real\nfrom pkg import helpers\n";
  expect(await violated({ "pkg/m.py": `${imports}${after}key = 'x'\nSECRET = 'already-there'\n` })).toEqual([]);
});

it.each([
  ["secrets", "api_key = 'hunter2hunter2'"],
  ["secrets", `k = 'AKIA${"A".repeat(16)}'`],
  ["sensitive-words", "name = 'ACME'"],
  ["invented-import", "import made_up_package"],
  ["invented-import", "from os import made_up"],
  ["invented-import", "from .helpers import made_up"],
  ["invented-import", "import pkg.made_up"],
  ["undefined-name", "x = made_up"],
  ["placeholder", "def g(): ..."],
])("faults %s for %s", async (name, line) => {
  expect(await violated({ "pkg/m.py": `${after}${line}\n` })).toEqual([expect.stringContaining(`${name} pkg/m.py:8:`)]);
});

it("faults a lost comment, a missed goal, a file out of scope and an edited original", async () => {
  expect(await violated({ "pkg/m.py": after.replace("Both are", "Are") })).toEqual([
    expect.stringMatching(/^comments pkg\/m.py:5/),
  ]);
  expect(await violated({ "pkg/m.py": `${before}# Tidied.\n` })).toEqual([expect.stringMatching(/^goal /)]);
  expect(await violated({ "pkg/m.py": after, "conftest.py": "" })).toEqual([
    expect.stringMatching(/^scope conftest.py/),
  ]);
  expect(await violated({ "pkg/m.py": after }, { "pkg/m.py": "" })).toEqual([
    expect.stringMatching(/^originals-unchanged /),
  ]);
});

it.each([
  ["pyproject.toml", '[project]\nrequires-python = ">=3.7,<4"\n', 1],
  ["pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.7"\n', 1],
  ["setup.cfg", "[options]\npython_requires = >=2.7, !=3.0.*\n", 1],
  ["pyproject.toml", '[project]\nrequires-python = "<3.13, >=3.8"\n', 0],
  ["pyproject.toml", "", 0],
])("holds new syntax to %s with %j", async (name, text, faults) => {
  const newer = `${after}print(x := 1)\n`;
  const context = await contextFor({ ...files, [name]: text });
  const check = async (original: string) => {
    const request = { context, scope: ["pkg/m.py"], originalHashes: {}, sensitiveWords: [] };
    const all = await checkGuardrails({
      ...request,
      original: { "pkg/m.py": original },
      candidate: { "pkg/m.py": newer },
    });
    return all.find((each) => each.name === "requires-python")?.violations;
  };
  expect(await check(before)).toEqual(Array(faults).fill(expect.stringMatching(/^pkg\/m.py:8: needs Python 3.8/)));
  expect(await check(`${before}print(y := 2)\n`)).toEqual([]);
});
