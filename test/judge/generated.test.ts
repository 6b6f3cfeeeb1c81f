import { expect, it, onTestFinished, vi } from "vitest";
import { createJudge } from "../../src/judge/judge.ts";
import { openPythonRunner } from "../../src/languages/python/testing/index.ts";
import { contextFor, folderWith } from "../project/projects.ts";
import { broken, faithful, findingsFor, judgeOf, original, suite } from "./cases.ts";

const priced = "assert price(3) == 6";

it("fixes the hash seed, and links the folders that are not under test", async () => {
  const judge = await judgeOf({ "data/rates.txt": "1", "lib/near.txt": "" }, "unittest", "lib/shop.py");
  const tests = {
    test_seed: "import sys; assert sys.flags.hash_randomization == 0",
    test_linked: "assert os.path.islink('data') and open('data/rates.txt').read() == '1'",
    test_copied: "assert not os.path.islink('lib') and not os.path.islink('lib/near.txt')",
  };
  const judgement = await judge(faithful, { findings: [findingsFor("lib/shop.py", tests)] });
  expect(judgement).toMatchObject({ status: "same", passed: { generated: 3 }, setAside: [] });
});

it("makes a whole copy for code that writes to another folder", async () => {
  const judge = await judgeOf({ "logs/keep.txt": "" }, "unittest");
  const findings = [findingsFor("shop.py", { test_logs: `open('logs/new.txt', 'x').close(); ${priced}` })];
  expect(await judge(faithful, { findings })).toMatchObject({ status: "same", setAside: [] });
});

it("judges the candidate even when a linked module finds it by its real path", async () => {
  const loader =
    "import pathlib, runpy\nshop = runpy.run_path(str(pathlib.Path(__file__).resolve().parents[1] / 'shop.py'))\n";
  const judge = await judgeOf({ "tools/loader.py": loader }, "unittest");
  const findings = [
    findingsFor("shop.py", { test_far: "from tools.loader import shop; assert shop['price'](3) == 6" }),
  ];
  expect((await judge(broken, { findings })).status).toBe("differs");
});

it("confirms a counterexample without waiting for the other tests", async () => {
  const judge = await judgeOf({}, "unittest");
  const counterexample = { file: "shop.py", call: "", aspect: "", before: "", after: "", test: "test_z", through: [] };
  const findings = [findingsFor("shop.py", { test_hangs: "price(-1)", test_z: priced }, { counterexample })];
  const judgement = await judge(broken.replace("return 0", "while True: pass"), { findings });
  expect(judgement).toMatchObject({
    counterexamples: [counterexample],
    failures: [{ id: expect.stringMatching(/test_z$/) }],
  });
});

it("repeats a counterexample only if the search saw something vary", async () => {
  const context = await contextFor({ "shop.py": original }, "unittest");
  const runner = openPythonRunner(context);
  const run = vi.spyOn(runner, "run");
  const judge = createJudge(context, runner);
  onTestFinished(() => judge.close());
  const counterexample = { file: "shop.py", call: "", aspect: "", before: "", after: "", test: "test_z", through: [] };
  const judged = async (text, isSteady) => {
    run.mockClear();
    const findings = [findingsFor("shop.py", { test_z: priced }, { counterexample, isSteady })];
    const testsFolder = folderWith({ "test_generated.py": findings[0].tests[0].text });
    const { status } = await judge.judge({ candidate: { "shop.py": text }, findings, testsFolder, projectTests: [] });
    return [status, run.mock.calls.length];
  };
  expect(await judged(broken, true)).toEqual(["differs", 2]);
  expect(await judged(broken, false)).toEqual(["differs", 4]);
  // The search's word alone is no verdict.
  expect((await judged(faithful, true))[0]).toBe("unverified");
});

it("says when reach is all that is lacking, and which tests miss a name", async () => {
  const tests = suite("import shop", { test_private: "assert shop._twice(1) == 2" });
  const judge = await judgeOf({ "test_shop.py": tests }, "unittest");
  const gaps = [{ file: "shop.py", version: "candidate", line: 7, kind: "line", scope: "price", reason: "" } as const];
  const judged = (text: string, more = {}) =>
    judge(text, { findings: [findingsFor("shop.py", { test_three: priced }, { gaps, ...more })] });
  expect(await judged(`${original}\n`)).toMatchObject({ lacksOnlyReach: true, missingNames: [] });
  expect(await judged(faithful, { doubts: ["odd"] })).toMatchObject({
    lacksOnlyReach: false,
    missingNames: [{ id: "test_shop.py::Tests::test_private" }],
  });
});
