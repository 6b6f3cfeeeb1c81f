import { afterAll, describe, expect, it } from "vitest";
import { attack } from "../../src/explore/index.ts";
import { openJavaScript } from "../../src/languages/javascript/probing/index.ts";
import { folderWith } from "../project/projects.ts";
import { passes, projectOf, seenBy } from "./probes.ts";

/** Bodies of a function that takes a callback, `f`. */
const differing = {
  "stdout.write": ['process.stdout.write("a")', 'process.stdout.write("a\\n")'],
  "the stream": ['process.stderr.write("a")', 'process.stdout.write("a")'],
  "console.group": ['console.group(); console.log("a"); console.groupEnd()', 'console.log("a")'],
  "console.table": ["console.table([1])", "console.log([1])"],
  "a caught exit": ["try { process.exit(1) } catch {}", "try { process.exit(2) } catch {}"],
  "what precedes an exit": ["try { process.exit(1) } finally { f() }", "f(); process.exit(1)"],
  exitCode: ["process.exitCode = 1", ""],
  "a listener": ['process.on("exit", f)', ""],
  "nextTick against now": ["process.nextTick(f)", "f()"],
  "setImmediate against nextTick": ["setImmediate(f)", "process.nextTick(f)"],
  "an interval": [
    "const t = setInterval(f, 10); setTimeout(clearInterval, 35, t)",
    "const t = setInterval(f, 10); setTimeout(clearInterval, 25, t)",
  ],
  "a timer left set": ["clearTimeout(setTimeout(() => {}, 9))", "setTimeout(() => {}, 9)"],
  unref: ["setTimeout(f, 9).unref()", "setTimeout(f, 9)"],
  refresh: ["const t = setTimeout(f, 9); setTimeout(() => t.refresh(), 5)", "setTimeout(f, 9)"],
  "node:timers": ['require("timers").setTimeout(f, 9)', 'require("timers").setTimeout(f, 8)'],
  "performance.now": [
    "const t = performance.now(); setTimeout(() => f(performance.now() - t), 9)",
    "setTimeout(() => f(0), 9)",
  ],
  "a file by callback": ['fs.writeFile("a", "1", () => {})', 'fs.writeFile("a", "2", () => {})'],
  "a file by promise": ['fs.promises.writeFile("a", "1")', 'fs.promises.writeFile("b", "1")'],
  "a file by stream": ['fs.createWriteStream("a").end("1")', 'fs.createWriteStream("a").end("2")'],
  "a file by package": ['require("saver")("1")', 'require("saver")("2")'],
  "a file's mode": ['fs.writeFileSync("a", "", { mode: 0o600 })', 'fs.writeFileSync("a", "")'],
  "a leaked global": ["var leak = 1", "leak = 1"],
  "a prototype": ["", '({})["__proto__"].polluted = 1'],
  "a replaced built-in": ["", "Math.hypot = () => 0"],
  "an unhandled rejection": ["Promise.reject(new Error()).catch(() => {})", "Promise.reject(new Error())"],
  "an uncaught error": ["", "process.nextTick(() => { throw new Error(); })"],
};
const alike = {
  "console and stream": ['console.log("a", 1)', 'process.stdout.write("a "); fs.writeSync(1, "1\\n")'],
  "two ways to exit": ["process.exit(2)", "process.exitCode = 2; process.exit()"],
  "two ways to write": ['fs.writeFile("a", "1", () => f())', 'fs.promises.writeFile("a", "1").then(() => f())'],
  "a microtask more": ["return Promise.resolve().then(() => f())", "return (async () => f())()"],
  "standard input that is not read": ["return process.stdin.isTTY", ""],
  "two clocks": ["return process.hrtime()[0]", "return Math.floor(performance.now() / 1000)"],
  "nothing left behind": ["return [typeof leak, {}.polluted, Math.hypot(3, 4)]", 'return ["undefined", undefined, 5]'],
};
const all = Object.entries({ ...differing, ...alike });
const moduleOf = (side) =>
  `const fs = require("fs");\n${all.map(([, bodies], index) => `exports.f${index} = function (f) { ${bodies[side]} };`).join("\n")}`;

describe("what a JavaScript call does to the world", async () => {
  const context = await projectOf({
    "package.json": "{}",
    "m.js": moduleOf(0),
    "node_modules/saver/index.js": 'module.exports = (text) => require("fs").writeFileSync("a", text);',
    "node_modules/runner/index.js": 'module.exports = () => require("child_process").execSync("true");',
  });
  const specimen = await openJavaScript(context, "m.js", [], { "m.js": moduleOf(1) });
  afterAll(() => specimen.close());
  const scenarios = all.map((_, index) => [`m.f${index}(world.callback("f"))`, "await world.pass(100)"]);
  const [before, after] = await Promise.all(
    [specimen.original, specimen.candidate].map((probe) => seenBy(probe, ...scenarios)),
  );

  it.each(all.map(([name], index) => [name, index]))("%s", (name, index) => {
    for (const step of [...before[index], ...after[index]]) expect(step).toBeTypeOf("object");
    if (name in alike) expect(after[index]).toEqual(before[index]);
    else expect(after[index]).not.toEqual(before[index]);
  });

  it("takes no evidence from a package that starts a process, or from standard input", async () => {
    const opened = await openJavaScript(context, "m.js", [], {
      "m.js":
        'exports.f = () => { try { require("runner")() } catch {} }; exports.g = () => process.stdin.on("data", () => {});',
    });
    expect(await seenBy(opened.candidate, ["m.f()"], ["m.g()"])).toEqual([
      ["starts another process"],
      ["reads standard input, which is not varied"],
    ]);
    await opened.close();
  });

  it("varies the command line, and saves a test of what is written to stdout", async () => {
    const text = "exports.echo = () => { process.stdout.write(process.argv.slice(2).join()); };";
    const small = await projectOf({ "package.json": "{}", "m.js": text });
    const candidate = { "m.js": text.replace("2", "3") };
    const findings = await attack(small, { file: "m.js", candidate, projectTests: [], seed: 1, budgetMs: 20_000 });
    expect(findings.counterexample.call).toContain("process.argv");
    expect(passes(findings, small.workspace.root)).toBe(true);
    expect(passes(findings, folderWith(candidate))).not.toBe(true);
  });
});
