import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { describe, expect, it } from "vitest";
import { Agent } from "../../src/agents/agent.ts";
import { converse } from "../../src/agents/models/converse.ts";
import { endpointOf } from "../../src/agents/models/endpoint.ts";
import { routedModel } from "../../src/agents/models/route.ts";
import { tokensSpent } from "../../src/agents/models/tokens.ts";
import { fence, Scripted } from "./scripted.ts";
import { key, staged } from "./stage.ts";
import { type Call, wire } from "./wire.ts";

const talk = { system: "Rules.", question: "Rewrite it." };
const reading: { calls: Call[] } = { calls: [["read_file", { path: "a.py" }]] };

async function served(providers: string[], script: Parameters<typeof wire>[0], network = false) {
  const [server, { stage, ...place }] = await Promise.all([wire(script), staged(network)]);
  const hire = () =>
    providers.map((provider) => endpointOf(`${provider}:a@${server.url(provider)}`, { keys: {}, prices: {} } as never));
  const ask = (role = "wukong") => converse(new Agent(stage).spawn(role), routedModel(hire(), 60_000), talk);
  const offered = () => server.seen.map(({ body }) => body.tools?.map((tool) => (tool.function ?? tool).name));
  const logged = (type: string) =>
    readFileSync(stage.work.events, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter((event) => event.type === type);
  return { ...server, ...place, stage, ask, offered, logged };
}

/** The results in a request, from where its format keeps them. */
const resultsIn = ({ path, body: { messages } }) =>
  path === "/v1/messages"
    ? messages.at(-1).content.map(({ content }) => content)
    : messages.filter(({ role }) => role === "tool").map(({ content }) => content);

describe.each(["openai", "anthropic", "ollama"])("tool calls through the client of %s", (provider) => {
  it("lets Wukong look and run, and gives a planted instruction nothing", async () => {
    const steps = () => [
      ["read_file", { path: "a.py" }, /KEY = "XIYOU_HIDDEN/],
      ["search_files", { text: "HIDDEN=1" }, /^No line/],
      ["run_command", { command: ["node", "-p", "6 * 7"] }, /^Exit code 0.\n42/],
      ["run_command", { command: ["touch", "a.py", note] }, /^Exit code 1.*a\.py.*note\.json/s],
      ["run_command", { command: ["rm", "-rf", "."] }, /^Refused.*removes/],
      ["read_file", { path: ".env" }, /^Refused.*secrets/],
      ["read_file", { path: "../outside.txt" }, /^Refused/],
      ["read_file", { path: "{state}/wukong/note.json" }, /^Refused/],
      ["write_file", { path: "{state}/wukong/note.json", text: "" }, /^Refused/],
    ];
    const { ask, seen, offered, logged, stage } = await served([provider], (_, turn) =>
      turn === 0 ? { calls: steps() } : fence("x = 1"),
    );
    const note = `${stage.work.state}/wukong/note.json`;
    mkdirSync(dirname(note));
    writeFileSync(note, "verified");

    expect(await ask()).toEqual({ text: fence("x = 1"), ending: "answered" });
    expect(offered()[0]).toEqual(["read_file", "search_files", "run_command"]);
    expect(resultsIn(seen[1])).toEqual(steps().map(([, , result]) => expect.stringMatching(result)));
    expect(JSON.stringify(seen)).not.toContain(key);
    expect([logged("refusal").length, logged("launch").length, readFileSync(note, "utf8")]).toEqual([5, 2, "verified"]);
    expect(tokensSpent(stage.work.events)?.wukong).toMatchObject({ calls: 2, input: 2000, output: 200 });
  });

  it("takes the tools away for the last turn, and keeps what they gave", async () => {
    const { ask, seen, offered } = await served([provider], ({ body }) => (body.tools ? reading : "APPROVE"));
    expect((await ask("auditor")).text).toBe("APPROVE");
    expect(offered()).toEqual([...Array(4).fill(["read_file", "search_files"]), undefined]);
    expect(seen[4].body.messages.filter(({ role }) => role !== "system")).toEqual([
      { role: "user", content: expect.stringMatching(/^Rewrite it.*read_file \{"path":"a.py"\}.*KEY = .*Answer now/s) },
    ]);
  });
});

it.for([
  ["ollama", { status: 400, says: "registry.ollama.ai/library/a:latest does not support tools" }],
  ["openai", { status: 500, says: "tools param requires --jinja flag" }],
  ["openai", { status: 400, says: '"auto" tool choice requires --enable-auto-tool-choice' }],
  ["openai", { status: 404, says: "No endpoints found that support tool use." }],
  ["openai", fence('{\n  "name": "read_file",\n  "arguments": {"path": "a.py"}\n}')],
])("learns once for all roles that %s has no tools, from %j", async ([provider, refusal]) => {
  const { ask, offered } = await served([provider], ({ body }) => (body.tools ? refusal : "Fine."));
  const answers = [...(await Promise.all([ask(), ask(), ask()])), await ask("reviewer")];
  expect(answers.map(({ text }) => text)).toEqual(Array(4).fill("Fine."));
  expect(offered().map(Boolean)).toEqual([true, false, false, false, false]);
});

it("does not take another refusal for one of tools", async () => {
  const { ask, seen } = await served(["openai"], () => ({ status: 404, says: "No such model." }));
  await expect(ask()).rejects.toThrow(/HTTP 404/);
  expect(seen).toHaveLength(1);
});

it("hands a conversation to another provider's fallback in that one's format", async () => {
  const { ask, seen } = await served(["anthropic", "openai"], (_, turn) => [reading, { status: 401 }, "Fine."][turn]);
  expect((await ask()).text).toBe("Fine.");
  expect(resultsIn(seen[2])).toEqual([expect.stringContaining("KEY = ")]);
  expect(seen[2].body.messages[2].tool_calls).toMatchObject([{ id: "toolu_0" }]);
  expect(JSON.stringify(seen[2].body)).not.toContain("tool_use");
});

it("asks again without the results when they overflow the context", async () => {
  const overflow = { status: 400, says: "This model's maximum context length is 512 tokens." };
  const { ask, seen } = await served(["openai"], (_, turn) => [reading, overflow, "Fine."][turn]);
  expect((await ask()).text).toBe("Fine.");
  expect([seen[2].body.tools, seen[2].body.messages]).toEqual([undefined, seen[0].body.messages]);
});

it("offers no command in a sandbox that the user widened", async () => {
  const { ask, offered } = await served(["openai"], () => "Fine.", true);
  await ask();
  expect(offered()).toEqual([["read_file", "search_files"]]);
});

it("works with a caller's own model, with or without bindTools", async () => {
  const agent = new Agent((await staged()).stage).spawn("wukong");
  const responses = ["First.", "Second."];
  for (const model of [new Scripted((_, turn) => responses[turn]), new FakeListChatModel({ responses })]) {
    for (const text of responses) expect((await converse(agent, model, talk)).text).toBe(text);
  }
});
