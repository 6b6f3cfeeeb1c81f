import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { openBench } from "../../src/judge/bench.ts";
import { openJudge } from "../../src/judge/index.ts";
import { suiteForCommand } from "../../src/languages/javascript/testing/command.ts";
import { chooseJavaScriptFramework } from "../../src/languages/javascript/testing/framework.ts";
import { openNodeRunner } from "../../src/languages/javascript/testing/index.ts";
import { rerunProject } from "../../src/languages/javascript/testing/project-tests.ts";
import { relatedTests } from "../../src/languages/javascript/testing/related-tests.ts";
import { snapshot } from "../../src/run/workspace/index.ts";
import { folderWith, sandbox } from "../project/projects.ts";

const original = `exports._half = (n) => n / 2;
exports.fee = function (kg) {
  if (kg === 1) {
    return 1;
  }
  if (kg === 2) {
    return 2;
  }
  return 9;
};
`;

const header = 'const assert = require("assert");\nconst shop = require("../shop.js");\n';
const cases = `describe("fee", () => {
  it("one", () => { assert.equal(shop.fee(1), 1); });
  it("wrong", () => { assert.equal(shop.fee(2), 0); });
  it("half", () => {
    assert.equal(shop._half(4), 2);
  });
});
`;
const headers = {
  "node --test": `${header}const { describe, it } = require("node:test");\n`,
  mocha: header,
  jest: header,
  vitest: 'import assert from "assert";\nimport { describe, it } from "vitest";\nimport shop from "../shop.js";\n',
};
const withScript = (test: string) => ({ "package.json": JSON.stringify({ scripts: { test } }) });

async function workspaceOf(files: Record<string, string>, links = { node_modules: resolve("node_modules") }) {
  const [root, scratch] = [folderWith(files), folderWith({})];
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, link));
  await snapshot(root, join(scratch, "original"), []);
  return { root, original: join(scratch, "original"), scratch, testFrameworks: {} };
}

/** Judges texts of `file` by the project's tests alone, with a gap on each of these lines. */
async function judgeAll(workspace, texts: string[], { file = "shop.js", lines = [], testCommand = undefined } = {}) {
  const judge = openJudge({ workspace, sandbox }, [file]);
  const gaps = lines.map((line) => ({ file, version: "candidate", line, kind: "line", scope: "fee", reason: "" }));
  const changed = { lines: { reached: 1, total: 1 + lines.length }, branches: { reached: 0, total: 0 } };
  const findings = [
    {
      file,
      doubts: [],
      tests: [],
      testNames: [],
      inputsTried: 0,
      coverage: { original: changed },
      changed,
      gaps,
      masked: [],
    },
  ];
  const request = { findings, testsFolder: "", projectTests: await relatedTests(workspace, [file]), testCommand };
  const judgements = texts.map((text) => judge.judge({ ...request, candidate: { [file]: text } }));
  return Promise.all(judgements).finally(() => judge.close());
}

