import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ledgerPath } from "../../src/run/runs.ts";
import { asNewUser, put, skillText } from "./installed.ts";

const { runSkill, completePhase, phasesOf, reopenPhase }: typeof import("../../src/index.ts") = await import(
  new URL("../../dist/index.js", import.meta.url).href
);

const top = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-workflow-")));
const cwd = join(top, "project");
const cli = join(import.meta.dirname, "../../dist/cli.js");
const start = (...args) => execa("node", [cli, ...args, "--json"], { cwd, reject: false });
const xiyou = async (...args) => JSON.parse((await start(...args)).stdout);
const read = (path) => readFileSync(join(cwd, path), "utf8");
const statuses = (phases) => phases.map(({ status, versions }) => `${status} ${versions.length}`);

const soup = { id: "D1", course: "starter", price: 4 };
const stew = { id: "D2", course: "main", price: 9 };
const dishes = (...items) => JSON.stringify({ dishes: items });
// The agent copies whichever answer the test has laid out for its phase.
const agentCommand = `sh ${join(top, "agent.sh")}`;
const answer = (text) => put(top, { dishes: text });
const menu = (workDir, more = {}) => runSkill({ cwd, name: "menu", workDir, agentCommand, maxRetries: 0, ...more });

beforeAll(async () => {
  asNewUser(join(top, "home"));
  put(top, {
    "agent.sh": `cd ${top}; . ./hook; cp "$XIYOU_PHASE" "$XIYOU_ARTIFACT"`,
    hook: "",
    wine: "Red.",
    pick: "menu",
  });
  put(cwd, { "package.json": "{}", "brief.md": "A small menu." });
  put(join(cwd, ".agents/skills/menu"), {
    "SKILL.md": skillText("menu"),
    "dishes.json": JSON.stringify({ type: "object", required: ["dishes"] }),
    "total.cjs": `const { artifacts, memory } = JSON.parse(require("fs").readFileSync(0));
      const total = artifacts.dishes.dishes.reduce((sum, { price }) => sum + price, 0);
      console.log(JSON.stringify({ files: { "total.json": JSON.stringify({ total, memory }) }, remember: [total] }));`,
    "workflow.yaml": `version: 1
inputs: required
phases:
  - { name: total, needs: [dishes, wine], artifact: total.json, prepare: [{ run: [node, total.cjs] }] }
  - { name: dishes, guide: SKILL.md, artifact: dishes.yaml, schema: dishes.json }
  - { name: wine, guide: SKILL.md, artifact: wine.md }`,
  });
  expect((await start("skills", "approve", "menu")).exitCode).toBe(0);
});

afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(top, { recursive: true });
});

test("a folder with a script is run, revised within a filter, edited by its owner and redone", async () => {
  await expect(runSkill({ cwd, name: "menu" })).rejects.toThrow("needs a model or an outside agent");
  await expect(menu("out")).rejects.toThrow("needs a document");
  expect(existsSync(join(cwd, "out"))).toBe(false);

  answer("{}");
  const failed = await menu("out", { inputs: ["brief.md"] });
  expect(failed.summary).toContain("must have required property 'dishes'");
  expect(statuses(failed.phases)).toEqual(["failed 0", "complete 1", "waiting 0"]);
  expect(failed.phases[2].summary).toBe("It needs dishes, which has failed.");

  answer(dishes(soup, stew));
  expect(statuses((await menu("out")).phases)).toEqual(["complete 1", "complete 1", "complete 1"]);
  expect(JSON.parse(read("out/artifacts/total.json"))).toEqual({ total: 13, memory: [] });

  const revision = { revise: "dishes", instruction: "Add a main.", filter: { course: ["main"] } };
  await expect(menu("out", { ...revision, filter: { course: ["sweet"] } })).rejects.toThrow("matches nothing");
  answer(dishes({ ...soup, price: 5 }, stew));
  expect((await menu("out", revision)).summary).toContain("D1 is outside the filter course=main, but was changed");
  expect(read("out/artifacts/dishes.yaml")).toBe(dishes(soup, stew));

  answer(dishes(soup, { ...stew, price: 10 }, { id: "D3", course: "main", price: 6 }));
  const revised = await menu("out", revision);
  expect(revised.changes.dishes).toEqual({ added: ["D3"], changed: ["D2"], removed: [] });
  expect(statuses(revised.phases)).toEqual(["complete 2", "complete 1", "complete 2"]);
  expect(JSON.parse(read("out/artifacts/total.json"))).toEqual({ total: 20, memory: [13] });
  expect(read("out/versions/dishes/v1/dishes.yaml")).toBe(dishes(soup, stew));

  expect(statuses(reopenPhase(join(cwd, "out"), "dishes"))).toEqual(["waiting 2", "complete 1", "stale 2"]);
  const byHand = (phase) => completePhase({ cwd, workDir: "out", phase });
  expect((await byHand("total")).summary).toContain("It needs dishes, which is waiting.");
  put(cwd, { "out/artifacts/dishes.yaml": dishes(soup, soup) });
  await expect(menu("out")).rejects.toThrow("dishes.yaml was edited");
  expect((await byHand("dishes")).summary).toContain("The id D1 is used more than once.");
  put(cwd, { "out/artifacts/dishes.yaml": dishes(soup) });
  expect(statuses((await byHand("dishes")).phases)).toEqual(["complete 3", "complete 1", "stale 2"]);

  put(cwd, { "brief.md": "A larger menu." });
  expect(statuses((await menu("out", { until: "wine" })).phases)).toEqual(["stale 3", "complete 2", "stale 2"]);
  answer(dishes({ ...soup, id: "D7" }));
  expect((await menu("out")).summary).toContain("D1 was renumbered as D7");
  const redone = await menu("out", { redo: true });
  expect(redone.phases.map(({ versions }) => versions.at(-1)?.mode)).toEqual(["redo", "redo", "redo"]);
}, 60_000);

