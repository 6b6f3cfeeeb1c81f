import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { afterEach, expect, test, vi } from "vitest";
import type { Agent } from "../../src/agents/agent.ts";
import { bajie } from "../../src/agents/bajie/index.ts";
import { withSession } from "../../src/agents/session.ts";
import { findBehaviourChanges, guardChanges } from "../../src/goal/behaviour/index.ts";
import { EventLog } from "../../src/run/events.ts";
import { newRunId, WorkFolder } from "../../src/run/work-folder.ts";

afterEach(() => vi.unstubAllEnvs());

async function inSession(files: Record<string, string>, body: (master: Agent) => Promise<void>) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "behaviour-")));
  const root = join(top, "project");
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const [work, events] = [new WorkFolder(join(top, "work")), new EventLog()];
  await work.claim([], events);
  const sources = Object.keys(files).filter((file) => /\.(py|js)$/.test(file));
  try {
    await withSession({ id: newRunId(), root, files: sources, options: { cwd: root }, work, events }, body);
  } finally {
    await work.close();
    rmSync(top, { recursive: true, force: true });
  }
}

const fib = "def fib(n):\n    if n < 2:\n        return n\n    return fib(n - 1) + fib(n - 2)\n";
const unique =
  "def unique(items):\n    out = []\n    for x in items:\n        if x not in out:\n            out.append(x)\n    return out\n";
const sum = "def total(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t\n";
const fibJs =
  "function fib(n) {\n  if (n < 2) return n;\n  return fib(n - 1) + fib(n - 2);\n}\nmodule.exports = { fib };\n";
const uniqueJs =
  "function unique(items) {\n  const out = [];\n  for (const x of items) if (!out.includes(x)) out.push(x);\n  return out;\n}\nmodule.exports = { unique };\n";
const loop = (start: string) =>
  `def fib(n):\n    if n < 2:\n        return n\n    a, b = ${start}\n    for _ in range(n):\n        a, b = b, a + b\n    return a\n`;

