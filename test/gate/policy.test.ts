import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { names } from "../../src/gate/accept.ts";
import { isCosmetic } from "../../src/gate/cosmetic.ts";
import type { Policy } from "../../src/gate/policy.ts";
import { worsened } from "../../src/gate/quality.ts";
import type { Inquiry } from "../../src/gate/sort.ts";
import { parseConfigFile, publishedSchema } from "../../src/run/config-file.ts";
import { findings, repository, statuses } from "./repository.ts";

it("publishes the schema that it checks by", async () => {
  await expect(`${JSON.stringify(publishedSchema(), null, 2)}\n`).toMatchFileSnapshot("../../xiyou.schema.json");
});

it.each([
  ["gate: { allow_unverifed: true }", '"gate.allow_unverifed". Did you mean "allow_unverified"?'],
  ["coverage: 80", 'belongs under "gate:"'],
  ["gate: { coverage: 180 }", "gate.coverage"],
])("refuses %s", (text, message) => {
  expect(() => parseConfigFile(text, "xiyou.yaml")).toThrow(message);
});

it("takes the policy from the base, and reports an edit to it", async () => {
  const repo = repository({ "a.go": "package a\n", "gen/b.go": "package b\n" });
  repo.commit("change", { "a.go": "package c\n", "xiyou.yaml": "gate: { allow_unverified: true, ignore: [gen/] }\n" });
  const strict = await repo.gate();
  expect([strict.status, ...findings(strict)]).toEqual([
    "unverified",
    "warning policy-edited xiyou.yaml",
    "warning unverified a.go",
  ]);
  for (const path of ["a.go", "gen/b.go"]) repo.write(path, "package d\n");
  const lenient = await repo.gate({ base: "HEAD" });
  expect([lenient.status, statuses(lenient)]).toEqual(["passed", { "a.go": "unverified", "gen/b.go": "skipped" }]);
  repo.write("xiyou.yaml", "gaet: {}\n");
  expect(await repo.gate({ base: "HEAD" })).toMatchObject({
    status: "failed",
    summary: expect.stringContaining('"gaet"'),
  });
});

it("reports edited, skipped and deleted tests by name, but not new or moved ones", async () => {
  const py = (name: string, value = 1) => `def test_${name}():\n    assert f("${name}") == ${value}\n\n\n`;
  const js = (head: string, name: string, value = 1) =>
    `  ${head}("${name}", () => { expect(f()).toBe(${value}); });\n`;
  const suite = (...tests: string[]) => `describe("f", () => {\n${tests.join("")}});\n`;
  const owned = "class TestAll:\n    def test_in(self):\n        assert f()\n";
  const repo = repository({
    "tests/test_a.py": ["kept", "edited", "skipped", "gone", "moved"].map((name) => py(name)).join("") + owned,
    "tests/data.json": "[1]",
    "tests/helper.py": "x = 1\n",
    "a.test.js": suite(js("it", "kept"), js("it", "edited"), js("it", "skipped"), js("it", "gone", 3)),
    "b.test.ts": js("test", "one") + js("test", "two"),
  });
  rmSync(join(repo.root, "tests/helper.py"));
  repo.commit("change", {
    "tests/test_a.py": `import pytest\n# why\n${py("kept")}${py("edited", 2)}@pytest.mark.skip(reason="x")\n${py("skipped")}${py("new")}@pytest.mark.xfail\n${owned}`,
    "tests/test_b.py": py("moved"),
    "tests/data.json": "[2]",
    "conftest.py": "collect_ignore = ['tests']\n",
    "a.test.js": suite(js("it", "kept").replaceAll('"', "'"), js("it", "edited", 2), js("it.skip", "skipped")),
    "b.test.ts": js("test", "one") + js("test", "two") + js("test.only", "three"),
  });
  const record = await repo.gate();
  expect(record.status).toBe("same");
  expect(findings(record).map((each) => each.replace("warning test-", ""))).toEqual([
    "deleted f > gone",
    "deleted test_gone",
    "deleted tests/helper.py",
    "edited conftest.py",
    "edited f > edited",
    "edited test_edited",
    "edited tests/data.json",
    "skipped TestAll.test_in",
    "skipped f > skipped",
    "skipped one",
    "skipped test_skipped",
    "skipped two",
  ]);
});

