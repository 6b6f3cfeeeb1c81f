import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { toMarkdown } from "../../reports/markdown.ts";
import { savedAgreement } from "../../src/goal/agreement.ts";
import { readAgreementFile } from "../../src/goal/agreement-file.ts";
import { answer } from "../../src/mcp/answer.ts";
import { loadLedger, phaseRecords } from "../../src/phases/ledger.ts";
import { recall, remember } from "../../src/phases/memory.ts";
import { openQueue } from "../../src/queue/index.ts";
import { readTaskFiles } from "../../src/queue/task-file.ts";
import { applyRun } from "../../src/run/apply.ts";
import { readConfig } from "../../src/run/config.ts";
import { EventLog } from "../../src/run/events.ts";
import { sha256 } from "../../src/run/files.ts";
import { finalRecord } from "../../src/run/find-run.ts";
import { loadManifest } from "../../src/run/manifest.ts";
import { markAsMadeHere, WorkFolder } from "../../src/run/work-folder.ts";
import { readSkill } from "../../src/skills/parse.ts";
import { refusalToLoad } from "../../src/skills/trust/index.ts";
import { removeSkill } from "../../src/skills/trust/remove.ts";
import { readLog } from "../../src/web/log.ts";
import { reportForPage } from "../../src/web/report.ts";
import { Runs } from "../../src/web/runs.ts";
import { filesIn, runSql, sample } from "./samples.ts";

const newer = (name: string) => `${name} has version 2, from a newer xiyou`;

afterEach(() => vi.unstubAllEnvs());

