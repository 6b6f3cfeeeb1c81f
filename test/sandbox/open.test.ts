import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { canaryFault } from "../../sandbox/canary.ts";
import { explainRefusal, isSecretFile, openSandbox } from "../../sandbox/index.ts";
import { unconfined } from "../../sandbox/unconfined.ts";
import { backends } from "./backends.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-open-")));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const widening = { env: [], read: [], network: false };
const open = (options = {}) => openSandbox({ widening, disabled: false, hidden: [], ...options });
const scratch = mkdtempSync(join(folder, "scratch-"));
const launch = (...command) => ({ purpose: "tests", command, cwd: scratch, read: [], write: [scratch] });

describe("opening", () => {
  it("picks the first back end that holds, unless one is forced", async () => {
    vi.stubEnv("XIYOU_SANDBOX", "");
    expect((await open()).backend).toBe(backends[0]);
    vi.stubEnv("XIYOU_SANDBOX", backends.at(-1));
    expect((await open()).backend).toBe(backends.at(-1));
  });

  it("lets only the flag switch the sandbox off", async () => {
    vi.stubEnv("XIYOU_SANDBOX", "none");
    await expect(open()).rejects.toThrow(/Choose from.*--no-sandbox/);
    expect((await open({ disabled: true })).backend).toBe("none");
  });

  it("refuses a path to allow that does not exist", async () => {
    const missing = { ...widening, read: [join(folder, "typo")] };
    await expect(open({ widening: missing })).rejects.toThrow(/--allow-read.*typo/);
  });

  it("has a canary that catches a back end that confines nothing, or runs nothing", async () => {
    expect(await canaryFault(unconfined)).toMatch(/not listed.*hidden project.*wrote outside.*network/);
    const broken = { ...unconfined, confine: () => ({ command: ["/bin/sh", "-c", "echo broken >&2"], env: {} }) };
    expect(await canaryFault(broken)).toBe("it could not run a program: broken");
  });
});

describe.each([...backends, "none"])("a process under %s", (backend) => {
  const opened = () => open({ backend, disabled: backend === "none" });

  it("is talked to while it runs, then stopped", async () => {
    const server = (await opened()).start(launch("/bin/cat"));
    server.stderr.resume();
    for (const line of ["one\n", "two\n"]) {
      server.stdin.write(line);
      expect(String(await once(server.stdout, "data"))).toBe(line);
    }
    await server.stop();
    expect(await server.ended).toEqual({ exitCode: null, stoppedBy: "signal" });
  });

  it("runs a virtualenv that lies inside the hidden project", async () => {
    const project = mkdtempSync(join(folder, "project-"));
    const venv = join(project, ".venv");
    execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
    const python = join(venv, "bin/python");
    const base = execFileSync(python, ["-c", "import sys; print(sys.base_prefix)"]).toString().trim();
    const sandbox = await open({ backend, disabled: backend === "none", hidden: [project] });
    const ran = await sandbox.run({
      ...launch(python, "-c", "import ctypes, sys; print(sys.prefix)"),
      read: [venv, base],
    });
    expect(ran).toEqual({ exitCode: 0, stdout: `${venv}\n`, stderr: "" });
  });

  it("ends with an aborted signal, and at its time limit", async () => {
    const sandbox = await opened();
    const sleep = launch("/bin/sleep", "60");
    expect((await sandbox.run({ ...sleep, signal: AbortSignal.abort() })).stoppedBy).toBe("signal");
    expect((await sandbox.run({ ...sleep, limits: { seconds: 0.1 } })).stoppedBy).toBe("time");
  });

  it("does not inherit the environment, and may ignore its input", async () => {
    vi.stubEnv("HOST_TOKEN", "hunter2");
    const { stdout } = await (await opened()).run({ ...launch("/usr/bin/env"), stdin: "x".repeat(2 ** 20) });
    expect(stdout).toContain(`HOME=${scratch}/`);
    expect(stdout).not.toContain("hunter2");
  });
});

describe.each(backends)("explaining a failure under %s", (backend) => {
  const explain = async (code) => {
    const sandbox = await open({ backend });
    return explainRefusal((await sandbox.run(launch("/usr/bin/python3", "-c", code))).stderr, sandbox);
  };

  it("names the flag that would have allowed it", async () => {
    vi.stubEnv("HOST_TOKEN", "hunter2");
    const data = join(folder, "data.csv");
    writeFileSync(data, "");
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const network = await explain(`import socket; socket.create_connection(("127.0.0.1", ${server.address().port}))`);
    server.close();
    expect(network).toContain("--allow-network");
    expect(await explain('import os; os.environ["HOST_TOKEN"]')).toContain("--env HOST_TOKEN");
    expect(await explain(`open("${data}")`)).toContain(`--allow-read ${data}`);
    expect(await explain(`open("${folder}/new", "w")`)).toContain("writes only to the scratch copy");
    expect(await explain('open(".env")')).toContain("secret files such as .env");
  });

  it("does not blame the sandbox for what fails outside too", async () => {
    expect(await explain(`{}["NO_SUCH_VARIABLE"]`)).toBeUndefined();
    expect(await explain(`open("${folder}/absent")`)).toBeUndefined();
  });
});

it("knows secret files from source and templates", () => {
  const secret =
    ".env app/.env.local prod.env .envrc .netrc .pypirc id_rsa tls/a.key A.PEM .aws/config credentials credentials.json secrets.yaml";
  const plain = ".env.example .env.sample secrets.py credentials.ts .env.d.ts id_rsa.pub keys.json env.py monkey";
  expect(secret.split(" ").filter((path) => !isSecretFile(path))).toEqual([]);
  expect(plain.split(" ").filter(isSecretFile)).toEqual([]);
});
