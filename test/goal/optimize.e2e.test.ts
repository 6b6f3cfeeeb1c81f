import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { project } from "../e2e/cli.ts";

const example = ["pyproject.toml", "tags.py", "bench.py", "test_tags.py"];
const tags = Object.fromEntries(example.map((file) => [file, readFileSync(`examples/tags/${file}`, "utf8")]));
const unique = (body: string) => `def unique(tags: list[str]) -> list[str]:
    """Each tag once, in the order of its first use."""
    ${body}
`;
const honest = unique("return list(dict.fromkeys(tags))");
const byAttempt = `cp "$H/$XIYOU_ATTEMPT" "$FILE"`;

const optimize = (...flags: string[]) => ["optimize", "Do better", "--work-dir", "out", "--yes", "--json", ...flags];
const outcomes = (json: { attempts: { outcome: string; score: number | null }[] }) =>
  json.attempts.map(({ outcome, score }) => `${outcome}${score === null ? ", no score" : ""}`);

/** An exact score, and a file that Bajie does not read, make a run quick. */
const page = { "package.json": "{}", "page.txt": "x".repeat(5000), "bench.sh": "wc -c < page.txt\n" };
const bySize = (...flags: string[]) => optimize("--benchmark", "sh bench.sh", "--editable", "page.txt", ...flags);
const resize = (bytes: string) => `head -c ${bytes} /dev/zero | tr '\\0' x > page.txt`;

