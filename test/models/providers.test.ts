import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { unzipSync } from "fflate";
import { Agent as Dispatcher, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Agent, type Stage } from "../../src/agents/agent.ts";
import { askModel } from "../../src/agents/models/ask.ts";
import { ModelError, PromptTooLong } from "../../src/agents/models/errors.ts";
import { hireModels } from "../../src/agents/models/hire.ts";
import { clients, routes } from "../../src/agents/models/route.ts";
import { tokensSpent } from "../../src/agents/models/tokens.ts";
import { EventLog } from "../../src/run/events.ts";
import { grades, project, quick } from "../e2e/cli.ts";
import { wire } from "./wire.ts";

afterEach(() => vi.unstubAllEnvs());

const key = "plain-words-of-no-shape";
const now = { "retry-after": "0" };

/** Hires models as a run does, with `file` as the user's models.yaml. */
function hired({ model, flow, env, approve, ...modelOptions }: Record<string, unknown>, file = "") {
  const place = project({ "xiyou/models.yaml": file, "big.py": "x = 1\n".repeat(100_000) });
  vi.stubEnv("XDG_CONFIG_HOME", place.root);
  const [events, work] = [new EventLog(), { events: join(place.root, "events.jsonl") }];
  events.saveTo(work.events);
  const hiring = hireModels({ flow, env } as never, { model, modelOptions, approve } as never, events);
  const stage = { ...hiring, events, work, workspace: {}, sandbox: { widening: { env: [] } } } as unknown as Stage;
  const ask = (role = "wukong") =>
    askModel(new Agent(stage, { name: role } as never), stage.models?.[role], [
      new SystemMessage("Rules."),
      new HumanMessage("Hi."),
    ]);
  return {
    hiring,
    ask,
    events,
    spent: () => tokensSpent(work.events),
    approve: () => hiring?.approve(place.root, ["big.py"]),
  };
}

