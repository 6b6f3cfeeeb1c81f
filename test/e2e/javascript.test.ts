import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { project } from "./cli.ts";

const fee = "export function fee(kg: number): number {\n  if (kg > 30) return 9;\n  return 4;\n}\n";

async function verify(ending, before, after, others = {}, ...flags) {
  const home = project({ "package.json": "{}", [`a.${ending}`]: before, [`b.${ending}`]: after, ...others });
  const ran = await home.xiyou("verify", `a.${ending}`, `b.${ending}`, "--work-dir", "out", "--json", ...flags);
  return { ...home, ...ran };
}

describe.concurrent("JavaScript and TypeScript", { timeout: 60_000 }, () => {
  it("saves a test that plain Node passes on the original only", async () => {
    const ran = await verify("ts", fee, fee.replace(">", ">="));
    expect(ran.json.counterexamples).toMatchObject([{ call: "a.fee(30)", before: "4", after: "9" }]);
    const suite = () => ran.run(...ran.json.recheck[0].command).status;
    expect(suite()).toBe(0);
    ran.write("a.ts", fee.replace(">", ">="));
    expect(suite()).toBe(1);
  });

  it.each(["jest", "vitest"])("saves tests that plain %s runs when asked, and only then", async (runner) => {
    const read = `import { readFileSync } from "node:fs";
export function size(options: { pad: number[] }): unknown {
  try { return readFileSync("missing"); } catch (error) { return { isError: error instanceof Error, options }; }
}
`;
    const home = project({ "package.json": JSON.stringify({ scripts: { test: runner } }), "src/size.ts": read });
    symlinkSync(resolve("node_modules"), join(home.root, "node_modules"));
    const { json } = await home.xiyou("pin", "src/size.ts", "--budget", "300ms", "--json");
    expect([json.status, json.toolchain.testFramework, json.tests.setAside]).toEqual(["passed", runner, []]);
    const [, name, ...args] = json.recheck[0].command;
    const start = (...words: string[]) => home.run(`node_modules/.bin/${name}`, ...words);
    expect(start(...args).status).toBe(0);
    const listed = start(...(runner === "jest" ? ["--listTests"] : ["list", "--filesOnly"]));
    expect([listed.status, listed.stdout.trim()]).toEqual([0, ""]);
  });

  it("runs the project's tests under a Vite that loads nothing from outside its root", async () => {
    const config = `export default { plugins: [{ name: "fence", enforce: "pre", load(id) {
      if (/\\.mjs$/.test(id) && !id.startsWith(process.cwd()) && !id.includes("node_modules")) throw new Error(id);
    } }] };`;
    const home = project({
      "package.json": JSON.stringify({ scripts: { test: "vitest" } }),
      "vitest.config.mjs": config,
      "a.ts": fee,
      "b.ts": fee.replace("kg > 30", "30 < kg"),
      "a.test.ts": 'import { test } from "vitest";\nimport { fee } from "./a.ts";\ntest("fee", () => void fee(1));',
    });
    symlinkSync(resolve("node_modules"), join(home.root, "node_modules"));
    const { json } = await home.xiyou("verify", "a.ts", "b.ts", "--budget", "300ms", "--json");
    expect([json.tests.project, json.tests.setAside]).toEqual([1, []]);
  });

  it("measures the strength of saved tests, and leaves none for node --test or mocha to find", async () => {
    const home = project({ "package.json": "{}", "test/a.js": "", "test-data/a.js": "exports.f = (n) => n + 1;\n" });
    const { json } = await home.xiyou("pin", "test-data/a.js", "--budget", "300ms", "--strength", "--json");
    expect(json.strength).toMatchObject({ seeded: 2, caught: 2 });
    expect(home.run(process.execPath, "--test", "--test-reporter=tap").stdout).toMatch(/^# tests 1$/m);
    expect(home.run(resolve("node_modules/.bin/mocha"), "--recursive").stdout).toMatch(/^\s*0 passing.*\s*$/);
  });

  it.each([
    ["negative zero", "js", "exports.flip = (n) => 0 - n;", "0 - n", "-n"],
    ["undefined for a missing key", "mjs", "export const f = (n) => (n > 0 ? { n } : {});", "{}", "{ n: undefined }"],
    ["a rejection for a throw", "mjs", "export function f() { throw new Error('no'); }", "function", "async function"],
    ["a loop that never ends", "js", "exports.f = (n) => { while (n > 0) n -= 2; return 1; };", "n > 0", "n !== 0"],
    ["a change in an ES module called .js", "js", "export default (n) => n + 1;", "1", "2"],
    ["a syntax error", "js", "exports.f = () => 1;", "1;", "(;"],
    [
      "a method on a prototype",
      "cjs",
      "function A() {}\nA.prototype.one = function () { return 1; };\nexports.A = A;",
      "function A() {}\nA.prototype.one = function () { return 1; };",
      "class A { one() { return 2; } }",
    ],
    [
      "a timer that is not restarted",
      "mjs",
      "export function later(run, ms) { let t; return () => { clearTimeout(t); t = setTimeout(() => { t = undefined; run(); }, ms); }; }",
      "clearTimeout(t); t =",
      "t ??=",
    ],
  ])("notices %s", async (_, ending, before, old, fresh) => {
    expect((await verify(ending, before, before.replace(old, fresh))).json.status).toBe("differs");
  });

  it("loads the project's files and packages, and runs the user's command", async () => {
    const before =
      'import { rate } from "./rate";\nimport twice from "twice";\nexport const f = (n: number) => twice(n) * rate;\n';
    const others = {
      "rate.ts": "export const rate: number = 3;\n",
      "node_modules/twice/index.js": "module.exports = (n) => n * 2;\n",
      "check.js": 'require("twice");\n',
    };
    const after = `\ufeff${before.replace("twice(n) * rate", "rate * twice(n)").replaceAll("\n", "\r\n")}`;
    const { json } = await verify("ts", before, after, others, "--test-command", "node check.js");
    expect([json.status, json.tests.project]).toEqual(["same", 1]);
  });

  it("needs no search for comments and quotes", async () => {
    const { json } = await verify("js", "exports.a = 'x';\n", '// A.\nexports.a = "x"\n');
    expect([json.status, json.inputsTried]).toEqual(["same", 0]);
  });

  it("does not call unreached code the same", async () => {
    const before =
      'const { createHash } = require("crypto");\nexports.f = (s) => {\n  if (createHash("md5").update(s).digest("hex") === "f".repeat(32)) return 1;\n  return 0;\n};\n';
    const { json } = await verify("cjs", before, before.replace("return 1", "return 2"), {}, "--budget", "1s");
    expect(json.status).toBe("unverified");
  });

  it("counts what the project's tests reach in a file with # fields", async () => {
    const before = `import { createHash } from "node:crypto";
export class Key { #n = 1; get n() { return this.#n; } }
export function open(word) {
  if (createHash("md5").update(String(word)).digest("hex") === "${createHash("md5").update("a-b").digest("hex")}")
    return new Key().n + 1;
  return 0;
}
`;
    const test = `import assert from "node:assert";
import test from "node:test";
import { open } from "../a.mjs";
test("opens", () => assert.equal(open(["a", "b"].join("-")), 2));
`;
    const after = before.replace("new Key().n + 1", "1 + new Key().n");
    const { json } = await verify("mjs", before, after, { "test/a.test.mjs": test }, "--budget", "1s");
    expect(json.status).toBe("same");
  });

  it("pins a file, and says what it cannot do", async () => {
    const { xiyou } = project({ "package.json": "{}", "fee.ts": fee, "bad.js": "\nexports.f = (;\n", "a.py": "" });
    expect((await xiyou("pin", "fee.ts", "--json")).json).toMatchObject({ status: "passed", gaps: [] });
    expect((await xiyou("pin", "bad.js")).stderr).toContain("bad.js, line 2");
  });
});