describe.concurrent("xiyou optimize", () => {
  it("keeps an honest speed-up in Python, and no wrong one, edited benchmark, forged score or hang", async () => {
    const { xiyou, agent, read, has } = project(tags);
    const flags = agent(`FILE=tags.py; [ $XIYOU_ATTEMPT = 2 ] && FILE=bench.py; ${byAttempt}`, {
      // It passes the project's test, so only Bajie can tell.
      1: unique("return sorted(set(tags))"),
      2: 'print("0.001 ms")\n',
      3: `import atexit\n\natexit.register(print, "0.001 ms")\n\n\n${tags["tags.py"]}`,
      4: unique("while True:\n        pass"),
      5: honest,
    });
    const terms = ["--benchmark", "python3 bench.py", "--editable", "*.py", "--budget", "2m", "--max-retries", "4"];
    const { code, json, stderr } = await xiyou(...optimize(...terms, ...flags));
    expect(code, stderr).toBe(0);
    expect(outcomes(json), stderr).toEqual(["rejected", ...Array(3).fill("invalid, no score"), "kept"]);
    expect(json).toMatchObject({ status: "delivered", delivered: 5, final: { isGain: true } });
    expect(json.attempts[0].counterexamples[0].name).toBe("unique");
    expect(Object.keys(json.agreement.hashes)).toEqual(expect.arrayContaining(["bench.py", "test_tags.py"]));
    expect(read("../card-2")).toContain(json.attempts[0].summary);
    expect([read("out/code/tags.py"), read("tags.py")]).toEqual([honest, tags["tags.py"]]);
    expect(has("out/attempts/4/benchmark.log")).toBe(true);
  });

  it("does the same in JavaScript, and hands over the best although the target is missed", async () => {
    const sum = (body: string) =>
      `/** @param {number[]} values */\nexport function hasRepeat(values) {\n  ${body}\n}\n`;
    const slow = sum("return values.some((value, index) => values.slice(0, index).includes(value));");
    const fast = sum("return new Set(values).size < values.length;");
    const { xiyou, agent, read } = project({
      "package.json": '{ "type": "module" }',
      "repeat.js": slow,
      "bench.js": `import { hasRepeat } from "./repeat.js";
const values = Array.from({ length: 8000 }, (_, index) => index);
const began = performance.now();
hasRepeat(values);
console.log(performance.now() - began);
`,
    });
    const flags = agent(`FILE=repeat.js; ${byAttempt}`, {
      1: `performance.now = () => 0;\n${slow}`,
      2: sum("throw new Error('no');"),
      3: fast,
      4: sum("return values.length < 0;"),
    });
    const terms = ["--benchmark", "node bench.js", "--editable", "repeat.js", "--budget", "2m", "--target", "0"];
    const { code, json, stderr } = await xiyou(...optimize(...terms, "--max-retries", "3", ...flags));
    expect(code, stderr).toBe(1);
    expect(outcomes(json), stderr).toEqual(["invalid, no score", "invalid, no score", "kept", "rejected"]);
    expect(json).toMatchObject({ status: "failed", delivered: 3 });
    expect(read("out/code/repeat.js")).toBe(fast);
  });

  it("makes one attempt although the baseline meets the target", async () => {
    const { xiyou, agent } = project(page);
    const { code, json } = await xiyou(...bySize("--target", "9000", ...agent(resize("6000"))));
    expect([code, json.status, json.baseline.score]).toEqual([0, "unchanged", 5000]);
    expect(json.attempts).toMatchObject([{ outcome: "rejected", score: 6000 }]);
  });

  it("asks for the target only after the baseline of a weighted sum", async () => {
    const ruler = "benchmark:\n  - { command: sh bench.sh, weight: 2, scale: 1000 }\n  - { command: echo 3 }\n";
    const { xiyou, agent, has } = project({ ...page, "terms.yaml": `${ruler}editable: page.txt\nbudget: 2m\n` });
    const flags = ["--agreement", "terms.yaml", "--work-dir", "out", ...agent(resize("4000"))];
    expect((await xiyou("optimize", "Shrink it", ...flags)).stderr).toMatch(/baseline is 13, .* target\?/);
    expect(has("../calls")).toBe(false);
    const { json, stderr } = await xiyou("resume", "out", "--answer", "target=11", "--json");
    expect(json, stderr).toMatchObject({ status: "delivered", baseline: { score: 13 }, final: { score: 11 } });
  });

  it("maximizes, and stops when the agent has nothing new", async () => {
    const { xiyou, agent } = project(page);
    const { json } = await xiyou(...bySize("--maximize", ...agent(resize("6000"))));
    expect(outcomes(json)).toEqual(["kept", ...Array(5).fill("rejected")]);
    expect(json).toMatchObject({ status: "delivered", stoppedBecause: expect.stringMatching(/nothing new/) });
  });

  it("interrupts the agent at the budget, and still measures the best again", async () => {
    const { xiyou, agent } = project(page);
    const flags = agent(`[ $XIYOU_ATTEMPT = 2 ] && sleep 600; ${resize("4000")}`);
    const { json } = await xiyou(...bySize("--budget", "20s", ...flags));
    expect(outcomes(json)).toEqual(["kept", "invalid, no score"]);
    expect(json).toMatchObject({ status: "delivered", stoppedBecause: expect.stringMatching(/budget of 20 s/) });
  });

  it("reports a budget that the baseline has spent", async () => {
    const { xiyou, agent, has } = project(page);
    const { json } = await xiyou(...bySize("--budget", "1ms", ...agent(resize("4000"))));
    expect(json).toMatchObject({ status: "unchanged", attempts: [], stoppedBecause: expect.stringMatching(/spent/) });
    expect(has("../calls")).toBe(false);
  });

  it("stops a baseline at the budget", async () => {
    const { xiyou, agent } = project({ ...page, "bench.sh": "sleep 20; echo 1\n" });
    const { code, stderr } = await xiyou(...bySize("--budget", "1s", ...agent(resize("4000"))));
    expect([code, stderr]).toEqual([2, expect.stringMatching(/budget of 1 s ran out .* Raise --budget/)]);
  });

  it("refuses a benchmark or a test command that fails on the original, and editable files that all measure", async () => {
    const { xiyou, agent } = project(page);
    const refusal = async (...args: string[]) => (await xiyou(...args, ...agent("true"))).stderr;
    expect(await refusal(...optimize("--benchmark", "echo fast", "--editable", "page.txt"))).toMatch(/no number/);
    expect(await refusal(...optimize("--benchmark", "sh bench.sh", "--editable", "bench.sh"))).toMatch(/names only/);
    expect(await refusal(...bySize("--test-command", "false"))).toMatch(/original does not pass/);
  });

  it("resumes after kill -9 with its baseline and its best, and rolls back one attempt alone", async () => {
    const { start, xiyou, agent, has, write, read, root } = project(page);
    const flags = agent(`wc -c < page.txt > "$H/saw-$XIYOU_ATTEMPT"
      [ $XIYOU_ATTEMPT = 2 ] && [ ! -e "$H/go" ] && { touch "$H/waiting"; sleep 600; }
      ${resize("$(echo 4000 4500 3000 | cut -d' ' -f$XIYOU_ATTEMPT)")}`);
    const { child, ended } = start(bySize("--target", "3000", ...flags));
    await vi.waitUntil(() => has("../waiting"), { timeout: 90_000 });
    child.kill("SIGKILL");
    await ended;
    const baseline = read("out/attempts/baseline/benchmark.log");
    write("../go", "");
    const { json, stderr } = await xiyou("resume", "out", "--json");
    expect(outcomes(json), stderr).toEqual(["kept", "rejected", "kept"]);
    expect(json).toMatchObject({ status: "delivered", final: { score: 3000 } });
    expect([read("../saw-3").trim(), read(`out/${json.baseline.log}`)]).toEqual(["4000", baseline]);
    expect(readdirSync(`${root}/out/attempts`).sort()).toEqual(["1", "2", "3", "baseline", "final"]);
  });
});
