import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { asset } from "../../src/run/assets.ts";
import { flatEvens, flatGrade, grades, project } from "../e2e/cli.ts";
import { wire } from "../models/wire.ts";
import { screenshot, visit } from "./browser.ts";

const requirements = readFileSync(asset("examples/gift-cards/requirements.md"));
const designer = `"${process.execPath}" "${asset("examples/gift-cards/agent.mjs")}"`;

async function open(root: string, flags: string[]) {
  const { page, faults, close } = await visit(root, flags);
  onTestFinished(async () => {
    await close();
    expect(faults).toEqual([]);
  });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const start = async (workflow: string, fields: Record<string, string>, ticks: string[] = []) => {
    await page.getByRole("link", { name: "New run" }).click();
    await page.getByText(workflow, { exact: true }).click();
    await page.getByText("More options").click();
    for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
    for (const label of ticks) await page.getByLabel(label).check();
    await screenshot(page, `form-${workflow}`);
    await press("Start run");
  };
  return { page, press, start, heading: (name: string) => page.getByRole("heading", { name, exact: true }).waitFor() };
}

it("sends nothing to a costly model until that is approved, and resumes the run after a cancel", async () => {
  const { root, home, write, xiyou } = project({ "grades.py": grades, "r.md": requirements });
  const design = await xiyou("design-tests", "r.md", "--until", "requirements", "--json", "--agent-command", designer);
  write("../config/xiyou/models.yaml", 'prices: {"openai:dear": {input: 10000, output: 10000}}');
  vi.stubEnv("XDG_CONFIG_HOME", join(home, "config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  let isHeld = true;
  const model = await wire(() => (isHeld ? { hang: true } : `\`\`\`python\n${flatGrade}\`\`\``));
  const { page, press, start, heading } = await open(root, [
    "--model",
    "openai:dear",
    "--base-url",
    model.url(),
    "--approve-cost",
    "1",
  ]);
  const request = { "Files or folders": "grades.py", "Only these functions": "grade", "Time budget": "300ms" };

  await start("Refactor", request);
  expect(await page.getByRole("region", { name: "Approval" }).textContent()).toMatch(/estimate of \$\d+/);
  await screenshot(page, "approval");
  await press("Decline");
  await page.getByText("declined, so nothing was sent").first().waitFor();
  await screenshot(page, "declined");
  await page.evaluate((id) => location.assign(`#/design/${id}/analysis`), design.json.id);
  await press("Run");
  await heading("This run needs your approval");
  await screenshot(page, "design-approval");
  await press("Decline");
  await page.locator(".heading .busy").waitFor({ state: "detached" });
  expect(model.seen).toEqual([]);

  await start("Refactor", request);
  await press("Approve");
  await vi.waitUntil(() => model.seen.length > 0, 60_000);
  const lane = page.getByRole("log", { name: "What Tang Seng did" });
  await page.getByText("Asks its model.").waitFor();
  expect(await lane.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight)).toBeLessThan(24);
  await press("Cancel run");
  await press("Yes, cancel it");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await screenshot(page, "interrupted");
  isHeld = false;
  await press("Resume");
  await press("Approve");
  await heading("Delivered");
});

it("starts optimize and a test design from their forms", async () => {
  const work = project({
    "grades.py": grades,
    "size.py": "import grades\nprint(-len(grades.evens.__code__.co_varnames))\n",
    "需求 1.md": requirements,
  });
  const agent = work.agent(
    `if [ -e grades.py ] && grep -q Shorten "$H/card-$XIYOU_ATTEMPT"; then cp "$H/short.py" grades.py
else ${designer} < "$H/card-$XIYOU_ATTEMPT"; fi`,
    { "short.py": grades.replace(/def evens.*/s, flatEvens) },
  );
  const { page, start, heading } = await open(work.root, agent);

  await start("Design tests", { "Requirements documents": "需求 1.md", "What to focus on": "Refunds" });
  await heading("Delivered");
  await screenshot(page, "designed");
  await page.getByRole("link", { name: "Open its phases" }).click();
  await page.getByRole("tab", { name: "design complete" }).waitFor();

  const fields = {
    Goal: "Shorten evens",
    "Files it may change": "grades.py",
    "Benchmark command": "python3 size.py",
    "Target score": "-2",
    "Time budget": "2m",
  };
  await start("Optimize", fields, ["A higher score is better", "Accept every proposal"]);
  await page.getByText("The target of -2 is met.").waitFor();
});
