import { onTestFinished } from "vitest";
import type { Findings } from "../../src/explore/types.ts";
import { openJudge } from "../../src/judge/index.ts";
import type { JudgeRequest } from "../../src/judge/types.ts";
import type { TestFramework } from "../../src/languages/types.ts";
import { contextFor, folderWith } from "../project/projects.ts";

export const original =
  "def _twice(n):\n    return n * 2\n\n\ndef price(n):\n    if n < 0:\n        return 0\n    return _twice(n)\n";
export const faithful = "def price(n):\n    if n < 0:\n        return 0\n    return n + n\n";
export const broken = faithful.replace("n + n", "n + 1");

/** A test file that both frameworks can run, with a one-line body for each test. */
export function suite(header: string, tests: Record<string, string>) {
  const methods = Object.entries(tests).map(([name, body]) => `    def ${name}(self):\n        ${body}\n`);
  return `import os, unittest\n${header}\n\nclass Tests(unittest.TestCase):\n${methods.join("\n")}`;
}

export function findingsFor(file: string, tests: Record<string, string>, overrides: Partial<Findings> = {}): Findings {
  const changed = { lines: { reached: 2, total: 2 }, branches: { reached: 0, total: 0 } };
  const text = suite(`import runpy\nprice = runpy.run_path("${file}")["price"]`, tests);
  return {
    file,
    doubts: [],
    tests: [{ path: "test_generated.py", text }],
    testNames: Object.keys(tests),
    inputsTried: 5,
    seed: 1,
    coverage: { original: changed },
    changed,
    gaps: [],
    masked: [],
    ...overrides,
  };
}

/** Opens a judge on a project. The function that it returns judges one text of `file`. */
export async function judgeOf(files: Record<string, string>, framework: TestFramework, file = "shop.py") {
  const context = await contextFor({ [file]: original, ...files }, framework);
  const judge = openJudge(context, [file]);
  onTestFinished(() => judge.close());
  return (text: string | undefined, overrides: Partial<JudgeRequest> = {}) => {
    const { findings = [findingsFor(file, { test_zero: "assert price(-1) == 0" })] } = overrides;
    const saved = findings.flatMap(({ tests }) => tests.map(({ path, text }) => [path, text]));
    return judge.judge({
      candidate: text === undefined ? {} : { [file]: text },
      findings,
      testsFolder: folderWith(Object.fromEntries(saved)),
      projectTests: Object.keys(files).filter((path) => /(^|\/)test_/.test(path)),
      ...overrides,
    });
  };
}

export const { hasPytest } = (await contextFor({})).workspace.python;
