import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { asset } from "../../src/run/assets.ts";
import { project } from "../e2e/cli.ts";
import { screenshot, tabTo, visit } from "./browser.ts";

const agent = ["--agent-command", `"${process.execPath}" "${asset("examples/gift-cards/agent.mjs")}"`];

it("gates, runs, revises, reopens and completes the tabs of a test design", async () => {
  const { root, xiyou } = project({ "r.md": readFileSync(asset("examples/gift-cards/requirements.md")) });
  const { json } = await xiyou("design-tests", "r.md", "--until", "analysis", "--json", ...agent);
  const { page, faults, close } = await visit(root, agent);
  try {
    await page.evaluate((id) => location.assign(`#/design/${id}`), json.id);
    const tab = (name: string, status: string) => page.getByRole("tab", { name: `${name} ${status}` });
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const isIdle = () => page.locator(".heading .busy").waitFor({ state: "detached" });

    await tabTo(tab("requirements", "complete"));
    expect(await page.getByRole("tab").count()).toBe(6);
    await page.keyboard.press("End");
    await page.getByText("It builds on review, which is not complete.").waitFor();
    const refused = await page.evaluate(async (id) => {
      const post = { method: "POST", headers: { "content-type": "application/json" }, body: '{"tab":"plan"}' };
      const outside = `/api/runs/${id}/design/view?path=${encodeURIComponent("versions/../../../../r.md")}`;
      return [(await fetch(`/api/runs/${id}/design/run`, post)).status, (await fetch(outside)).status];
    }, json.id);
    expect(refused).toEqual([409, 404]);

    await tab("design", "waiting").click();
    await press("Run");
    await tab("design", "complete").waitFor();
    await isIdle();
    await page.getByLabel("Instruction").fill("<img src=x onerror=alert(1)>");
    await page.getByLabel("Only items where").fill("domain=D2");
    await press("Revise");
    await page.getByText("changed: TC6, TC7, TC8, TC9").waitFor();
    await page.getByText("A card is redeemed once (<img src=x onerror=alert(1)>)").waitFor();
    await screenshot(page, "design-cases");
    await press("cases.mmd");
    await page.locator(".tree").getByText("TC6 P0 A card is redeemed once (<img").last().waitFor();

    await isIdle();
    await tab("analysis", "complete").click();
    await press("platform-matrix.md");
    await page.getByRole("cell", { name: "Bank card or Apple Pay" }).waitFor();
    await press("Reopen");
    await tab("design", "stale").waitFor();
    await screenshot(page, "design-analysis");
    await press("Complete as it is");
    await tab("design", "complete").waitFor();
    expect(faults).toEqual([]);
  } finally {
    await close();
  }
});