test("phases run side by side, and a killed run for a goal resumes without redoing one", async () => {
  answer(dishes(soup, stew));
  put(top, { hook: 'while [ "$XIYOU_PHASE" = dishes ] && [ -f hold ]; do sleep 0.1; done', hold: "" });
  const flags = ["--goal", "Plan a dinner", "--agent-command", agentCommand, "--work-dir", "killed"];
  const running = start("skills", "run", "brief.md", ...flags);
  try {
    const now = () => expect(statuses(phasesOf(join(cwd, "killed")))).toEqual(["running 0", "complete 1", "waiting 0"]);
    await vi.waitFor(now, { timeout: 30_000 });
  } finally {
    running.kill("SIGKILL");
    rmSync(join(top, "hold"));
    await running;
  }
  const resumed = await xiyou("resume", "killed");
  expect(resumed).toMatchObject({ status: "delivered", skill: "menu", goal: "Plan a dinner", inputs: ["brief.md"] });
  expect(statuses(resumed.phases)).toEqual(["complete 1", "complete 1", "complete 1"]);
  expect(read("killed/artifacts/wine.md")).toBe("Red.");
  expect((await xiyou("skills", "phases", "killed")).phases).toEqual(resumed.phases);
}, 60_000);

test("an interrupted revision whose input has changed is finished, then brought up to date", async () => {
  put(top, { hook: "" });
  answer(dishes(soup, stew));
  await menu("late", { inputs: ["brief.md"], until: "dishes" });
  const revision = { revise: "dishes", instruction: "Dearer.", filter: { course: ["main"] }, until: "dishes" };
  const file = relative(cwd, ledgerPath(join(cwd, "late")));
  const ledger = JSON.parse(read(file));
  Object.assign(ledger.phases[0], { status: "running", order: { mode: "revision", filter: revision.filter } });
  put(cwd, { [file]: JSON.stringify(ledger), "brief.md": "Another menu." });
  await expect(menu("late", revision)).rejects.toThrow("inputs of phase dishes have changed");
  answer(dishes(soup, { ...stew, price: 10 }));
  const { phases, changes } = await menu("late", { until: "dishes" });
  expect(statuses(phases)[0]).toBe("complete 3");
  expect(changes.dishes).toEqual({ added: [], changed: ["D2"], removed: [] });
}, 60_000);

test("validate checks a workflow, and show names the skill's own folder", async () => {
  put(cwd, { "draft/SKILL.md": skillText("draft"), "draft/workflow.yaml": "version: 1\nphases: []" });
  expect((await xiyou("skills", "validate", "draft")).faults).toEqual([expect.stringContaining("workflow.yaml")]);
  expect((await xiyou("skills", "show", "menu")).folder).toBe(join(cwd, ".agents/skills/menu"));
}, 60_000);
