import { once } from "node:events";
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { LiveEvent } from "../../src/web/api.ts";
import { grades, project } from "../e2e/cli.ts";

async function served(home: ReturnType<typeof project>, flags: string[] = [], env: Record<string, string> = {}) {
  const { child, ended } = home.start(["serve", "--port", "0", "--json", ...flags], env);
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const { port, token } = JSON.parse((await once(child.stdout, "data"))[0]);
  const bearer = { authorization: `Bearer ${token}` };

  /** Unlike fetch, it sends the path and Host as given. */
  async function open(path: string, headers: object, body?: string) {
    const method = body === undefined ? "GET" : "POST";
    const sent = request({ host: "127.0.0.1", port, path, method, headers: { ...headers }, agent: false });
    return (await once(sent.on("error", () => {}).end(body), "response"))[0];
  }
  async function raw(path: string, headers: object = bearer, body?: string) {
    const reply = await open(path, headers, body);
    return { code: reply.statusCode, headers: reply.headers, text: String(Buffer.concat(await reply.toArray())) };
  }
  const api = async (path: string, body?: object) =>
    JSON.parse((await raw(`/api/${path}`, bearer, body && JSON.stringify(body))).text);

  async function follow(id: string, until: string, headers: object = {}) {
    const events: (LiveEvent & { id?: string })[] = [];
    let rest = "";
    for await (const chunk of (await open(`/api/runs/${id}/events`, { ...bearer, ...headers })).setEncoding("utf8")) {
      const messages = (rest + chunk).split("\n\n");
      rest = messages.pop() ?? "";
      for (const message of messages) {
        const event = { ...JSON.parse(/^data: (.*)/m.exec(message)?.[1] ?? ""), id: /^id: (.*)/m.exec(message)?.[1] };
        events.push(event);
        if ([until, "done", "error"].includes(event.kind)) return events;
      }
    }
    return events;
  }
  const reaches = async (id: string, state: string) => {
    await expect.poll(() => api(`runs/${id}`), { timeout: 60_000, interval: 200 }).toMatchObject({ state });
    return api(`runs/${id}`);
  };
  return { child, ended, port, token, bearer, raw, api, follow, reaches };
}

test("only the token's holder gets in, from the page's own origin, and within the project", async () => {
  const home = project({ "grades.py": grades });
  symlinkSync(home.write("../outside.py", grades), join(home.root, "link.py"));
  const { port, token, bearer, raw, api } = await served(home);
  const code = async (...args: Parameters<typeof raw>) => (await raw(...args)).code;

  for (const path of ["/", "/app.js", "/api/runs", "/?token=wrong"]) expect(await code(path, {})).toBe(401);
  expect(await code("/api/runs", { authorization: "Bearer wrong" })).toBe(401);
  const link = await raw(`/?token=${token}`, { "sec-fetch-mode": "navigate" });
  const cookie = `xiyou-${port}=${token}`;
  expect(link.headers).toMatchObject({ location: "/", "set-cookie": [`${cookie}; Path=/; HttpOnly; SameSite=Strict`] });
  const reply = await raw("/api/runs", { cookie, origin: `http://127.0.0.1:${port}` });
  expect(reply.text).toBe('{"runs":[]}');
  expect(reply.headers["content-security-policy"]).toContain("default-src 'none'; script-src 'self';");
  const foreign = [{ host: "other.test" }, { origin: "http://other.test" }, { origin: "null" }];
  for (const header of [...foreign, { "sec-fetch-site": "same-site" }])
    expect(await code("/api/runs", { cookie, ...header })).toBe(403);

  expect(await code("/api/runs", bearer, "{")).toBe(400);
  expect(await code("/api/runs", bearer, " ".repeat(1024 * 1024 + 1))).toBe(413);
  for (const path of ["/../cli.js", "/..%2fcli.js", "/api/runs/none", "/api/runs/..%2f..", "/api/tasks/none"])
    expect(await code(path), path).toBe(404);
  const refusal = async (options: object) =>
    (await api("runs", { workflow: "refactor", paths: ["grades.py"], ...options })).error;
  for (const name of ["agentCommand", "model", "sandbox", "workDir", "cwd"])
    expect(await refusal({ [name]: "x" })).toContain(`No option is called "${name}"`);
  for (const path of ["../outside.py", "link.py"])
    expect(await refusal({ paths: [path] })).toContain("outside the project");
  expect(await refusal({ paths: ["missing.py"] })).toContain("missing.py");
  expect((await home.xiyou("serve", "--port", String(port))).stderr).toContain(`Cannot use port ${port}`);
});