it("keeps absolute paths out of the samples", () => {
  const hasPath = (file) => /["' ]\/(tmp|home|root|usr|opt|var)\//.test(readFileSync(`test/samples/${file}`, "utf8"));
  expect(filesIn("test/samples").filter(hasPath)).toEqual([]);
});

it("reads xiyou.yaml, and blames the version for a newer one's keys", async () => {
  const { root, write } = sample("settings");
  expect(await readConfig(root)).toMatchObject({ maxRetries: 2, seed: 7, gate: { allowUnverified: true } });
  write("xiyou.yaml", "version: 2\nnovelty: true\n");
  await expect(readConfig(root)).rejects.toThrow(newer("xiyou.yaml"));
});

describe("result.json", () => {
  it.for([
    ["refactor", "evens.py"],
    ["verify", "is_adult(18)"],
    ["pin", "ages.py"],
    ["develop", "test_heavy_parcel"],
    ["optimize", "banner.py"],
  ])("of %s gives its report", async ([workflow, subject]) => {
    const record = await finalRecord(sample(`results/${workflow}`).out);
    expect(toMarkdown(reportForPage(record)).replaceAll("\\", "")).toContain(subject);
  });

  it("of a gate gives its findings", async () => {
    const { findings } = answer(await finalRecord(sample("results/gate").out));
    expect(JSON.stringify(findings)).toContain("is_adult(18)");
  });

  it("of a skill is listed on the page, and a newer one says why it cannot be shown", async () => {
    const { root, read, write, raise } = sample("results/skill");
    write(".xiyou/runs/one/result.json", read("out/result.json"));
    write(".xiyou/runs/one/.xiyou-state/lock", "");
    markAsMadeHere(join(root, ".xiyou/runs/one"));
    const list = () => new Runs(root, { find: () => undefined, active: () => [] }).list();
    expect(await list()).toMatchObject([{ workflow: "skill", status: "delivered" }]);
    raise(".xiyou/runs/one/result.json");
    expect(await list()).toMatchObject([{ summary: expect.stringContaining(newer("result.json")), canResume: false }]);
  });

  it("is applied, unless it is newer", async () => {
    const [known, other] = [sample("results/refactor"), sample("results/refactor")];
    await applyRun(known.out);
    expect(known.read("evens.py")).toContain("number for number in numbers");
    other.raise("out/result.json");
    await expect(applyRun(other.out)).rejects.toThrow(newer("result.json"));
    expect(other.read("evens.py")).toContain("found.append");
  });
});

describe("a work folder", () => {
  it("gives its events, its ledger and its manifest", async () => {
    const { out, raise } = sample("skill");
    const events = (await readLog(out)).map(({ event }) => event);
    expect(events.at(-1)).toMatchObject({ type: "end", status: "delivered" });
    expect(phaseRecords(loadLedger(out))).toMatchObject([{ name: "total", status: "complete" }]);
    raise("out/.xiyou-state/phases.json");
    expect(() => loadLedger(out)).toThrow(newer("phases.json"));
    expect(await loadManifest(sample("checkpoint").out)).toMatchObject({ options: { paths: ["evens.py"] } });
  });

  it.for([
    ["checkpoint", ".xiyou-state/run.json"],
    ["checkpoint", "events.jsonl"],
    ["results/verify", "result.json"],
    ["skill", ".xiyou-state/phases.json"],
  ])("of a %s is not resumed or reused with a newer %s", async ([name, file]) => {
    const { out, raise, contents, write } = sample(name);
    write("out/.xiyou-state/lock", "");
    raise(`out/${file}`);
    const before = contents();
    await expect(loadManifest(out)).rejects.toThrow(newer(file));
    await expect(new WorkFolder(out).claim([], new EventLog())).rejects.toThrow(newer(file));
    expect(contents()).toEqual(before);
  });
});

describe("an agreement", () => {
  it.for([
    ["develop.json", { editable: ["postage.py"] }],
    ["optimize.json", { editable: ["banner.py"], target: 35 }],
    ["by-hand.yaml", { editable: "postage.py", may_add: false }],
  ])("in %s gives its answers, unless it is newer", async ([file, expected]) => {
    const { root, raise } = sample("agreements");
    const answers = await readAgreementFile(join(root, file), ".");
    expect(answers).toMatchObject(expected);
    expect(answers).not.toHaveProperty("version");
    await expect(readAgreementFile(raise(file), ".")).rejects.toThrow(newer(file));
  });

  it("still matches its id", async () => {
    const { root, read, write } = sample("agreements");
    write("agreement.json", read("develop.json"));
    const manifest = { workDir: root, agreed: JSON.parse(read("develop.json")).id };
    expect(await savedAgreement({ manifest })).toMatchObject({ goal: "Charge postage by weight" });
  });
});

describe("tasks", () => {
  it("are read from a file, unless it is newer", async () => {
    const { root, raise } = sample("tasks");
    expect(await readTaskFiles(["tasks.yaml"], root)).toMatchObject([{ task_id: "tidy" }, { depends_on: ["tidy"] }]);
    raise("tasks.yaml");
    await expect(readTaskFiles(["tasks.yaml"], root)).rejects.toThrow(/tasks\.yaml.*reads version 1/);
  });

  it("are claimed from a saved queue, and outlast the refusal of a newer one", async () => {
    const { root } = sample("tasks");
    const file = join(root, ".xiyou/queue.sqlite");
    runSql(file, "UPDATE queue_about SET version = 2");
    await expect(openQueue({ root, url: "" })).rejects.toThrow(newer("The queue's database"));
    runSql(file, "UPDATE queue_about SET version = 1");
    const queue = await openQueue({ root, url: "" });
    expect(await queue.claim("worker", 1000)).toMatchObject({ task: { task_id: "tidy", priority: "P1" } });
    expect(await queue.get("seniors")).toMatchObject({ status: "waiting" });
    await queue.close();
  });
});

describe("a skill", () => {
  it.for(["lock file", "approval"])("loads by its saved %s, and is not removed under a newer one", async (kind) => {
    const { root, home, read, write, raise, contents } = sample("skill");
    const folder = join(root, ".agents/skills/total");
    vi.stubEnv("XDG_CONFIG_HOME", home);
    const approval = write(`../xiyou/trusted-skills/${sha256(folder)}`, read("approval.json"));
    expect(refusalToLoad(readSkill(folder, "project"), root)).toBeUndefined();

    const file = raise(kind === "approval" ? approval : "xiyou-skills.lock");
    const before = [contents(), read(approval)];
    expect(refusalToLoad(readSkill(folder, "project"), root)).toContain(newer(file));
    await expect(removeSkill(root, "total", { force: true })).rejects.toThrow(newer(file));
    expect([contents(), read(approval)]).toEqual(before);
  });

  it("recalls its memory, and does not add to a newer one", () => {
    const { root, raise, read } = sample("skill");
    remember(root, "total", [{ tip: 2 }, { tip: 3 }]);
    expect(recall(root, "total")).toEqual([{ tip: 2 }, { tip: 3 }]);
    const file = raise(".xiyou/memory/total.jsonl");
    expect(() => recall(root, "total")).toThrow(newer("total.jsonl"));
    expect(() => remember(root, "total", [{ tip: 4 }])).toThrow(newer("total.jsonl"));
    expect(read(file)).not.toContain('"tip":4');
  });
});
