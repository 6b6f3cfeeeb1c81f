import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { asset } from "../../src/run/assets.ts";
import { project } from "../e2e/cli.ts";

const requirements = readFileSync(asset("examples/gift-cards/requirements.md"), "utf8");
const agent = ["--agent-command", `"${process.execPath}" "${asset("examples/gift-cards/agent.mjs")}"`];
const command = ["design-tests", "需求.md", "--work-dir", "out", "--json"];

it("says at once that it needs a mind", async () => {
  const { code, stderr } = await project({ "需求.md": requirements }).xiyou(...command);
  expect([code, stderr]).toEqual([2, expect.stringContaining("needs a model or an outside agent")]);
});

it("designs from a file as Windows saves it, and revises within a filter", async () => {
  const { xiyou, read } = project({ "需求.md": `\uFEFF${requirements.replaceAll("\n", "\r\n")}` });
  expect(JSON.parse((await xiyou(...command, ...agent)).stdout).status).toBe("delivered");
  expect(read("out/artifacts/traceability.md")).toMatch(/R1.*TC1/);
  const before = parse(read("out/artifacts/cases.yaml")).cases;

  const revision = ["--revise", "design", "--filter", "domain=D2", "--instruction", "退款"];
  expect((await xiyou(...command, ...agent, ...revision)).code).toBe(0);
  const expected = before.map((each) => (each.domain === "D2" ? { ...each, title: `${each.title} (退款)` } : each));
  expect(expected).not.toEqual(before);
  expect(parse(read("out/artifacts/cases.yaml")).cases).toEqual(expected);
  expect(read("out/artifacts/plan.md")).not.toContain("up to date");
});

it("fails the phase that quotes what the document does not say, and starts no later one", async () => {
  const { xiyou } = project({ "需求.md": "# 礼品卡\n\n用户可以购买礼品卡。\n" });
  const { code, stdout } = await xiyou(...command, ...agent, "--max-retries", "0");
  const [first, ...later] = JSON.parse(stdout).phases;
  expect([code, first.status, first.summary]).toEqual([1, "failed", expect.stringContaining("R1")]);
  expect(new Set(later.map(({ status }) => status))).toEqual(new Set(["waiting"]));
});