test("a run is streamed from any point, and its result is served from its work folder alone", async () => {
  const source = `# 成绩\n${grades}`.replaceAll("\n", "\r\n");
  const home = project({ "成绩.py": source, "new.py": source.replace(">= 90", "> 90") });
  const { raw, api, follow, reaches } = await served(home);
  const { id, state } = await api("runs", { workflow: "refactor", paths: ["成绩.py"], budget: "300ms" });
  expect(state).toBe("running");
  const events = await follow(id, "done");
  expect(events.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["thinking", "acting", "phase", "done"]));
  expect(await follow(id, "done", { "last-event-id": events[4]?.id })).toEqual(events.slice(5));
  const run = await reaches(id, "finished");
  expect(run).toMatchObject({ status: "delivered", zip: "xiyou-refactor-output.zip", report: {} });

  const verified = await home.xiyou("verify", "成绩.py", "new.py", "--json");
  const sides = [{ path: "成绩.py", before: source, after: home.read("new.py") }];
  expect((await api(`runs/${verified.json.id}/diff`)).files).toMatchObject(sides);
  home.write("成绩.py", "");
  const folder = join(home.root, ".xiyou/runs", id);
  const after = home.read(`${folder}/code/成绩.py`);
  expect((await api(`runs/${id}/diff`)).files).toMatchObject([{ path: "成绩.py", before: source, after }]);

  const file = (path: string) => raw(`/api/runs/${id}/files/${path}`);
  expect((await file(run.charts[0])).headers["content-type"]).toBe("image/png");
  expect((await file(encodeURI("code/成绩.py"))).text).toBe(after);
  expect((await file("report.html")).headers).toMatchObject({
    "content-type": "application/octet-stream",
    "content-security-policy": expect.stringMatching(/^sandbox;/),
  });
  symlinkSync(home.root, join(folder, "link"));
  const hidden = [".xiyou-state/run.json", "%2exiyou-state/run.json", "code/..%2f.xiyou-state/run.json"];
  for (const path of [...hidden, "../../../new.py", "%2e%2e%2f%2e%2e%2f%2e%2e%2fnew.py", "link/new.py", "a%00"])
    expect((await file(path)).code, path).toBe(404);

  rmSync(join(folder, "link"));
  cpSync(folder, `${folder}-copy`, { recursive: true });
  expect((await raw(`/api/runs/${id}-copy/files/result.json`)).code).toBe(404);
  expect((await api("runs")).runs).toMatchObject([{ workflow: "verify", status: "differs" }, { id }]);
});

test("a run waits at Clarify, is cancelled and resumed, and is left in good order on Ctrl-C", async () => {
  const home = project({ "lib.js": "exports.one = () => 1;\n", "bench.sh": "wc -c < lib.js\n" });
  const { api, follow, reaches, child, ended } = await served(home, home.agent("sleep 100"));
  const goal = { goal: "Smaller", benchmark: "sh bench.sh", editable: ["lib.js"], budget: "5m" };
  const { id } = await api("runs", { workflow: "optimize", ...goal });
  expect((await follow(id, "waiting")).at(-1)?.kind).toBe("waiting");
  expect((await reaches(id, "waiting")).question.id).toBe("target");
  expect((await api(`runs/${id}/answer`, { id: "target", text: "soon" })).error).toContain("target");
  expect(await api(`runs/${id}/answer`, { id: "target", text: "", yes: true })).toMatchObject({ state: "running" });
  await expect.poll(() => home.has("../calls"), { timeout: 60_000 }).toBe(true);

  const onlooker = await served(home);
  expect(await onlooker.api(`runs/${id}`)).toMatchObject({ state: "running", canCancel: false });
  expect(await api(`runs/${id}/cancel`, {})).toMatchObject({ state: "interrupted", canResume: true });
  expect((await follow(id, "error")).at(-1)).toMatchObject({ kind: "error" });
  expect(await api(`runs/${id}/resume`, {})).toMatchObject({ state: "running" });
  child.kill("SIGINT");
  expect((await ended).code).toBe(0);
  expect(await onlooker.api(`runs/${id}`)).toMatchObject({ state: "interrupted", canResume: true });
  expect(home.leftovers()).toEqual([]);
});

test("nothing goes to a model until its cost is approved", async () => {
  let calls = 0;
  const model = createServer((_, reply) => reply.writeHead(401).end(String(++calls))).listen(0, "127.0.0.1");
  onTestFinished(() => void model.close());
  await once(model, "listening");
  const home = project({ "needs.md": "# Login\n\nA password has 8 to 20 characters.\n" });
  home.write("../config/xiyou/models.yaml", 'prices:\n  "openai:mock": { input: 10, output: 10 }\n');
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const flags = ["--model", "openai:mock", "--base-url", url, "--approve-cost", "0"];
  const env = { XDG_CONFIG_HOME: join(home.home, "config"), OPENAI_API_KEY: "none" };
  const { api, follow } = await served(home, flags, env);
  const start = () => api("runs", { workflow: "design-tests", inputs: ["needs.md"] });

  const refused = await start();
  expect((await api("runs")).runs).toMatchObject([{ state: "waiting", approval: expect.stringContaining("$") }]);
  expect((await api(`runs/${refused.id}/approve`, { approved: false })).summary).toContain("nothing was sent");
  expect(calls).toBe(0);
  const { id } = await start();
  await api(`runs/${id}/approve`, { approved: true });
  const events = await follow(id, "error");
  expect(events.map(({ event }) => event?.type)).toContain("thinking");
  expect([events.at(-1)?.kind, calls]).toEqual(["error", 1]);
});

test("tasks are planned, queued, approved, cancelled and retried", async () => {
  const { api } = await served(project({ "grades.py": grades }));
  const text = "Refactor grades.py";
  expect(await api("plan", { text })).toMatchObject({ workflow: "refactor", files: ["grades.py"] });
  expect((await api("tasks")).tasks).toEqual([]);
  const { tasks } = await api("plan/queue", { text, flow: "simple", priority: "P0" });
  expect(tasks[0]).toMatchObject({ flow: "simple", priority: "P0" });

  const task = { task_id: "a", title: text, approval: ["It is risky."] };
  expect((await api("tasks", { tasks: [task] })).tasks).toMatchObject([{ status: "awaiting-approval" }]);
  for (const action of ["approve", "cancel", "retry"]) await api(`tasks/a/${action}`, {});
  const { transitions } = await api("tasks/a");
  expect(transitions.slice(-3)).toMatchObject([{ to: "ready" }, { to: "cancelled" }, { to: "ready" }]);
});