test.each([
  ["a cache", "m.py", fib, `from functools import lru_cache\n\n\n@lru_cache(maxsize=None)\n${fib}`, "same"],
  ["a loop", "m.py", fib, loop("0, 1"), "same"],
  ["a wrong loop", "m.py", fib, loop("1, 1"), "differs"],
  [
    "a table",
    "m.py",
    fib,
    "_seen = {}\n\n\ndef fib(n):\n    if n < 2:\n        return n\n    if n not in _seen:\n        _seen[n] = fib(n - 1) + fib(n - 2)\n    return _seen[n]\n",
    "same",
  ],
  ["a set", "m.py", unique, "def unique(items):\n    return list(dict.fromkeys(items))\n", "same"],
  ["a set that loses the order", "m.py", unique, "def unique(items):\n    return sorted(set(items))\n", "differs"],
  ["a closed form", "m.py", sum, "def total(n):\n    return n * (n - 1) // 2 if n > 0 else 0\n", "same"],
  [
    "a loop in JavaScript",
    "m.js",
    fibJs,
    fibJs.replace(
      /return fib\(n - 1.*/,
      "let [a, b] = [0, 1];\n  for (let i = 0; i < n; i++) [a, b] = [b, a + b];\n  return a;",
    ),
    "same",
  ],
  [
    "a set in JavaScript",
    "m.js",
    uniqueJs,
    uniqueJs.replace(/const out.*return out;/s, "return [...new Set(items)];"),
    "same",
  ],
])("optimize: %s", (_, file, before, after, status) =>
  inSession({ [file]: before }, async (master) => {
    const found = await findBehaviourChanges(master, { [file]: after });
    expect(found.status, found.feedback).toBe(status);
    expect(found.holds).toBe(status === "same");
  }),
);

const found =
  "def has(items, wanted):\n    found = False\n    for x in items:\n        if x == wanted:\n            found = True\n    return found\n";
const early = found.replace("found = True", "return True");
const hashing = "def unique(items):\n    return list(dict.fromkeys(items))\n";

test.each([
  ["flat items", unique, hashing, "data = [i % 9 for i in range(99)]\nm.unique(data)", /cannot be hashed/],
  ["nested items", unique, hashing, "data = [[i] for i in range(99)]\nm.unique(data)", undefined],
  ["a list", found, early, "m.has(list(range(99)), 3)", /one-shot/],
  ["a generator", found, early, "data = (i for i in range(99))\nm.has(data, 3)", undefined],
])("optimize, with a benchmark that passes %s", (_, before, after, bench, note) =>
  inSession({ "m.py": before, "bench.py": `import m\n${bench}\n` }, async (master) => {
    const { status, feedback, notes } = await findBehaviourChanges(master, { "m.py": after }, { budgetMs: 1000 });
    expect(status, feedback).toBe(note ? "same" : "differs");
    if (note) expect(notes.join()).toMatch(note);
  }),
);

const calc = `def parse(text):
    total = int(text)
    return total


def double(text):
    return parse(text) * 2


def total(prices):
    return sum(prices)
`;
const project = {
  "calc.py": calc,
  "report.py": "from calc import parse\n\n\ndef show(text: str):\n    return str(parse(text))\n",
  "test_calc.py":
    'from calc import parse, total\n\n\ndef test_parse():\n    assert parse("") == 0\n\n\ndef test_total():\n    assert total([1]) == 1\n',
};
const fixed = calc.replace("int(text)", 'int(text) if text != "" else 0');
const impact = { redTests: ["test_calc.py::test_parse"], testFiles: ["test_calc.py"], keep: [] as string[] };

test.each([
  ["a fix, and a new module", { "calc.py": fixed, "more.py": "def half(n):\n    return n / 2\n" }, [], []],
  [
    "a fix beside a harmless edit of a caller",
    { "calc.py": fixed.replace("parse(text) * 2", "2 * parse(text)") },
    [],
    [],
  ],
  ["a silent change beside it", { "calc.py": fixed.replace("sum(prices)", "abs(sum(prices))") }, [], ["total"]],
  ["a silent change in a caller", { "calc.py": fixed.replace("* 2", "* 3") }, [], ["double"]],
  ["a kept caller in another file", { "calc.py": fixed }, ["report.show"], ["show"]],
])("develop: %s", (_, changes, keep, names) =>
  inSession(project, async (master) => {
    const found = await findBehaviourChanges(master, changes, { mayChange: { ...impact, keep } });
    expect(
      found.counterexamples.map(({ name }) => name),
      found.feedback,
    ).toEqual(names);
    expect(found.holds).toBe(names.length === 0);
    expect(found.intended.map(({ name }) => name)).toContain("parse");
    expect(existsSync(join(master.stage.workspace.original, "more.py"))).toBe(false);
  }),
);

test("develop: a handler that the red test runs, but no name leads to", () => {
  const code =
    "_ALL = {}\n\n\ndef _register(f):\n    _ALL[f.__name__] = f\n    return f\n\n\n@_register\ndef size(n: int):\n    return n\n\n\ndef _run(name, n):\n    return _ALL[name](n)\n";
  const tests =
    'import unittest\nfrom calc import _run\n\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(_run("size", -1), 1)\n';
  return inSession({ "calc.py": code, "test_calc.py": tests }, async (master) => {
    const mayChange = { ...impact, redTests: ["test_calc.py::T::test_it"] };
    const found = await findBehaviourChanges(
      master,
      { "calc.py": code.replace("return n", "return abs(n)") },
      { mayChange },
    );
    expect(found.holds, found.feedback).toBe(true);
    expect(found.intended.map(({ name }) => name)).toEqual(["size"]);
  });
});

test("develop: JavaScript", () => {
  const code =
    "function parse(text) {\n  return text.split(',');\n}\nfunction total(a, b) {\n  return a + b;\n}\nmodule.exports = { parse, total };\n";
  const tests = `const { test } = require("node:test");\nconst assert = require("node:assert");\nconst { parse, total } = require("./calc.js");
test("empty", () => assert.deepEqual(parse(""), []));\ntest("adds", () => assert.equal(total(1, 2), 3));\n`;
  return inSession({ "calc.js": code, "calc.test.js": tests }, async (master) => {
    const mayChange = { redTests: ["calc.test.js::empty"], testFiles: ["calc.test.js"], keep: [] };
    const text = code.replace("return text", "return text === '' ? [] : text").replace("a + b", "Math.abs(a + b)");
    const found = await findBehaviourChanges(master, { "calc.js": text }, { mayChange });
    expect([found.intended, found.counterexamples].map((some) => some.map(({ name }) => name))).toEqual([
      ["parse"],
      ["total"],
    ]);
  });
});

test("another language gets a note, and an added file meets the guardrails", () =>
  inSession(project, async (master) => {
    expect(await findBehaviourChanges(master, { "main.c": "int main() {}\n" })).toMatchObject({ status: "unchecked" });
    const text = `import no_such_module\n\nKEY = "AKIA${"A".repeat(16)}"\n\n\ndef f():\n    return missing\n`;
    const results = await guardChanges(master, { "new.py": text, "calc.py": fixed, "report.py": null });
    const broken = results.filter(({ violations }) => violations.length > 0).map(({ name }) => name);
    expect(broken).toEqual(["secrets", "invented-import", "undefined-name"]);
  }));

test("Bajie proposes tests that assert, and nothing else", () =>
  inSession(project, async (master) => {
    const card = { files: ["calc.py"], goal: "parse blanks", testFiles: ["test_calc.py"], round: 1, corrections: [] };
    expect((await master.call(bajie.proposeTests, card)).paths).toMatchObject({
      testFiles: ["test_calc.py"],
      testChanges: [],
    });

    const good = 'from calc import parse\n\n\ndef test_blank():\n    assert parse(" ") == 0\n';
    const block = (file: string, text: string) => `${file}\n\`\`\`python\n${text}\`\`\`\n`;
    const answer =
      block("test_blank.py", good) + block("test_idle.py", "def test_idle():\n    pass\n") + block("calc.py", fixed);
    master.stage.models = { bajie: new FakeListChatModel({ responses: [answer] }) };
    const { paths } = await master.call(bajie.proposeTests, card);
    expect(JSON.parse(readFileSync(paths.changes, "utf8"))).toEqual({ "test_blank.py": good });
    expect(paths.refused).toEqual([
      expect.stringContaining("asserts nothing"),
      expect.stringContaining("not a test file"),
    ]);

    vi.stubEnv("XIYOU_BAJIE_AGENT_COMMAND", "grep -q 'drop the old' && rm -f test_calc.py; echo >> calc.py");
    const next = { ...card, round: 2, corrections: ["drop the old test"], previous: paths.changes };
    expect((await master.call(bajie.proposeTests, next)).paths.testChanges).toEqual([
      { file: "test_blank.py", change: "added" },
      { file: "test_calc.py", change: "removed" },
    ]);
  }));
