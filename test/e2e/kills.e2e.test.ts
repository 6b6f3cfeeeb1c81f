import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { allProcesses, readProc } from "../../sandbox/process-tree.ts";
import { Random } from "../../src/explore/inputs/random.ts";
import { project, quick } from "./cli.ts";
import { committed, fee, sameFee, wrongFee } from "./committed.ts";

/** XIYOU_KILLS=20 kills each workflow at 20 moments. */
const kills = Number(process.env.XIYOU_KILLS ?? 1);

const feeTest = `import unittest
from fee import fee


class FeeTest(unittest.TestCase):
    def test_child(self):
        self.assertEqual(fee(17), 0)

    def test_adult(self):
        self.assertEqual(fee(18), 5)
`;

/** `events` is about how many a whole run logs. */
const workflows = {
  develop() {
    const made = project({ "fee.py": wrongFee, "test_fee.py": feeTest });
    const agent = made.agent(`cp "$H/good" fee.py`, { good: sameFee });
    const words = ["develop", "Charge from 18", "--editable", "fee.py", "--yes", ...agent];
    return { made, words, events: 125, result: { status: "delivered" }, files: { "code/fee.py": sameFee } };
  },
  optimize() {
    const made = project({ "package.json": "{}", "page.txt": "x".repeat(50), "bench.sh": "wc -c < page.txt\n" });
    const terms = ["--benchmark", "sh bench.sh", "--editable", "page.txt", "--target", "30", "--yes"];
    const words = ["optimize", "Shrink it", ...terms, ...made.agent(`printf '%020d' 0 > page.txt`)];
    const result = { status: "delivered", baseline: { score: 50 }, final: { score: 20 }, attempts: [{ score: 20 }] };
    return { made, words, events: 108, result, files: { "code/page.txt": "0".repeat(20) } };
  },
  "design-tests"() {
    const made = project({ "spec.md": readFileSync("examples/gift-cards/requirements.md") });
    const agent = `"${process.execPath}" "${process.cwd()}/examples/gift-cards/agent.mjs"`;
    const phases = expect.toSatisfy((all) => all.every(({ versions }) => versions.length === 1));
    const files = { "artifacts/traceability.md": expect.stringMatching(/R1.*TC1/) };
    const words = ["design-tests", "spec.md", "--agent-command", agent];
    return { made, words, events: 127, result: { status: "delivered", phases }, files };
  },
  verify() {
    const made = project({ "fee.py": fee, "new.py": sameFee });
    return { made, words: ["verify", "fee.py", "new.py", ...quick], events: 44, result: { status: "same" } };
  },
  pin() {
    const made = project({ "fee.py": fee });
    return { made, words: ["pin", "fee.py", ...quick], events: 37, result: { status: "passed" } };
  },
  gate() {
    const made = committed({ "fee.py": fee });
    made.write("fee.py", wrongFee);
    return { made, words: ["gate", "--base", "main", ...quick], events: 45, result: { status: "differs" } };
  },
};

function processesIn(folder: string) {
  const cwdOf = (pid: number) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`);
    } catch {
      return "";
    }
  };
  return allProcesses()
    .map((pid) => `${cwdOf(pid)} ${readProc(pid, "cmdline")}`)
    .filter((line) => line.includes(folder));
}

const random = new Random(11);
const moments = Object.keys(workflows).flatMap((name) =>
  Array.from({ length: kills }, (_, turn) => [name, Math.floor(((turn + random.next()) / kills) * 100)]),
);

describe.concurrent("after kill -9", () => {
  it.for(moments)("%s ends the same, from %i in 100 of its way", async ([name, percent]) => {
    const { made, words, events, result, files = {} } = workflows[name]();
    const { home, root, start, xiyou, has, read, leftovers } = made;
    const command = [...words, "--work-dir", "../out", "--json"];
    const { child, ended } = start(command);
    const logged = () => (has("../out/events.jsonl") ? read("../out/events.jsonl").split("\n").length : 0);
    // The first tenth stands for the time before the work folder is there.
    const isDue = () => (percent < 10 ? leftovers().length > 0 : logged() > (events * (percent - 10)) / 90);
    await vi.waitUntil(() => isDue() || child.exitCode !== null, { timeout: 90_000, interval: 2 });
    await setTimeout(4 * (percent % 10));
    child.kill("SIGKILL");
    await ended;
    await vi.waitFor(() => expect(processesIn(home)).toEqual([]), 20_000);

    const canResume = has("../out/.xiyou-state/run.json");
    const { json, stderr } = await (canResume ? xiyou("resume", "../out", "--json") : xiyou(...command));
    expect(json, stderr).toMatchObject(result);
    for (const [file, text] of Object.entries(files)) expect(read(`../out/${file}`)).toEqual(text);
    expect(made.events("../out").map(({ type }) => type)).toContain("start");
    const partial = readdirSync(home, { recursive: true }).filter((path) => path.endsWith(".xiyou-partial"));
    expect([partial, readdirSync(`${root}/../tmp`), processesIn(home)]).toEqual([[], [], []]);
  });
});
