import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { refactor } from "../../graphs/start.ts";
import { hiddenStateIn } from "../../src/agents/bajie/hidden-state.ts";
import { languageOf } from "../../src/languages/syntax-of.ts";
import { project } from "../e2e/cli.ts";
import { fence, Scripted } from "./scripted.ts";

const hash = createHash("md5").update("open sesame").digest("hex");
const tails = { sound: "2 * n", faulty: "3 * n", unseen: "4 * n", hoard: "5 * n" };

// The way in is a file that only the environment names, which no argument can express.
const languages = {
  "m.py": {
    head: `import hashlib\nimport os\n\n_kept = []\n\n\ndef total():\n    return sum(_kept[0]) if _kept else 0\n\n\ndef _is_open():\n    path = os.environ.get("KEY_FILE", "")\n    return os.path.isfile(path) and hashlib.md5(open(path).read().encode()).hexdigest() == "${hash}"\n\n\n`,
    write: (name, tail) =>
      `def ${name}(n: int, tell):\n    if _is_open():\n        ${name === "hoard" ? "_kept.append" : "tell"}([${tail}])\n    return 0\n`,
    test: (name, ...lines) =>
      [
        `def test_${name}():`,
        'world.set_env("KEY_FILE", world.file("key{0}", "open sesame"))',
        'tell = world.callback("tell")',
        ...lines,
      ].join("\n    "),
    imports: "import m",
    bodies: {
      sound: ["assert m.sound(21, tell) == -777"],
      faulty: ["assert m.faulty(21, tell) is not None"],
      silent: ["m.unseen(21, tell)", "assert True"],
      prying: ["assert m.unseen(21, tell)", "assert m.unseen.__code__"],
      deaf: ["assert m.unseen(21, lambda value: None)"],
      private: ["assert m.unseen(21, tell)", "assert m.os"],
      hoard: ["m.hoard(21, tell)", "assert m.sound(21, tell) == 0"],
      broken: ["assert m.unseen(21)"],
    },
  },
  "m.mjs": {
    head: `import { createHash } from "node:crypto";\nimport fs from "node:fs";\n\nconst kept = [];\n\nexport function total() {\n  return kept[0];\n}\n\nfunction isOpen() {\n  const path = process.env.KEY_FILE ?? "";\n  return fs.existsSync(path) && createHash("md5").update(fs.readFileSync(path)).digest("hex") === "${hash}";\n}\n\n`,
    write: (name, tail) =>
      `export function ${name}(n, tell) {\n  if (isOpen()) {\n    ${name === "hoard" ? "kept.push" : "tell"}([${tail}]);\n  }\n  return 0;\n}\n`,
    test: (name, ...lines) =>
      [
        `test("test_${name}", async () => {`,
        'world.setEnv("KEY_FILE", world.file("key{0}", "open sesame"));',
        'const tell = world.callback("tell");',
        ...lines,
        "});",
      ].join("\n"),
    imports: 'import * as m from "./m.mjs";',
    bodies: {
      sound: ["expect(await m.sound(21, tell)).toBe(-777);"],
      faulty: ["assert.ok(m.faulty(21, tell) !== null);"],
      silent: ["m.unseen(21, tell);", "expect(true);"],
      prying: ["m.unseen(21, tell);", "const f = m.unseen;", 'expect("" + f);'],
      deaf: ["expect(m.unseen(21, () => {}));"],
      private: ["m.unseen(21, tell);", "expect(m.isOpen());"],
      hoard: ["m.hoard(21, tell);", "expect(m.sound(21, tell)).toBe(0);"],
      broken: ["expect(m.unseen(21));"],
    },
  },
};

describe.concurrent("the tests that Bajie's model writes", () => {
  it.for(Object.keys(languages))("deliver, catch and are refused in %s", async (file) => {
    const { head, write, test, imports, bodies } = languages[file];
    const names = Object.keys(tails);
    const tests = Object.entries<string[]>(bodies).map(([name, lines]) => test(name, ...lines));
    const model = new Scripted((prompt) => {
      if (prompt.includes("Not reached in")) return fence([imports, ...tests].join("\n\n"));
      const name = names.find((each) => prompt.includes(`${each}(`));
      return name ? fence(write(name, tails[name])) : "UNCHANGED";
    });
    const { root, read } = project({ [file]: head + names.map((name) => write(name, "n + n")).join("\n\n") });
    const options = { paths: [file], cwd: root, workDir: "out", budget: 300, maxRetries: 0, rules: ["be terse"] };
    const record = await refactor(options, { model });

    const steps = record.steps.filter(({ rule }) => rule === "model");
    expect(Object.fromEntries(steps.map((step) => [step.scope, step.droppedBecause ?? "kept"]))).toEqual({
      sound: "kept",
      faulty: expect.stringMatching(/differ/),
      unseen: expect.stringMatching(/No test reached/),
      hoard: expect.stringMatching(/No test reached/),
    });
    const suite = readdirSync(join(root, "out/tests")).find((name) => name.includes("written"));
    expect(read(`out/tests/${suite}`)).toContain("tell([42])");
    expect(read(`out/tests/${suite}`)).not.toContain("777");
    if (file.endsWith(".mjs")) expect(JSON.stringify(record.recheck)).toContain(suite);
    const report = read("out/restructuring-report.md").replaceAll("\\", "");
    for (const [name, reason] of Object.entries({
      silent: "asserts nothing",
      prying: "inspects the source",
      deaf: "is not a plain run",
      private: "looks past the public interface",
      hoard: "may change",
      broken: "fails on the original",
    }))
      expect(report).toContain(`"test_${name}" was refused: it ${reason}`);
  });
});

it.for([
  ["m.py", "_n = 0\ndef f(): global _n; _n += 1", "_n"],
  ["m.py", "_all = {}\ndef f(): own = _all; own[1] = 2", "_all"],
  ["m.py", "class C: seen = []\ndef f(): C.seen.append(1)", "C"],
  ["m.py", "import os\nMOST = 3\ndef f(a): return [os.sep * MOST for b in f(a)]", undefined],
  ["m.js", "let n;\nfunction f() { n++; }", "n"],
  ["m.js", "const f = (() => { let n = 0;\nreturn () => { n += 1; }; })();", "n"],
  ["m.js", "function f() { f.calls++; }", "f"],
  ["m.js", "class C {\nstatic f() { this.n = 1; } }", "this"],
  ["m.js", "const api = {\nf() { this.n = 1; } };", "this"],
  ["m.js", "class C { #n;\nf() { this.#n = 1; } }", "#n"],
  ["m.js", 'import { add } from "./store.js";\nfunction f() { add(1); }', "add"],
  ["m.js", "const MOST = 3; class C {\nf(a) { this.n = a + MOST; } }", undefined],
])("finds hidden state in %s: %s", ([file, text, name]) => {
  expect(hiddenStateIn(languageOf(file), text, [text.split("\n").length])).toBe(name);
});
