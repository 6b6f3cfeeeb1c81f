import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { AIMessage } from "@langchain/core/messages";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Agent } from "../../src/agents/agent.ts";
import { workOnPhase } from "../../src/agents/disciple/index.ts";
import { pickSkill } from "../../src/agents/disciple/pick.ts";
import { runStep } from "../../src/phases/steps.ts";
import { readSkill } from "../../src/skills/parse.ts";
import { fence, Scripted } from "../models/scripted.ts";
import { key, staged } from "../models/stage.ts";

const input = { inputs: [{ name: "spec.md", text: `Log in with ${key}` }], artifacts: {}, memory: [] };

async function setUp({ files = {}, frontMatter = "", network = false } = {}) {
  const place = await staged(network);
  vi.stubEnv("XDG_CONFIG_HOME", `${place.home}/config`);
  const main = `---\nname: notes\ndescription: Writes release notes.\n${frontMatter}---\nTHE BODY\n`;
  const all = { "SKILL.md": main, "guide.md": `${"Rule.\n".repeat(2000)}LAST RULE`, "schema.json": "{}", ...files };
  for (const [name, text] of Object.entries(all)) place.write(`../notes/${name}`, text);
  const skill = readSkill(`${place.home}/notes`, "package");
  const master = (model?) => new Agent({ ...place.stage, models: { wukong: model } });
  const card = {
    files: [],
    workflow: skill,
    phase: { name: "draft", guide: "guide.md", schema: "schema.json", artifact: "notes.yaml", maxTurns: 8 },
    skills: [skill],
    mode: "first",
    input: { ...input, inputs: [...input.inputs, { name: ".env", text: "HIDDEN=1" }] },
    earlier: [{ name: "plan.yaml", text: "plan: 1\n" }],
    prepared: { "hints.txt": "hint" },
    maxRetries: 1,
    verify: async (text) => (text.includes("good") ? [] : ["It is not good."]),
  };
  const events = () =>
    readFileSync(place.stage.work.events, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const work = (model, more = {}) => workOnPhase(master(model), { ...card, ...more });
  return { ...place, skill, master, events, work };
}

class WithTools extends Scripted {
  offered = [];
  bindTools(tools) {
    this.offered = tools.map((each) => each.function);
    return this;
  }
}
const answering = (...answers) => new WithTools((_, turn) => answers[turn] ?? "Done.");
const calling = (calls, content = "") =>
  new AIMessage({ content, tool_calls: Object.entries(calls).map(([name, args]) => ({ id: name, name, args })) });
const finishing = () => calling({ read_guide: {}, verify_artifact: {} }, fence("good: 1"));
const allSent = (model) =>
  model.calls
    .flat()
    .map(({ text }) => text)
    .join("\n");
const saved = ({ paths }) => readFileSync(paths.artifact, "utf8");
const outside = (command) => ({ command, timeoutMs: 20_000 });

afterEach(() => void vi.unstubAllEnvs());

describe("a model's phase", () => {
  it("is sent back until it has read, saved and verified", async () => {
    const { work, events } = await setUp();
    const model = answering(
      "Done.",
      calling({ read_guide: {} }),
      calling({ verify_artifact: {} }, `notes.yaml\n${fence("bad: 1")}`),
      calling({ verify_artifact: {} }, fence("good: 1")),
      calling({ save_artifact: { text: "good: 2" } }),
      "Done.",
      calling({ verify_artifact: {} }),
      `Done. Run ${fence("cat notes.yaml")}`,
    );
    expect(saved(await work(model))).toBe("good: 2");
    expect(model.prompts[1]).toMatch(/guide has not been read.*neither saved nor verified/s);
    expect(model.prompts[2]).toContain("LAST RULE");
    expect(model.prompts[3]).toContain("It is not good.");
    expect(model.prompts[6]).toContain("saved again after it was verified");
    expect(
      events().filter(({ type, role, input }) => type === "model" && role === "disciple" && input > 0),
    ).toHaveLength(8);
    expect(events()).toContainEqual(expect.objectContaining({ type: "skill", skill: "notes", file: "guide.md" }));
  });

  it("fails at the turn limit when the guide stays unread", async () => {
    const model = answering(calling({ verify_artifact: {} }, fence("good: 1")));
    const { status, summary } = await (await setUp()).work(model);
    expect([status, model.calls.length]).toEqual(["failed", 8]);
    expect(summary).toMatch(/limit of 8 turns.*guide has not been read/);
  });

  it("works without tools, sees no secret, and gives back only those of its materials", async () => {
    vi.stubEnv("OPENAI_API_KEY", "a-key-of-no-known-shape");
    const answers = [fence("bad: 1"), fence("good: XIYOU_HIDDEN_A_ XIYOU_HIDDEN_B_")];
    const model = new Scripted((_, turn) => answers[turn]);
    expect(saved(await (await setUp()).work(model))).toBe(`good: XIYOU_HIDDEN_A_ ${key}\n`);
    expect(model.prompts).toEqual([expect.stringContaining("LAST RULE"), expect.stringContaining("It is not good.")]);
    expect(allSent(model)).not.toMatch(new RegExp(`${key}|HIDDEN=1`));
  });

  it("hands the guide to a model whose server ignores tools", async () => {
    const model = new WithTools((last) => (last.includes("LAST RULE") ? fence("good: 1") : fence("good: guessed")));
    expect(saved(await (await setUp()).work(model))).toBe("good: 1\n");
  });

  it("runs scripts and reads the project, unless the skill narrows that", async () => {
    const calls = { run_script: { command: ["sh", "hi.sh"] }, read_file: { path: "a.py" } };
    for (const [frontMatter, mayRun] of [
      ["", true],
      ["allowed-tools: Read Write\n", false],
    ]) {
      const model = answering(calling(calls), finishing());
      await (await setUp({ files: { "hi.sh": "echo from-script" }, frontMatter })).work(model);
      expect(allSent(model).includes("from-script")).toBe(mayRun);
      expect(allSent(model)).toContain("KEY = ");
      expect(model.offered.map(({ name }) => name)).not.toContain("write_file");
    }
  });

  it("calls the user's MCP servers under the matrix, and closes them", async () => {
    vi.stubEnv("OPENAI_API_KEY", "a-key-of-no-known-shape");
    const { work, write, home, events } = await setUp({
      frontMatter: "allowed-tools: mcp__tracker__getTicket mcp__gone\n",
    });
    const server = (pidFile) => ({
      command: process.execPath,
      args: [`${import.meta.dirname}/mcp-server.mjs`, `${home}/${pidFile}`],
      env: { TRACKER_LOGIN: "private-login" },
    });
    const mcpServers = { tracker: server("pid"), unlisted: server("unlisted"), gone: { command: `${home}/nothing` } };
    write("../config/xiyou/mcp.json", JSON.stringify({ mcpServers }));
    const model = answering(calling({ mcp__tracker__getTicket: { id: 7 }, mcp__tracker__close: {} }), finishing());
    expect((await work(model)).status).toBe("done");
    expect(allSent(model)).toMatch(/Ticket 7, by XIYOU_HIDDEN_\w+, key undefined\nRefused/);
    expect(model.offered.at(-1).parameters.required).toEqual(["id"]);
    expect(events()).toContainEqual(expect.objectContaining({ type: "tool", tool: "mcp__tracker__getTicket" }));
    expect(events()).toContainEqual(
      expect.objectContaining({ type: "warning", message: expect.stringContaining('"gone"') }),
    );
    expect(existsSync(`${home}/unlisted`)).toBe(false);
    expect(() => process.kill(Number(readFileSync(`${home}/pid`, "utf8")), 0)).toThrow("ESRCH");
  });
});

describe("an outside agent's phase", () => {
  it("gets its folder, and the faults of its last attempt", async () => {
    const command = `if grep -q "It is not good"; then echo good $XIYOU_PHASE $(cat notes.yaml) $(find . -type f | LC_ALL=C sort) >"$XIYOU_ARTIFACT"; else echo bad >notes.yaml; fi`;
    expect(saved(await (await setUp()).work(undefined, { outside: outside(command) }))).toBe(
      "good draft bad ./artifacts/plan.yaml ./guide/SKILL.md ./guide/guide.md ./guide/schema.json ./inputs/spec.md ./notes.yaml ./prepared/hints.txt ./schema.json\n",
    );
  });

  it.for([
    ["echo good >notes.yaml; echo >schema.json", /void.*schema\.json/],
    ["echo good >notes.yaml; echo >extra", /void.*extra/],
    ["echo good >notes.yaml; exit 3", /exited with code 3/],
    ["ln -s schema.json notes.yaml", /plain file/],
    ["echo done", /2 attempts.*without saving/],
  ])("fails after `%s`", async ([command, reason]) => {
    const result = await (await setUp()).work(undefined, { outside: outside(command) });
    expect(result).toMatchObject({ status: "failed", summary: expect.stringMatching(reason) });
  });
});

describe("a step", () => {
  it("takes and gives JSON in each language", async () => {
    const files = {
      "a.py":
        'import json, sys\nprint(json.dumps({"faults": [json.load(sys.stdin)["inputs"][0]["name"]]}))\nsys.exit(1)',
      "a.mjs": 'console.log(JSON.stringify({ files: { "图/a.md": process.argv[2] } }))',
      "a.sh": `echo '{"remember": [1]}'`,
    };
    const { master, skill } = await setUp({ files });
    const run = (...run) => runStep(master(), skill, { run }, input);
    expect(await run("python3", "a.py")).toEqual({ faults: ["spec.md"] });
    expect(await run("node", "a.mjs", "x")).toEqual({ files: { "图/a.md": "x" } });
    expect(await run("sh", "a.sh")).toEqual({ remember: [1] });
  });

  it("is an error when it is broken, or leaves its folder", async () => {
    const { master, skill } = await setUp({ files: { "say.sh": 'echo "$1"; exit $2' } });
    for (const [run, reason] of [
      [["sh", "say.sh", '{"files": {"a/../../b": ""}}', "0"], /not a path within/],
      [["sh", "say.sh", '{"files": {"/b": ""}}', "0"], /not a path within/],
      [["sh", "say.sh", '{"fault": ["typo"]}', "0"], /must print one JSON object/],
      [["sh", "say.sh", "{}", "4"], /exited with code 4/],
      [["sh", "../outside.txt"], /has no script/],
      [["ruby", "say.sh"], /Choose from/],
    ])
      await expect(runStep(master(), skill, { run }, input)).rejects.toThrow(reason);
    await expect(runStep(master(), skill, { use: "constructor" }, input)).rejects.toThrow("does not exist");
  });

  it("reaches neither the project nor the network, even if the project's code may", async () => {
    const server = createServer((socket) => socket.destroy());
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const script = `import { readFileSync, writeFileSync } from "node:fs"; import { connect } from "node:net"; import { once } from "node:events";
      const tries = await Promise.allSettled([() => readFileSync("guide.md"), () => readFileSync(process.argv[2]),
        () => writeFileSync("new", ""), () => once(connect(process.argv[3], "127.0.0.1"), "connect")].map(async (each) => each()));
      console.log(JSON.stringify({ remember: tries.map(({ status }) => status) }));`;
    const { master, skill, root } = await setUp({ files: { "a.mjs": script }, network: true });
    const run = ["node", "a.mjs", `${root}/a.py`, String(server.address().port)];
    const { remember } = await runStep(master(), skill, { run }, input).finally(() => server.close());
    expect(remember).toEqual(["fulfilled", "rejected", "rejected", "rejected"]);
  });
});

it("picks a skill from the index alone, or refuses", async () => {
  const { master, skill } = await setUp();
  const model = new Scripted(() => "`notes`.");
  expect(await pickSkill(master(model), "release", [skill])).toBe(skill);
  expect(allSent(model)).toContain("Writes release notes.");
  expect(allSent(model)).not.toContain("THE BODY");
  for (const command of ["echo notes", 'echo notes >"$XIYOU_ARTIFACT"; echo bye'])
    expect(await pickSkill(master(), "release", [skill], outside(command))).toBe(skill);
  await expect(pickSkill(master(new Scripted(() => "none")), "cook", [skill])).rejects.toThrow("No skill fits");
  await expect(pickSkill(master(new Scripted(() => "notes will not do")), "cook", [skill])).rejects.toThrow(
    "was picked",
  );
});