it.each([
  ["total", true],
  ["Cart", true],
  ["shop.cart.Cart.total", true],
  ["shop/cart.py:total", true],
  ["./shop/cart.py", true],
  ["cart", false],
  ["tot", false],
  ["other.py:total", false],
  ["shop/cart.py:", false],
  ["Cart.add", false],
])("--accept %s names Cart.total: %s", (given, expected) => {
  expect(names(given, { file: "shop/cart.py", name: "Cart.total" })).toBe(expected);
});

it.each([
  ["x = f(a,b)\n", "# why\nx = f(\r\n  a,  # first\r\n  b\r\n)\n\n", true],
  ["x = f'{a} {b[\"c\"]}'\n", "x=f'{a} {b[\"c\"]}'", true],
  ["if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", false],
  ["x = 'a # b'\n", "x = 'a # c'\n", false],
  ["x = a ** b\n", "x = a * * b\n", false],
  ["x = not a\n", "x = nota\n", false],
  ['x = f"{a["#"]} b"\n', 'x = f"{a["#"]} c"\n', false],
  ['x = """a\n\nb"""\n', 'x = """a\nb"""\n', false],
  ["x = 1\n", "  x = 1\n", false],
])("%j to %j is cosmetic: %s", async (before, after, expected) => {
  expect(await isCosmetic("a.py", before, after)).toBe(expected);
});

describe("thresholds", () => {
  const branchy = (name: string, branches: number) =>
    `def ${name}(x):\n${Array.from({ length: branches }, (_, n) => `    if x == "${name}${n}":\n        return ${n}\n`).join("")}`;
  const copy = (name: string) => `def ${name}(x):\n    a = x\n    b = a\n    c = b\n    return c\n`;

  function check(before: Record<string, string>, after: Record<string, string>, policy: Policy = {}) {
    const version = (files: Record<string, string>) =>
      new Map(Object.entries(files).map(([path, id]) => [path, { kind: "file" as const, id }]));
    const read: Inquiry["read"] = (files, path) => Buffer.from(files.get(path)?.id ?? "");
    const inquiry = { policy, read, isIgnored: () => false } as unknown as Inquiry;
    const span = { before: version(before), after: version(after) };
    return worsened(inquiry, span, Object.keys({ ...before, ...after })).map(({ level, rule }) => `${level} ${rule}`);
  }

  it("pass extracted helpers, moves and small growth", () => {
    expect(check({ "a.py": branchy("f", 40) }, { "a.py": branchy("f", 20) + branchy("g", 20) })).toEqual([]);
    expect(check({ "a.py": branchy("f", 40) }, { "b.py": branchy("f", 40) + branchy("g", 3) })).toEqual([]);
    expect(check({ "a.py": branchy("f", 2) }, { "a.py": branchy("f", 9) })).toEqual([]);
  });

  it("fail a function that grows past the limit", () => {
    const [before, after] = [{ "a.py": branchy("f", 14) }, { "a.py": branchy("f", 16) }];
    expect(check(before, after)).toEqual(["error complexity"]);
    expect(check(before, after, { complexity: false })).toEqual([]);
  });

  it("only warn of new code, until the project sets a limit", () => {
    const after = { "a.py": branchy("f", 16) + copy("g") + copy("h") };
    expect(check({}, after)).toEqual(["warning complexity", "warning duplication"]);
    expect(check({}, after, { complexity: 15, duplication: 0 })).toEqual(["error complexity", "error duplication"]);
  });
});
