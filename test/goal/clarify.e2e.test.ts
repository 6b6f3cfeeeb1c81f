import { appendFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";

const { optimize, resume, OpenQuestion }: typeof import("../../src/index.ts") = await import(
  new URL("../../dist/index.js", import.meta.url).href
);

function project() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-clarify-")));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "lib.js"), "exports.one = () => 1;\n");
  writeFileSync(join(cwd, "bench.sh"), "wc -c < lib.js\n");
  const read = (...path: string[]) => readFileSync(join(cwd, "out", ...path), "utf8");
  return { cwd, read, asked: { cwd, goal: "Smaller", agentCommand: "true", maxRetries: 0, workDir: "out" } };
}

test("without a terminal the run waits, and goes on from its baseline once answered", async () => {
  const { cwd, read } = project();
  const cli = join(import.meta.dirname, "../../dist/cli.js");
  const xiyou = async (...args: string[]) =>
    JSON.parse((await execa("node", [cli, ...args, "--json", "--work-dir", "out"], { cwd, reject: false })).stdout);
  expect((await xiyou("develop", "Add two")).summary).toContain("needs a model or an outside agent");

  const flags = ["--benchmark", "sh bench.sh", "--agent-command", "true", "--max-retries", "0"];
  const waiting = await xiyou("optimize", "Smaller", ...flags);
  expect(waiting).toMatchObject({ status: "error", question: { id: "target", proposal: "none" } });
  writeFileSync(join(cwd, "goal.yaml"), "editable: lib.js\nsame_behaviour: no\n");
  const record = await xiyou("resume", "--agreement", "goal.yaml", "--answer", "budget=1m", "--yes");

  expect(record).toMatchObject({ id: waiting.id, status: "unchanged", baseline: { score: 23 } });
  expect(record.agreement.terms).toMatchObject({ budget: 60_000, sameBehaviour: false });
  expect(Object.keys(record.agreement.hashes)).toEqual(["bench.sh", "goal.yaml"]);
  expect(read("events.jsonl").match(/Baseline: /g)).toHaveLength(1);

  const again = await xiyou("optimize", "Smaller", ...flags.slice(2), "--agreement", "out/agreement.json");
  expect(again.agreement.terms).toEqual(record.agreement.terms);
  expect(JSON.parse(read("earlier", record.id, "result.json"))).toEqual(record);
});

test("a program is asked again after a bad answer, and never for what it gave", async () => {
  const script = ["soon", "", "nope.js", "lib.js"];
  const ids: string[] = [];
  const answer = ({ id }: { id: string }) => script[ids.push(id) - 1];
  const record = await optimize({ ...project().asked, benchmark: "sh bench.sh", budget: "1m", answer });
  expect(ids).toEqual(["target", "target", "editable", "editable"]);
  expect(record.agreement.bounds.editable).toEqual(["lib.js"]);
});

test("a changed benchmark gets a new baseline during Clarify, and ends the run after it", async () => {
  const { cwd, read, asked } = project();
  const first = await optimize({ ...asked, benchmark: "sh bench.sh", editable: ["lib.js"] }).catch((error) => error);
  expect(first).toBeInstanceOf(OpenQuestion);
  writeFileSync(join(cwd, "bench.sh"), "wc -l < lib.js\n");
  const second = await resume({ cwd, run: "out" }).catch((error) => error);
  expect(second.question.text).toContain("The baseline is 1,");
  expect(read("earlier", first.id, "attempts/baseline/benchmark.log")).toContain("23");

  const stop = new AbortController();
  const onEvent = (event: { type: string; role?: string }) => event.role === "wukong" && stop.abort(new Error("stop"));
  await expect(resume({ cwd, run: "out", yes: true, signal: stop.signal, onEvent })).rejects.toThrow("stop");
  const agreed = read("agreement.json");
  writeFileSync(join(cwd, "out/agreement.json"), agreed.replace('"maximize": false', '"maximize": true'));
  await expect(resume({ cwd, run: "out" })).rejects.toThrow("agreement.json changed after the agreement");
  writeFileSync(join(cwd, "out/agreement.json"), agreed);
  appendFileSync(join(cwd, "bench.sh"), "echo 0\n");
  await expect(resume({ cwd, run: "out" })).rejects.toThrow("bench.sh changed after the agreement");

  const third = await resume({ cwd, run: "out", answers: { benchmark: "wc -c < lib.js" } });
  expect(third).toMatchObject({ baseline: { score: 23 } });
  expect(read("earlier", second.id, "agreement.json")).toBe(agreed);
});
