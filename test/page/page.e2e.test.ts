import { appendFileSync, readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { flatEvens, flatGrade, grades, project } from "../e2e/cli.ts";
import { screenshot, tabTo, type Visit, visit } from "./browser.ts";

const markup = "<img src=x onerror=alert(1)>";
const file = `${markup}/grades.py`;
const example = (name) => readFileSync(`examples/postage/${name}`, "utf8");
const work = project({
  [file]: grades,
  "old/grade.py": flatGrade,
  "new/grade.py": flatGrade.replace(">= 90", "> 90"),
  "postage.py": example("postage.py"),
  "test_postage.py": example("test_postage.py"),
});

const edit = `if grep -q "by weight" "$H/card-$XIYOU_ATTEMPT"; then sh "$H/postage.sh"; sh "$H/postage.sh"
else cp "$H/grades.py" '${file}'; fi`;
// The agent holds each run until the test lets it go on, so that "mid-run" does not depend on timing.
const agent = work.agent(`while [ ! -e "$H/go" ]; do sleep 0.1; done\n${edit}`, {
  "grades.py": `${flatGrade}\n\n${flatEvens}`,
  "postage.sh": example("agent.sh"),
});

let session: Visit;
let page: Visit["page"];
beforeAll(async () => {
  session = await visit(work.root, agent);
  page = session.page;
});
afterAll(() => session?.close());
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await screenshot(page, `failed-${task.id}`);
  expect(session.faults).toEqual([]);
  expect(await page.locator("img[src=x]").count()).toBe(0);
});

const role = (kind, name) => page.getByRole(kind, { name });

async function press(target, key = "Enter") {
  await tabTo(target);
  await page.keyboard.press(key);
}

async function type(label, text) {
  await tabTo(page.getByLabel(label, { exact: true }));
  await page.keyboard.insertText(text);
}

async function newRun(stepsRight) {
  await press(role("link", "New run"));
  await tabTo(role("radio", /^Refactor/));
  for (let step = 0; step < stepsRight; step++) await page.keyboard.press("ArrowRight");
}

/** Fails if the page is wider than a phone. */
async function pictures(name) {
  await screenshot(page, name);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await screenshot(page, `${name}-narrow-dark`);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(390);
  await page.setViewportSize({ width: 1280, height: 860 });
  await page.emulateMedia({ colorScheme: "light" });
}

it("names a path that does not exist, and keeps what was typed", async () => {
  await role("heading", "No runs yet").waitFor();
  await pictures("empty");
  await newRun(0);
  await type("Files or folders", "missing.py");
  await press(role("button", "Start run"));
  expect(await page.getByRole("alert").textContent()).toContain("missing.py");
  expect(await page.getByLabel("Files or folders").inputValue()).toBe("missing.py");
  await pictures("start");
});

it("follows a refactor through a reload to its result, by keyboard alone", async () => {
  await type("Files or folders", "");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(file);
  await press(page.getByText("More options"));
  await type("Time budget", "300ms");
  await press(role("button", "Start run"));

  const lane = role("region", "Wukong");
  await lane.getByRole("listitem").first().waitFor();
  const firstLine = await lane.getByRole("listitem").first().textContent();
  await page.reload();
  expect(await lane.getByRole("listitem").first().textContent()).toBe(firstLine);
  expect(await lane.locator("header").textContent()).toMatch(/thinking|acting/);

  // Rules and agents stay within their rights, so the log is given the line that a model's overreach would leave.
  const refusal = { time: new Date(), type: "refusal", role: "wukong", stack: [], reason: `May not read ${markup}` };
  appendFileSync(
    `${work.root}/.xiyou/runs/${page.url().split("/").at(-1)}/events.jsonl`,
    `${JSON.stringify(refusal)}\n`,
  );
  expect(await role("log", "What Wukong was refused").textContent()).toContain(refusal.reason);
  await pictures("live");

  work.write("../go", "");
  expect(await role("region", "Verdict").textContent()).toContain("Delivered");
  await role("img", /complexity/i).evaluate((chart: HTMLImageElement) => chart.decode());
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toContain(file);
  await pictures("result");
});

