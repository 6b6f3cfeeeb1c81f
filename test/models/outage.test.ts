import { execFile, execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { spawn } from "../../src/library/spawn.ts";
import { cli, grades, onTerminal, project, quick } from "../e2e/cli.ts";
import { wire } from "./wire.ts";

const sign = `def sign(n: int):
    if n != 0:
        if n > 0:
            return 1
        else:
            return -1
    else:
        return 0
`;
const refactor = (...more: string[]) => ["refactor", "--work-dir", "out", "--json", ...quick, ...more];

describe.concurrent("a run with a model", () => {
  it("delivers what was verified at each outage, and can still be finished", async () => {
    let answered = /def (grade|evens)|The module is/;
    const { url } = await wire(({ body }) => (answered.test(JSON.stringify(body)) ? "UNCHANGED" : { status: 401 }));
    const place = project({ "a.py": grades, "b.py": sign });
    const saved = () => JSON.parse(place.read("out/result.json"));
    const changed = () => saved().files.flatMap((file) => (file.resultHash === file.originalHash ? [] : file.path));

    const first = refactor("a.py", "b.py", "--model", "openai:a", "--base-url", url());
    for (const args of [first, ["resume", "out", "--json"]]) {
      const { code, stderr } = await place.xiyou(...args);
      expect([code, stderr]).toEqual([2, expect.stringMatching(/HTTP 401.*changes\.patch.*xiyou resume out/s)]);
      expect(saved()).toMatchObject({ status: "error", summary: expect.stringMatching(/^Kept \d.*HTTP 401/) });
      expect(changed()).toEqual(["a.py", "b.py"]);
      expect(place.read("out/code/b.py")).not.toContain("else:");
      expect(place.run("git", "apply", "--check", "out/changes.patch").status).toBe(0);
    }
    answered = /./;
    const resumed = await place.xiyou("resume", "out", "--json");
    expect([resumed.code, saved().status, changed()], resumed.stderr).toEqual([0, "delivered", ["a.py", "b.py"]]);
  });

  it("lets the work before an outage be applied, and keeps a key in the source out of the prompt", async () => {
    const key = "plain-words-of-no-shape";
    const { url, seen } = await wire(() => ({ status: 403 }));
    const place = project({ "a.py": grades.replaceAll(/^def .*$/gm, `$&\n    # ${key}`) });
    const args = refactor("a.py", "--model", "openai:a", "--base-url", url());
    expect((await place.start(args, { XIYOU_API_KEY: key }).ended).code).toBe(2);
    expect(JSON.stringify(seen[0].body)).toContain("# XIYOU_HIDDEN");
    expect((await place.xiyou("apply", "out")).code).toBe(0);
    expect(place.read("a.py")).not.toContain("else:");
  });

  it("asks on a terminal before it passes the threshold, and takes only a yes", async () => {
    const { url, seen } = await wire(() => "UNCHANGED");
    const place = project({ "a.py": grades, "xiyou/models.yaml": 'prices: {"openai:a": {input: 1e6, output: 1e6}}' });
    const args = [process.execPath, cli, ...refactor("a.py", "--model", "openai:a", "--base-url", url())];
    const options = { cwd: place.root, env: { ...process.env, XDG_CONFIG_HOME: place.root } };
    const typing = (keys: string) =>
      new Promise((done) =>
        execFile("python3", ["-c", onTerminal, keys, ...args], options, (error, _, screen) =>
          done([error?.code ?? 0, screen]),
        ),
      );
    for (const keys of ["\n", "n\n", "\x04"])
      expect(await typing(keys)).toEqual([2, expect.stringMatching(/\[y\/N\].*Nothing was sent/s)]);
    expect([seen, place.has("out")]).toEqual([[], false]);
    expect(await typing("Y\n")).toEqual([0, expect.stringContaining("threshold of $100.00. Go on? [y/N]")]);
    expect(seen).not.toEqual([]);
  });

  it("starts git without the keys, and loads the clients only for a model", async () => {
    const { url, origin } = await wire(() => "UNCHANGED");
    const place = project({ "a.py": "def f(x):\n    return x\n", "xiyou/models.yaml": `keys: {"${origin}": MINE}` });
    place.run("git", "init");
    const git = execFileSync("which", ["git"], { encoding: "utf8" }).trim();
    const spy = place.write("../bin/git", `#!/bin/sh\nenv >> '${place.home}/seen'\nexec '${git}' "$@"\n`);
    chmodSync(spy, 0o755);
    const env = { PATH: `${dirname(spy)}:${process.env.PATH}`, NODE_DEBUG: "module", PLAIN: "passed-on" };
    const keys = { OPENAI_API_KEY: "top-secret", ANTHROPIC_AUTH_TOKEN: "top-secret", DEEPSEEK_API_KEY: "top-secret" };

    const alone = await place.start(refactor("a.py"), { ...env, ...keys }).ended;
    const named = { ...env, ...keys, MINE: "top-secret", XDG_CONFIG_HOME: place.root };
    const helped = await place.start(refactor("a.py", "--model", `openai:a@${url()}`), named).ended;
    for (const command of ["gate", "doctor"]) await place.start([command], { ...env, ...keys }).ended;
    expect(place.read("../seen")).toContain("passed-on");
    expect(place.read("../seen").includes("top-secret")).toBe(false);
    const loads = ({ code, stderr }) => [code, stderr.includes("model-clients.js")];
    expect([loads(alone), loads(helped)]).toEqual([
      [0, false],
      [0, true],
    ]);
    const inClients = "OpenAI-Organization|anthropic-dangerous|ollama-js";
    const holders = execFileSync("grep", ["-rlE", inClients, dirname(cli)], { encoding: "utf8" });
    expect(holders.trim()).toBe(`${dirname(cli)}/model-clients.js`);
  });

  it("spawns a role on PROVIDER:NAME, with a fallback and a cap", async () => {
    const { url, asked } = await wire(({ body }) => (body.model === "a" ? { status: 401 } : "Looks fine."));
    const role = { name: "reader", prompt: "You read.", read: ["{original}/**"], calls: ["read_file"] };
    const models = { model: "openai:a", fallbackModel: "openai:b", baseUrl: url() };
    const options = { task: "Read it.", paths: ["a.py"], cwd: project({ "a.py": grades }).root, ...models };
    expect(await spawn(role, options)).toMatchObject({ status: "done", summary: "Looks fine." });
    await expect(spawn(role, { ...options, maxTokens: 10 })).rejects.toThrow("--max-tokens 10");
    expect(asked()).toEqual(["a", "b"]);
  });
});
