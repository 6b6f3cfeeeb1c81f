import { expect, it } from "vitest";
import { checkGuardrails } from "../../src/judge/guardrails/index.ts";
import { sandbox, workspaceWith } from "../project/projects.ts";

const script = `/**
 * Both are
 * needed.
 */
function f(a, b) {
  // Other cases are handled here.
  if (a) {
    if (b) return wait(function () {}); /* slow */
  }
}
`;
const better = `// Both are needed.
function f(a, b) {
  if (a && b) return g();
}
function g() {
  // Other cases are handled here.
  return wait(function () {}); // slow
}
`;
const files = {
  "package.json": "{}",
  "tsconfig.json": '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
  "m.js": script,
  "m.ts": script,
  "esm.js": 'export * from "./inner.js";\nexport const { real } = {};\n',
  "inner.js": "export function deep() {}\n",
  "common.cjs": "exports.real = 1;\n",
  "node_modules/pad/index.js": "module.exports = require('./more');\n",
  "m.rs": "#[inline]\nfn f<'a>(a: &'a str) {\n    get(\"http://x\"); // Fetch it.\n}\n",
  "m.rb": "# Adds.\ndef f() = 1\n",
  "m.lisp": "(f)\n",
};
const workspace = await workspaceWith(files);

const check = (file: string, text: string) =>
  checkGuardrails({
    context: { workspace, sandbox },
    original: { [file]: files[file] },
    candidate: { [file]: text },
    scope: [file],
    originalHashes: {},
    sensitiveWords: [],
  });
const violated = async (file: string, text: string) =>
  (await check(file, text)).flatMap(({ name, violations }) => violations.map((each) => `${name} ${each}`));

it("lets better JavaScript through, with moved comments and imports that exist", async () => {
  const imports = `import { real, deep } from "./esm.js"; import { join } from "node:path";
    const { real: same } = require("./common.cjs"), { any } = require("pad");\n`;
  expect(await violated("m.js", imports + better)).toEqual([]);
  expect(await violated("m.ts", better)).toEqual([]);
});

it.each([
  ["invented-import", 'import "made-up";'],
  ["invented-import", 'require("./made-up");'],
  ["invented-import", 'import("./made-up.js");'],
  ["invented-import", 'import { madeUp } from "./esm.js";'],
  ["invented-import", 'import madeUp from "./inner.js";'],
  ["invented-import", 'import { madeUp } from "node:path";'],
  ["invented-import", 'const { madeUp } = require("./common.cjs");'],
  ["undefined-name", "madeUp();"],
  ["placeholder", "function h() { g(); /* ... rest unchanged */ }"],
  ["secrets", "const apiKey = `hunter2hunter2`;"],
])("faults %s for %s", async (name, line) => {
  expect(await violated("m.js", `${better}${line}\n`)).toEqual([expect.stringContaining(`${name} m.js:9:`)]);
});

it("faults a new type error, a lost JSDoc comment and a missed goal", async () => {
  expect(await violated("m.ts", `${better}g(1);\n`)).toEqual([expect.stringMatching(/^type-errors m.ts:9: .*TS2554/)]);
  expect(await violated("m.ts", `${better}// @ts-ignore\ng(1);\n`)).toEqual([
    expect.stringMatching(/^type-errors m.ts:9: hides/),
  ]);
  expect(await violated("m.js", better.replace("Both are", "Are"))).toEqual([
    expect.stringMatching(/^comments m.js:1/),
  ]);
  expect(await violated("m.js", `${script}// Tidied.\n`)).toEqual([expect.stringMatching(/^goal /)]);
});

it("checks other languages on their text", async () => {
  expect(await violated("m.rs", "// Fetch it.\nfn f(a: &str) { get(URL); }\n")).toEqual([]);
  expect(await violated("m.rs", "fn f() {\n    // ... rest unchanged\n}\n")).toEqual([
    expect.stringMatching(/^placeholder m.rs:2/),
    expect.stringMatching(/^comments m.rs:3/),
  ]);
  expect(await violated("m.rb", "def f() = 1\n")).toEqual([expect.stringMatching(/^comments m.rb:1/)]);
});

it("lists only the guardrails that ran", async () => {
  const names = async (file: string) => (await check(file, files[file])).map(({ name }) => name).slice(4);
  expect(await names("m.lisp")).toEqual([]);
  expect(await names("m.rs")).toEqual(["placeholder", "comments"]);
  expect(await names("m.js")).toEqual(["invented-import", "undefined-name", "placeholder", "comments", "goal"]);
  expect(await names("m.ts")).toContain("type-errors");
});
