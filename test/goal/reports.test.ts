import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { testRows } from "../../reports/goal/facts.ts";
import { renderGoalReports } from "../../reports/goal/render.ts";
import { renderGoalSummary } from "../../reports/goal/terminal.ts";
import { makePatch } from "../../reports/patch.ts";
import { applyRun } from "../../src/run/apply.ts";
import { sha256 } from "../../src/run/files.ts";
import { project } from "../e2e/cli.ts";
import { developed, optimized } from "./records.ts";

const evidence = { original: {}, result: {}, logs: { "attempts/baseline/tests.log": "<b>raw</b> ```" } };
const textsOf = async (record) =>
  Object.fromEntries((await renderGoalReports(record, evidence)).map(({ path, bytes }) => [path, Buffer.from(bytes)]));

it("shows the same tests at baseline and at the end, open failures first", () => {
  expect(testRows(developed())).toEqual([
    { id: "t/new.py::b", before: "failed", after: "failed" },
    { id: "t/old.py::gone", before: "passed", after: "missing" },
    { id: "t/new.py::a", before: "failed", after: "passed" },
    { id: "t/old.py::c", before: "passed", after: "passed" },
  ]);
  const summary = renderGoalSummary(developed(), { color: false });
  expect(summary).toMatch(/passed at baseline +2 of 4\n +passed at the end +2 of 4/);
  expect(summary).toContain("t/new.py::b: AssertionError: 1 != 2");
  expect(summary).not.toContain("xiyou apply");
});

it("keeps a goal and raw output as text", async () => {
  const files = await textsOf(developed('<script>"x"</script> | \u001b[2J'));
  for (const name of ["report.html", "restructuring-report.md", "README.md"]) {
    expect(String(files[name])).not.toContain("<script>");
    expect(String(files[name])).not.toContain("\u001b");
  }
  expect(String(files["report.html"])).toContain("&lt;b&gt;raw");
});

it.for([0, 6, 100])("charts %i attempts", async (length) => {
  const files = await textsOf(optimized(length));
  expect(files["charts/process.png"].subarray(1, 4).toString()).toBe("PNG");
  expect(String(files["restructuring-report.md"])).toContain("![Score by attempt](charts/process.png)");
  expect(String(files["report.html"]).match(/attempts\/\d+/g) ?? []).toHaveLength(length);
});

it("works out the gain from the final measurement, as the status does", () => {
  const summary = (record) => renderGoalSummary(record, { color: false });
  expect(summary(optimized(6))).toMatch(/when kept +0\.9\n +measured again +0\.92 \(-54\.0%\)/);
  expect(summary({ ...optimized(6), final: undefined })).toMatch(/best verified +0\.9 \(-55\.0%\)/);
});

const versions = [
  { path: "new dir/added.py", after: "a\n" },
  { path: "empty.py", after: "" },
  { path: "gone.py", before: "b\n" },
  { path: "kept.py", before: "c\n", after: "d\n" },
];

function expectApplied({ root, read }) {
  expect([read("new dir/added.py"), read("empty.py"), read("kept.py")]).toEqual(["a\n", "", "d\n"]);
  expect(existsSync(join(root, "gone.py"))).toBe(false);
}

it("writes a patch that adds and removes files", () => {
  const place = project({ "gone.py": "b\n", "kept.py": "c\n" });
  const bytes = (text) => (text === undefined ? undefined : Buffer.from(text));
  const input = makePatch(
    versions.map(({ path, before, after }) => ({ path, before: bytes(before), after: bytes(after) })),
  );
  execFileSync("git", ["apply"], { cwd: place.root, input });
  expectApplied(place);
});

it("applies added and removed files, unless one is in the way or tests fail", async () => {
  const saved = versions.flatMap(({ path, after }) => (after === undefined ? [] : [[`out/code/${path}`, after]]));
  const place = project({ "gone.py": "b\n", "kept.py": "c\n", "empty.py": "mine", ...Object.fromEntries(saved) });
  const [{ root }, hash] = [place, (text) => (text === undefined ? null : sha256(text))];
  const files = versions.map(({ path, before, after }) => ({
    path,
    originalHash: hash(before),
    resultHash: hash(after),
  }));
  const workDir = join(root, "out");
  const apply = (status) => {
    mkdirSync(workDir, { recursive: true });
    writeFileSync(join(workDir, "result.json"), JSON.stringify({ ...developed(), status, root, workDir, files }));
    return applyRun(workDir);
  };
  await expect(apply("needs-human")).rejects.toThrow("with tests that fail");
  await expect(apply("delivered")).rejects.toThrow("empty.py has changed");
  expect(place.read("gone.py")).toBe("b\n");
  execFileSync("rm", [join(root, "empty.py")]);
  await apply("delivered");
  expectApplied(place);
});
