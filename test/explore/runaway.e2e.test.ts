import { describe, expect, it } from "vitest";
import { attacked, briefly } from "./verdicts.ts";

const python = (body: string) => `import os\ndef f():\n    ${body}\n    return 1`;
const script = (body: string) => `exports.f = function () {\n  ${body};\n  return 1;\n};`;

/** It goes around the probe's own fence and timers, and stops by itself at 150 processes that last two seconds. */
const forks = `import ctypes
def f():
    ctypes.CDLL(None).system(b"for n in $(seq 150); do sleep 2 & done; wait")
    return 1`;

describe.concurrent("code that runs away", () => {
  it("is told from an original that ends, when it floods its output", async () => {
    const flood = script("for (;;) console.log('x'.repeat(1e5))");
    const { counterexample } = await attacked(script(""), flood, { file: "m.js" });
    expect(counterexample).toMatchObject({ call: "m.f()", after: "does not end" });
  });

  it("is told by the last of many lines", async () => {
    const many = script("for (const n of [...Array(400).fill('x'.repeat(3000)), 5]) console.log(n)");
    expect((await attacked(many, [", 5]", ", 6]"], { file: "m.js" })).counterexample?.aspect).toBe("stdout");
  });

  it("is found among the rest of a batch that it takes down", async () => {
    const before = "/** @param {boolean} a */\nexports.f = (a) => (a ? 1 : 2);";
    const { counterexample } = await attacked(before, ["? 1", "? process.reallyExit(0)"], { file: "m.js" });
    expect(counterexample).toMatchObject({ call: "m.f(true)", after: "ends the process (status 0)" });
  });

  it("is no pass, and no crash, when the sandbox ends its whole probe", async () => {
    const { verdict, gaps } = await attacked(forks, ["return 1", "return 2 - 1"], briefly);
    expect([verdict, gaps[0]?.reason]).toEqual(["unverified", expect.stringMatching(/limit on processes/)]);
  });

  it.for([
    ["shop.py", python("os._exit(4)"), /ends the process with status 4/],
    ["m.js", script("require('fs').readFileSync(0)"), /reads standard input/],
  ])("in both versions of %s is named as the cause of the gap", async ([file, before, cause]) => {
    const { verdict, gaps } = await attacked(before, ["return 1", "return 2 - 1"], { ...briefly, file });
    expect([verdict, ...new Set(gaps.map(({ reason }) => reason))]).toEqual([
      "unverified",
      expect.stringMatching(cause),
    ]);
  });
});