it("shows the counterexample of two versions that differ", async () => {
  await newRun(1);
  await type("Before", "old/grade.py");
  await type("After", "new/grade.py");
  await press(role("button", "Start run"));
  await role("heading", "Differs").waitFor();
  expect(await role("region", "Differences").textContent()).toMatch(/grade\(90(\.0)?\).*top.*pass/s);
  await pictures("differs");
});

it("asks Clarify's questions, and shows develop's tests, diff and zip", async () => {
  await newRun(2);
  await type("Goal", `Charge postage by weight ${markup}`);
  await press(role("button", "Start run"));
  await role("region", "Clarify").waitFor();
  await pictures("clarify");
  await tabTo(role("region", "Clarify").getByRole("textbox"));
  await page.keyboard.insertText("postage.py");
  await press(page.getByLabel("Accept the proposals"), "Space");
  await press(role("button", "Answer"));

  await role("heading", "Delivered").waitFor();
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toContain(markup);
  expect(
    await role("region", /^Tests$/)
      .getByRole("row")
      .nth(1)
      .textContent(),
  ).toMatch(/failedpassed$/);
  await pictures("develop");

  await press(role("link", "Diff"));
  await page.reload();
  const changed = role("region", "Changes to postage.py").getByRole("row").filter({ hasText: "840" });
  expect(await changed.textContent()).toMatch(/−\s+return 0\d+\+\s+return 490 if grams/);
  await pictures("diff");

  const [download] = await Promise.all([page.waitForEvent("download"), press(role("link", "Download the zip"))]);
  expect(Object.keys(unzipSync(readFileSync(await download.path()))).join()).toContain("changes.patch");
});

it("cancels a run, and offers to resume it", async () => {
  work.run("rm", "../go");
  await newRun(0);
  await type("Files or folders", "old/grade.py");
  await press(role("button", "Start run"));
  await role("region", "Wukong").waitFor();
  await press(role("button", "Cancel run"));
  await press(role("button", "Yes, cancel it"));
  await role("button", "Resume").waitFor();
  await press(role("link", /^Runs$/));
  await role("link", file).waitFor();
  await pictures("runs");
});

it("says why a task waits, and approves, cancels and retries it", async () => {
  const refactor = { workflow: "refactor", options: { paths: ["old/grade.py"] } };
  const tasks = [
    { task_id: "first", title: `Tidy the grades ${markup}`, approval: true, ...refactor },
    { task_id: "second", title: "Tidy them again", depends_on: ["first"], ...refactor },
  ];
  work.write("tasks.json", JSON.stringify(tasks));
  expect((await work.xiyou("tasks", "add", "tasks.json")).code).toBe(0);
  await press(role("link", /^Queue$/));
  const second = page.getByRole("listitem").filter({ hasText: "Tidy them again" });
  expect(await second.textContent()).toMatch(/waiting.*first/s);
  await pictures("queue");
  await press(role("button", "Approve first"));
  await page.getByText("ready", { exact: true }).waitFor();
  await press(role("button", "Cancel first"));
  await page.keyboard.press("Enter");
  await second.getByText("blocked", { exact: true }).waitFor();
  await press(role("link", markup));
  await press(role("button", "Retry first"));
  await page
    .getByRole("status")
    .getByText(/ready|awaiting approval/)
    .waitFor();
  await pictures("task");
});

it("plans a task, and queues it only when told to", async () => {
  const queued = async () => (await work.xiyou("tasks", "list", "--json")).stdout;
  await press(role("link", /^Queue$/));
  await press(role("link", "Plan a task"));
  await type("Task", "Refactor postage.py");
  await page.keyboard.press("Control+Enter");
  await role("heading", "Recommended: refactor").waitFor();
  await pictures("plan");
  expect(await queued()).not.toContain("postage.py");
  await press(role("button", "Add to the queue"));
  await role("link", "Refactor postage.py").waitFor();
});

it("says so when a run, or the server, is gone", async () => {
  await page.goto(new URL("#/runs/no-such-run", page.url()).href);
  expect(await page.getByRole("alert").textContent()).toContain("no-such-run");
  await page.context().setOffline(true);
  await press(role("link", /^Runs$/));
  await page.getByRole("alert").getByText("does not answer").waitFor();
  await page.context().setOffline(false);
  await role("link", file).waitFor();
});
