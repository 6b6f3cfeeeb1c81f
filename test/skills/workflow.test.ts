import { mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { changesBetween, renumberings, scopeFaults } from "../../src/phases/items.ts";
import { readWorkflow } from "../../src/phases/read.ts";
import { put } from "./installed.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-phases-")));
put(folder, { "g.md": "Guide.", "bad.json": '{"type": "thing"}' });
symlinkSync("..", join(folder, "up"));
afterAll(() => rmSync(folder, { recursive: true }));

const skill = { name: "demo", description: "", folder, origin: "project" as const, frontMatter: {}, isWorkflow: true };
const phase = (name, more = {}) => ({ name, guide: "g.md", artifact: `${name}.yaml`, ...more });

test.each([
  ["a cycle: a needs b needs a", [phase("a", { needs: ["b"] }), phase("b", { needs: ["a"] })]],
  ["phase a: it needs c, which is no phase", [phase("a", { needs: ["c"] })]],
  ["two phases have this name", [phase("a"), phase("a")]],
  ["b saves a.yaml too", [phase("a"), phase("b", { artifact: "a.yaml" })]],
  ["../g.md leaves the skill's folder", [phase("a", { guide: "../g.md" })]],
  ["up/g.md leaves the skill's folder", [phase("a", { guide: "up/g.md" })]],
  ["../x.py leaves the skill's folder", [phase("a", { checks: [{ run: ["python3", "../x.py"] }] })]],
  ["phases.0.artifact: give a file's name", [phase("a", { artifact: "../a.md" })]],
  ["the file no.md does not exist", [phase("a", { guide: "no.md" })]],
  ["bad.json is not a JSON Schema", [phase("a", { schema: "bad.json" })]],
  ["nothing makes a.yaml", [phase("a", { guide: undefined })]],
  ['"need"', [phase("a", { need: [] })]],
  ["this xiyou reads `version: 1`", [phase("a")], 2],
])("a workflow is refused: %s", (message, phases, version = 1) => {
  put(folder, { "workflow.yaml": JSON.stringify({ version, phases }) });
  expect(() => readWorkflow(skill)).toThrow(message);
});

test("a skill with no workflow is one phase", () => {
  expect(readWorkflow({ ...skill, isWorkflow: false }).phases).toMatchObject([
    { skill: "demo", artifact: "result.md" },
  ]);
});

const [a, b, c] = [
  { id: "A", on: ["web"], text: "a" },
  { id: "B", on: ["web", "ios"], text: "b" },
  { id: 3, text: "c" },
];
const before = { title: "Cases", cases: [a, b, c] };
const faults = (change) => scopeFaults(before, { ...before, ...change }, { on: ["ios"] }).join("\n");

test("a scoped revision may add, change and remove within its filter", () => {
  expect(faults({ cases: [a, c, { id: "D", on: "ios" }] })).toBe("");
  expect(faults({ cases: [a, { ...b, on: [] }, c] })).toBe("");
  expect(changesBetween([a, b], [{ ...b, text: "" }, c])).toEqual({ added: ["3"], changed: ["B"], removed: ["A"] });
});

test.each([
  ["A is outside the filter on=ios, but was changed", { cases: [{ ...a, on: ["ios"] }, b, c] }],
  ["3 is outside the filter on=ios, but was removed", { cases: [a, b] }],
  ["The new item D does not match", { cases: [a, b, c, { id: "D" }] }],
  ["another order", { cases: [c, b, a] }],
  ['In "cases"', { cases: [a, b, { ...c, id: "3" }] }],
  ['In "cases"', { cases: [a, b, c, { text: "no id" }] }],
  ['In "title"', { title: "Other" }],
])("a scoped revision is refused: %s", (message, change) => {
  expect(faults(change)).toContain(message);
});

test("closing the gap that a removed item leaves is renumbering, unless the ids are another phase's", () => {
  const after = [{ ...b, id: "A" }];
  expect(renumberings([a, b], after, new Set())).toEqual(["B was renumbered as A. Keep its id."]);
  expect(renumberings([a, b], after, new Set(["A"]))).toEqual([]);
  expect(renumberings([a, b], [a, b, { ...b, id: "C" }], new Set())).toEqual([]);
});
