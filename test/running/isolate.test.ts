import { afterEach, describe, expect, it, vi } from "vitest";
import { attack } from "../../src/explore/index.ts";
import { openJavaScript } from "../../src/languages/javascript/probing/index.ts";
import { findIsolatedVm } from "../../src/languages/javascript/resolve/isolated-vm.ts";
import { project } from "../e2e/cli.ts";
import { passes, projectOf, seenBy } from "./probes.ts";

const packages = { "package.json": "{}", "node_modules/counter/index.js": "let n = 0; module.exports = () => ++n;" };
const opened = async (text) => openJavaScript(await projectOf({ ...packages, "m.js": text }), "m.js", []);

// CI sets this, so that an isolated-vm which fails to install cannot pass for a skip.
describe.skipIf(!findIsolatedVm() && !process.env.XIYOU_TEST_ISOLATE)("isolated-vm (needs Node 22)", () => {
  afterEach(() => vi.unstubAllEnvs());

  it.each([
    ["a boundary", "m.ts", "export const f = (n: number) => (n > 30 ? 9 : 4);", "n > 30", "n >= 30", "isolate", true],
    [
      "a sound change",
      "m.js",
      "exports.f = (n) => { if (n > 3) return 1; return 2; };",
      "n > 3",
      "3 < n",
      "isolate",
      false,
    ],
    ["a timer", "m.mjs", "export function f(cb) { setTimeout(() => cb(), 10); }", "10", "20", "isolate", true],
    ["module state", "m.js", "let n = 0;\nexports.f = () => (n < 2 ? n++ : n);", "n < 2", "n < 3", "isolate", true],
    [
      "an endless loop",
      "m.js",
      "exports.f = (n) => { while (n > 0) n -= 2; return 1; };",
      "n > 0",
      "n !== 0",
      "isolate",
      true,
    ],
    [
      "a global of Node",
      "m.js",
      'exports.f = () => (typeof Buffer === "function" ? 1 : 0);',
      "1",
      "2",
      "process",
      true,
    ],
    [
      "a rejection",
      "m.js",
      "exports.f = () => { Promise.resolve(new Error()); };",
      "resolve",
      "reject",
      "process",
      true,
    ],
  ])("gives the verdict of the process on %s", async (_, file, text, old, fresh, place, differs) => {
    const context = await projectOf({ ...packages, [file]: text });
    const request = {
      file,
      candidate: { [file]: text.replace(old, fresh) },
      projectTests: [],
      seed: 1,
      budgetMs: 20_000,
    };
    const isolated = await attack(context, request);
    vi.stubEnv("XIYOU_ISOLATE", "0");
    const plain = await attack(context, request);
    expect([isolated.ranIn, plain.ranIn, Boolean(isolated.counterexample)]).toEqual([place, "process", differs]);
    for (const field of ["counterexample", "gaps", "doubts"]) expect(isolated[field]).toEqual(plain[field]);
    expect(passes(isolated, context.workspace.root)).toBe(true);
  });

  it("is within what the roles may read", async () => {
    const { xiyou } = project({ "package.json": "{}", "a.js": "exports.f = () => 1;", "b.js": "exports.f = () => 2;" });
    expect((await xiyou("verify", "a.js", "b.js", "--json")).json).toMatchObject({
      status: "differs",
      files: [{ ranIn: "isolate" }],
    });
  });

  it("sees the same as the process", async () => {
    const calls = [
      "[new Date().toString(), new Date(0).getHours(), Math.random(), (1234.5).toLocaleString()]",
      'console.error("%d%%", 5, -0, 1n, undefined)',
      "null.x",
      "(globalThis.left = [1])",
      "typeof left",
      'queueMicrotask(world.callback("f"))',
      'await world.wait(world.callback("f", [1], { isAsync: true })())',
      "await world.wait(new Promise(() => {}))",
    ];
    const see = async () => {
      const specimen = await opened("exports.f = async () => 1;");
      const seen = await seenBy(specimen.original, ...calls.map((call) => [call]));
      await specimen.close();
      return [specimen.ranIn(), seen];
    };
    const [place, seen] = await see();
    vi.stubEnv("XIYOU_ISOLATE", "0");
    expect([place, await see()]).toEqual(["isolate", ["process", seen]]);
  });

  it("outlives a memory bomb and a loop that it cannot count", async () => {
    const specimen = await opened(`exports.one = () => 1;
      exports.bomb = () => { const all = []; for (;;) all.push(new Array(1e6).fill(0.5)); };
      exports.spin = () => /^(a+)+$/.test("a".repeat(60) + "b");`);
    for (const call of ["m.bomb()", "m.spin()"]) {
      expect(await seenBy(specimen.original, [call])).toEqual(["slow"]);
      expect([await seenBy(specimen.original, ["m.one()"]), specimen.ranIn()]).toEqual([
        [[{ result: "1" }]],
        "isolate",
      ]);
    }
    await specimen.close();
  });

  it("gives a scenario that is played apart a fresh context", async () => {
    const specimen = await opened('exports.next = require("counter");');
    const next = async (manner) =>
      (await specimen.original.play([[[[], "r", "m.next()"]]], manner))[0].steps[0].seen.result;
    expect([await next({}), await next({}), await next({ apart: true }), specimen.ranIn()]).toEqual([
      "1",
      "2",
      "1",
      "isolate",
    ]);
    await specimen.close();
  });
});