describe.concurrent("the project's JavaScript tests", { timeout: 120_000 }, () => {
  it.each(Object.keys(headers))(
    "are judged one by one under %s, and close the gaps that they pass through",
    async (test) => {
      const workspace = await workspaceOf({
        ...withScript(test),
        "shop.js": original,
        "test/shop.test.js": headers[test] + cases,
      });
      const [judgement] = await judgeAll(workspace, [original.replace("_half", "_halve")], { lines: [3, 4, 7] });
      expect(judgement.failures).toEqual([]);
      expect(judgement.passed.project).toBe(1);
      expect(judgement.setAside).toMatchObject([
        { id: "test/shop.test.js::fee::wrong", reason: expect.stringMatching(/fails on the original: \w*Error/) },
        { id: "test/shop.test.js::fee::half", reason: expect.stringContaining("private name _half") },
      ]);
      // Line 3 went only one way in a test that passed, and only a failing test ran line 7.
      expect(judgement.gaps.map(({ line }) => line)).toEqual([3, 7]);
    },
  );

  it.each([
    ["node:test", "node --test", headers["node --test"] + cases, undefined],
    ["node:test, by command", "node --test", headers["node --test"] + cases, "npm test"],
    ["a script, by command", "node --test", `${header}assert.equal(shop.fee(1), 1);\n`, "npm test"],
    ["a script", "node test/shop.js", `${header}assert.equal(shop.fee(1), 1);\nprocess.exit(0);\n`, undefined],
  ])("give nothing for an early exit, under %s", async (_, test, text, testCommand) => {
    const workspace = await workspaceOf({ ...withScript(test), "shop.js": original, "test/shop.js": text }, {});
    const texts = ["return 0 + 1", "process.exit(0)"].map((code) => original.replace("return 1", code));
    expect((await judgeAll(workspace, texts, { testCommand })).map(({ status }) => status)).toEqual([
      "same",
      "differs",
    ]);
  });

  it("name the one that hangs, and run without it", async () => {
    const hanging = `${header}it("waits (a while)", () => { for (;;); });\nit("ends", () => {});\n`;
    const workspace = await workspaceOf({ ...withScript("mocha"), "shop.js": original, "test/a.js": hanging });
    const bench = openBench({ workspace, sandbox }, openNodeRunner({ workspace, sandbox }));
    const sitting = { suite: { kind: "project", files: ["test/a.js"] }, tests: [], candidate: {} } as const;
    const { interruption } = await bench.run({ ...sitting, patienceSeconds: 2 });
    expect(interruption).toEqual({ reason: "it hung, and was stopped", during: "test/a.js::waits (a while)" });
    const { results } = await bench.run({ ...sitting, skip: [interruption.during], patienceSeconds: 60 });
    await bench.close();
    expect([...results.keys()]).toEqual(["test/a.js::ends"]);
  });

  it("earn nothing from a candidate that keeps the others from running", async () => {
    const workspace = await workspaceOf({ ...withScript("mocha"), "shop.js": original, "test/a.js": header + cases });
    const [judgement] = await judgeAll(workspace, [`${original}it.only("easy", () => {});\n`]);
    expect(judgement.failures.map(({ id }) => id)).toEqual(["test/a.js::fee::one", "test/a.js::fee::half"]);
  });

  it("load the candidate through a workspace's link", async () => {
    const files = {
      "package.json": "{}",
      "node_modules/other/index.js": "",
      "shop/package.json": '{"name": "shop"}',
      "shop/index.js": original,
      "test/shop.js": 'require("assert").equal(require("shop").fee(1), 1);\n',
    };
    const workspace = await workspaceOf(files, { "node_modules/shop": "../shop" });
    const [judgement] = await judgeAll(workspace, [original.replace("return 1", "return 0")], {
      file: "shop/index.js",
    });
    expect(judgement.failures).toMatchObject([{ id: "test/shop.js" }]);
  });

  it("are said not to have run, under a runner that is not known", async () => {
    const workspace = await workspaceOf({
      ...withScript("karma start"),
      "shop.js": original,
      "spec/shop.js": header + cases,
    });
    const [judgement] = await judgeAll(workspace, [`${original}\n`]);
    expect(judgement.status).toBe("unverified");
    expect(judgement.setAside).toEqual([{ id: "spec/shop.js", reason: expect.stringContaining("--test-command") }]);
  });

  it("are those that reach the file, and are rerun as their script starts them", async () => {
    const workspace = await workspaceOf({
      ...withScript("npm run lint && TZ=UTC nyc mocha -R dot --require test/setup.js --bail test/"),
      "index.js": 'module.exports = require("./lib/a");',
      "lib/a.js": "",
      "lib/b.js": "",
      "lib/global.js": "",
      "test/setup.js": 'global.g = require("../lib/global");',
      "test/main.js": 'const it2 = require("..");\nit("x", () => {});',
      "test/other.js": 'require("../lib/b");\nit("x", () => {});',
      "test/fixtures/x.js": 'require("../../lib/a");\nit("x", () => {});',
    });
    expect(await relatedTests(workspace, ["lib/a.js"])).toEqual(["test/main.js"]);
    expect(await relatedTests(workspace, ["lib/global.js"])).toEqual(["test/main.js", "test/other.js"]);
    expect(rerunProject(workspace, ["test/main.js"]).join(" ")).toBe(
      "env TZ=UTC npx mocha --require test/setup.js test/main.js",
    );
  });

  it("are seen into only where the command does nothing else", async () => {
    const scripts = { test: "cross-env A=1 jest --coverage", both: "tsc && jest", built: "jest", prebuilt: "tsc" };
    const workspace = await workspaceOf({ "package.json": JSON.stringify({ scripts }) });
    const words = (command: string) => suiteForCommand(command, workspace).arguments?.join("|");
    expect(words("npm test -- 'a b'")).toBe("A=1|jest|a b");
    expect(words("npx vitest run src --reporter dot")).toBe("vitest|src");
    const opaque = [
      "npm run both",
      "npm run built",
      "jest || true",
      "jest $X",
      "jest\ntrue",
      "jest --listTests",
      "node a.js",
      "tools/jest",
      "npm test -w a",
    ];
    expect(opaque.filter(words)).toEqual([]);
  });
});

it.each([
  [{}, undefined, "node:test", 0],
  [{ "jest.config.ts": "" }, undefined, "jest", 0],
  [{ "package.json": '\ufeff{"jest": {}}' }, undefined, "jest", 0],
  [{ "package.json": '{"devDependencies": {"vitest": "4"}}' }, undefined, "vitest", 0],
  [{ "jest.config.js": "", ...withScript("tsc && vitest run") }, undefined, "vitest", 0],
  [{ "jest.config.js": "", "app/vitest.config.ts": "" }, undefined, "vitest", 0],
  [{ "jest.config.js": "" }, " Vitest", "vitest", 0],
  [{ "jest.config.js": "" }, "node:test", "node:test", 0],
  [{ "jest.config.js": "" }, "karma", "jest", 1],
])("chooses the framework for %j, asked for %s", async (files, asked, expected, warnings) => {
  const { root } = await workspaceOf(files);
  const said: string[] = [];
  expect(chooseJavaScriptFramework(root, asked, (message) => said.push(message), ["app/src/a.ts"])).toBe(expected);
  expect(said).toHaveLength(warnings);
});

it("falls back on node:test where the configured framework is not installed", () => {
  const said: string[] = [];
  const root = folderWith({ "jest.config.js": "" });
  expect(chooseJavaScriptFramework(root, undefined, (message) => said.push(message))).toBe("node:test");
  expect(said).toEqual(["jest is not installed in the project. Using node:test."]);
});