describe.each([
  ["openai", "This model's maximum context length is 8192 tokens.", 0.0019],
  ["anthropic", "prompt is too long: 210000 tokens > 200000 maximum", 0.002],
  ["ollama", "the input length exceeds the context length", 0.002],
])("the client of %s", (provider, overflow, cost) => {
  async function served(script: Parameters<typeof wire>[0], options = {}, file = "") {
    const server = await wire(script);
    const choice = { model: `${provider}:a`, fallbackModel: `${provider}:b`, baseUrl: server.url(provider) };
    return { ...server, ...hired({ ...choice, ...options }, file) };
  }

  it("answers and is paid for, and another server gets nothing that was set for the provider", async () => {
    for (const name of ["OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
      vi.stubEnv(name, key);
    const prices = `prices: {"${provider}:a": {input: 1, cached: 0.5, cache_write: 2, output: 10}}`;
    const { ask, seen, spent } = await served(() => "Hello.", {}, prices);
    expect((await ask()).text).toBe("Hello.");
    expect(JSON.stringify(seen)).not.toMatch(/plain-words|authorization|x-api-key/);
    expect(JSON.stringify(seen).includes("ephemeral")).toBe(provider === "anthropic");
    expect(spent()?.wukong).toMatchObject({ calls: 1, input: 1000, output: 100, cost: expect.closeTo(cost, 8) });
  });

  it("falls back at once on 401, and stays there", async () => {
    vi.stubEnv("XIYOU_API_KEY", key);
    const { ask, asked, seen, spent } = await served(({ body }) => (body.model === "a" ? { status: 401 } : "Hello."));
    await ask();
    await ask();
    expect(asked()).toEqual(["a", "b", "b"]);
    expect(seen[0]?.headers).toMatchObject(
      provider === "anthropic" ? { "x-api-key": key } : { authorization: `Bearer ${key}` },
    );
    expect(spent()?.wukong?.cost).toBeUndefined();
  });

  it("tries twice more after a timeout, then falls back", async () => {
    const { ask, asked } = await served(({ body }) => (body.model === "a" ? { hang: true } : "Hello."), {
      modelTimeout: 400,
    });
    await ask();
    expect(asked().slice(0, 4)).toEqual(["a", "a", "a", "b"]);
  });

  it("waits as long as Retry-After says", async () => {
    const limited = { status: 429, says: "too many tokens", headers: { "retry-after": "0.2" } };
    const { ask, asked, seen } = await served((_, turn) => (turn === 0 ? limited : "Hello."));
    await ask();
    expect(asked()).toEqual(["a", "a"]);
    expect(Number(seen[1]?.at) - Number(seen[0]?.at)).toBeGreaterThan(190);
  });

  it("names each status when nothing is left", async () => {
    const { ask, asked } = await served(({ body }) => ({ status: body.model === "a" ? 503 : 429, headers: now }));
    await expect(ask()).rejects.toThrow(/HTTP 503.*\n.*HTTP 429/);
    expect(asked().join("")).toBe("aaaabbbb");
  });

  it("leaves an overflow to its caller", async () => {
    const { ask, asked } = await served(() => ({ status: 400, says: overflow }));
    await expect(ask()).rejects.toThrow(PromptTooLong);
    expect(asked()).toEqual(["a"]);
  });

  it("keeps calls made side by side within a cap", async () => {
    const { ask, seen, spent } = await served(() => "Hello.", { maxTokens: 2400 });
    const results = await Promise.allSettled([ask(), ask(), ask(), ask()]);
    expect(results.at(-1)).toMatchObject({ reason: { message: expect.stringContaining("--max-tokens 2400") } });
    expect(spent()?.wukong?.calls).toBe(2);
    expect(JSON.stringify(seen[1]?.body)).toMatch(/"(max_tokens|num_predict)":11\d\d\b/);
  });
});

describe("the choice of models", () => {
  it("takes a flag before the environment, and that before the user's file", async () => {
    const { url, origin, asked, seen } = await wire(() => "Hello.");
    const at = (name: string) => `openai:${name}@${url()}`;
    const file = `model: ${at("file")}\nroles: {auditor: {top_model: "${at("top")}"}}\nkeys: {"${origin}": MY_KEY}`;
    vi.stubEnv("MY_KEY", key);
    vi.stubEnv("XIYOU_BAJIE_MODEL", at("env"));
    for (const role of ["wukong", "bajie"]) await hired({}, file).ask(role);
    await hired({ flow: "advanced" }, `${file}\ntop_model: ${at("other")}`).ask("auditor");
    await hired({ model: at("gpt-5.2-pro") }, file).ask("bajie");
    expect(asked()).toEqual(["file", "env", "top", "gpt-5.2-pro"]);
    expect(new Set(seen.map(({ path, headers }) => `${path} ${headers.authorization}`))).toEqual(
      new Set([`/v1/chat/completions Bearer ${key}`]),
    );
    expect(hired({ model: "none" }, file).hiring).toBeUndefined();
  });

  it("takes the provider's top tier for the advanced flow, where it is known", async () => {
    for (const name of ["OPENAI", "ANTHROPIC"]) {
      vi.stubEnv(`${name}_API_KEY`, key);
      vi.stubEnv(`${name}_BASE_URL`, "");
    }
    // A cap on cost is refused for a model without a price.
    const chosen = (model: string, more = {}) => {
      const { models } = hired({ model, flow: "advanced", maxCost: 5, ...more }).hiring;
      return Object.values(models).map((each) => routes.get(each).endpoints[0].label);
    };
    expect(chosen("openai:gpt-5-mini")).toEqual(Array(4).fill("openai:gpt-5.5"));
    expect(chosen("anthropic:claude-haiku-4-5")).toEqual(Array(4).fill("anthropic:claude-fable-5-2"));
    expect(chosen("openai:gpt-5-mini", { topModel: "openai:gpt-5" })[0]).toBe("openai:gpt-5");
    expect(() => chosen("ollama:a")).toThrow("Name one with --top-model");
    expect(() => chosen("openai:a", { baseUrl: "http://localhost:8080/v1" })).toThrow("Name one with --top-model");
  });

  it("counts the prompts that timed out, and stops retrying at the cap", async () => {
    const { url, seen } = await wire(() => ({ hang: true }));
    const choice = { model: "openai:a", baseUrl: url(), modelTimeout: 300 };
    const file = 'prices: {"openai:a": {input: 100, output: 100}}';
    const free = hired(choice, file);
    await expect(free.ask()).rejects.toThrow("timed out");
    expect(free.spent()?.wukong).toMatchObject({ calls: 3, input: 9, output: 0, cost: expect.closeTo(0.0009, 8) });
    // Room for one call's worst case, and not a token more.
    const worst = 100 + '[[],[["Rules.",null],["Hi.",null]]]'.length + 256;
    const before = seen.length;
    await expect(hired({ ...choice, maxTokens: worst }, file).ask()).rejects.toThrow("(3 spent)");
    expect(seen.length - before).toBeLessThanOrEqual(1);
  });

  it("outwaits the limit that fetch has on a silent server", async () => {
    const server = createServer((_, response) => void setTimeout(() => response.end("late"), 2000));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const [url, usual] = [`http://127.0.0.1:${server.address().port}`, getGlobalDispatcher()];
    setGlobalDispatcher(new Dispatcher({ headersTimeout: 1 }));
    const [plain, patient] = await Promise.allSettled([fetch(url), clients().patientFetch(url, {})]);
    setGlobalDispatcher(usual);
    server.close();
    expect(plain.reason.cause.code).toBe("UND_ERR_HEADERS_TIMEOUT");
    expect(await patient.value.text()).toBe("late");
  });

  it("keeps an address with its provider when another's model is chosen", async () => {
    const [local, other] = [await wire(() => "Hello."), await wire(() => ({ status: 401 }))];
    vi.stubEnv("XIYOU_MODEL", "openai:a");
    vi.stubEnv("XIYOU_FALLBACK_MODEL", "openai:b");
    vi.stubEnv("XIYOU_BASE_URL", local.url());
    await hired({ model: "ollama:c", baseUrl: other.origin }).ask();
    expect([other.asked(), local.asked()]).toEqual([["c"], ["b"]]);
  });

  it("does not take a key for consent, and refuses what cannot work", () => {
    vi.stubEnv("OPENAI_API_KEY", key);
    vi.stubEnv("ANTHROPIC_API_KEY", "");
    expect(hired({}).hiring).toBeUndefined();
    expect(() => hired({ model: "gpt-5" })).toThrow("names no model");
    expect(() => hired({ model: "anthropic:x" })).toThrow("Set ANTHROPIC_API_KEY");
    expect(() => hired({ model: "openai:x", baseUrl: "localhost:8080" })).toThrow("base URL");
    expect(() => hired({ model: "openai:x", env: ["OPENAI_API_KEY"] })).toThrow("into the sandbox");
    expect(() => hired({ model: "openai:x", maxCost: 5 })).toThrow("price of openai:x is unknown");
    expect(() => hired({}, "modle: x")).toThrow('Did you mean "model"');
  });

  it("waits for a person over the threshold, and stops at a cap on cost", async () => {
    const { url, seen } = await wire(() => "Hello.");
    const [choice, file] = [{ model: "openai:a", baseUrl: url() }, 'prices: {"openai:a": {input: 100, output: 100}}'];
    await expect(hired(choice, file).approve()).rejects.toThrow("--approve-cost 1275");
    await hired({ ...choice, approve: async () => true }, file).approve();
    await hired({ ...choice, approveCost: 1275 }, file).approve();
    const { ask } = hired({ ...choice, maxCost: 0.12 }, file);
    await ask();
    await expect(ask()).rejects.toThrow("--max-cost 0.12 ($0.1100 spent)");
    expect(seen).toHaveLength(1);
  });

  it("holds a cap on cost in a run that began with a model of unknown price", async () => {
    const { url, seen } = await wire(() => "Hello.");
    const file = 'prices: {"openai:a": {input: 100, output: 100}}';
    const { ask, events } = hired({ model: "openai:a", baseUrl: url(), maxCost: 0.12 }, file);
    events.emit({ type: "model", role: "wukong", stack: [], input: 9, cached: 0, output: 9, isEstimate: false });
    await ask();
    await expect(ask()).rejects.toThrow("--max-cost 0.12 ($0.1100 spent)");
    expect(seen).toHaveLength(1);
  });

  it("reads a failure that comes with HTTP 200", async () => {
    const half = { message: { role: "assistant", content: "def" }, finish_reason: "error" };
    const bodies = [
      { error: { code: 429, message: "slow down" } },
      { choices: [half] },
      { choices: [{ ...half, error: { code: 402, message: "no credit" } }] },
    ];
    const { url, seen } = await wire((_, turn) => ({ status: 200, body: bodies[turn], headers: now }));
    await expect(hired({ model: "openai:a", baseUrl: url() }).ask()).rejects.toThrow(/HTTP 402.*no credit/);
    expect(seen).toHaveLength(3);
  });

  it("follows no redirect, waits no hour, and says when nothing listens", async () => {
    const other = await wire(() => "Hello.");
    const { url, asked, server } = await wire(({ body }) =>
      body.model === "a"
        ? { status: 307, headers: { location: `${other.url()}/chat/completions` } }
        : { status: 429, headers: { "retry-after": "3600" } },
    );
    const choice = { model: "openai:a", baseUrl: url() };
    await expect(hired({ ...choice, fallbackModel: "openai:b" }).ask()).rejects.toThrow(ModelError);
    expect([asked(), other.seen]).toEqual([["a", "b"], []]);
    server.close().closeAllConnections();
    await expect(hired(choice).ask()).rejects.toThrow(/could not be reached.*ECONNREFUSED/);
  });
});

it("exits with 2 when the model refuses, resumes, and leaves the key nowhere", async () => {
  let isUp = false;
  const { url, seen } = await wire(() =>
    isUp ? `UNCHANGED ${key}` : { status: 401, says: `Incorrect API key provided: ${key}` },
  );
  const place = project({
    "grades.py": `import os\n\nassert "XIYOU_API_KEY" not in dict(os.environ.items())\n\n\n${grades}`,
  });
  const run = (...args: string[]) =>
    place.start([...args, "--work-dir", "out", "--json"], { XIYOU_API_KEY: key }).ended;

  const failed = await run("refactor", "grades.py", ...quick, "--model", "openai:a", "--base-url", url());
  expect([failed.code, failed.stderr]).toEqual([2, expect.stringMatching(/HTTP 401.*xiyou resume out/s)]);
  isUp = true;
  const resumed = await run("resume");
  expect([resumed.code, resumed.json.status], resumed.stderr).toEqual([0, "delivered"]);
  expect(resumed.json.tokens.wukong.models).toEqual(["openai:a"]);
  expect(seen.at(-1)?.headers.authorization).toBe(`Bearer ${key}`);

  const files = readdirSync(join(place.root, "out"), { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const texts = files.flatMap(({ parentPath, name }) => {
    const bytes = readFileSync(join(parentPath, name));
    return (name.endsWith(".zip") ? Object.values(unzipSync(bytes)) : [bytes]).map((each) =>
      Buffer.from(each).toString(),
    );
  });
  expect(files.some(({ name }) => name.endsWith(".zip"))).toBe(true);
  expect(texts.some((text) => /Cost of wukong.*unknown/.test(text))).toBe(true);
  expect([...texts, JSON.stringify([failed, resumed])].filter((text) => text.includes(key))).toEqual([]);
});
