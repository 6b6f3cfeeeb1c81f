import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Answer } from "../../src/mcp/answer.ts";
import { cli, grades } from "./cli.ts";
import { committed, fee, sameFee, wrongFee } from "./committed.ts";

const shop = committed({ "fee.py": fee, "toll.py": fee, "grades.py": grades, ".gitignore": "drafts/\n" });
shop.write("drafts/wrong.py", wrongFee);
shop.write("drafts/slow.py", "while True:\n    pass\n");
symlinkSync(shop.write("../outside.py", fee), join(shop.root, "drafts/link.py"));

const faults: Error[] = [];

async function connect(...flags: string[]) {
  const client = new Client({ name: "test", version: "1" });
  // Anything on stdout that is not protocol arrives here.
  client.onerror = (error) => faults.push(error);
  const env = { ...process.env, TMPDIR: join(shop.home, "tmp"), XDG_CACHE_HOME: join(shop.home, "cache") };
  const args = [cli, "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: shop.root, env }));
  // From here on the client checks each answer against the tool's output schema.
  await client.listTools();
  return client;
}

let client: Client;
beforeAll(async () => {
  client = await connect();
});
afterAll(() => client.close());

async function call(name: string, args: object, options?: RequestOptions, through = client) {
  const result = await through.callTool({ name, arguments: { budget: "300ms", ...args } }, undefined, options);
  const [{ text }] = result.content as [{ text: string }];
  return { isError: result.isError, text, answer: result.structuredContent as Answer };
}

describe("xiyou mcp", () => {
  it("serves the four tools at once, with progress", async () => {
    shop.write("fee.py", sameFee);
    shop.write("toll.py", wrongFee);
    const steps: number[] = [];
    const [pair, edit, gate, pin, refactor] = await Promise.all([
      call("verify", { before: "fee.py", after: "drafts/wrong.py" }, { onprogress: (p) => steps.push(p.progress) }),
      call("verify", { path: "fee.py" }),
      call("gate", {}),
      call("pin", { paths: ["grades.py"] }),
      call("refactor", { paths: ["grades.py"] }),
    ]);
    expect(pair.text).toMatch(/^differs: .*fee\(18\)\nbefore: 5\nafter: {2}0\n.*report: .*Next: /s);
    expect(pair.text.length).toBeLessThan(1500);
    expect(steps.slice(0, 2)).toEqual([1, 2]);
    expect(edit.answer, edit.text).toMatchObject({ status: "same", findings: [] });
    expect(gate.answer, gate.text).toMatchObject({
      status: "differs",
      findings: [{ file: "toll.py", scope: "fee", call: { source: "toll.fee(18)", before: "5", after: "0" } }],
    });
    expect([pin.answer.status, existsSync(pin.answer.paths.tests ?? "")]).toEqual(["passed", true]);
    expect(refactor.answer).toMatchObject({ status: "delivered", next: expect.stringContaining("xiyou apply") });
    expect(readFileSync(refactor.answer.paths.patch ?? "", "utf8")).toContain("+++ b/grades.py");
    expect(shop.read("grades.py")).toBe(grades);
    expect(faults).toEqual([]);
  });

  it.each([
    ["verify", { before: "fee.py" }, "both `before` and `after`"],
    ["verify", { path: "typo.py" }, "does not exist"],
    ["verify", { path: "grades.py" }, "has not changed since the last commit"],
    ["gate", { base: "no-such-branch" }, "no-such-branch"],
    ["refactor", { paths: ["grades.py"], rules: ["no-such-rule"] }, "no-such-rule"],
    ["pin", { paths: ["../outside.py"] }, "--root"],
    ["pin", { paths: ["drafts/link.py"] }, "--root"],
    ["gate", { cwd: ".." }, "--root"],
    ...["sandbox", "allowNetwork", "allowRead", "env", "python", "testCommand", "agentCommand", "model", "workDir"].map(
      (key) => ["refactor", { paths: ["grades.py"], [key]: "x" }, key] as const,
    ),
  ] as const)("answers %s of %j with a tool error", async (name, args, cause) => {
    expect(await call(name, args)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  });

  it("stops a cancelled call, clears up and goes on serving", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => shop.leftovers().length > 0 && controller.abort() };
    await expect(call("pin", { paths: ["drafts/slow.py"], budget: "10m" }, options)).rejects.toThrow();
    await expect.poll(shop.leftovers, { timeout: 15_000 }).toEqual([]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["verify", "gate", "pin", "refactor"]);
  });

  it("takes widening from its own flags, and ends in good order when the host leaves", async () => {
    const wide = await connect("--env", "SHOP_MODE", "--root", shop.root, "--work-dir", "../runs");
    const { answer } = await call("verify", { before: "fee.py", after: "fee.py" }, undefined, wide);
    expect(answer.notes[0]).toContain("--env SHOP_MODE");
    expect(answer.paths.result).toContain(join(shop.home, "runs"));
    const onprogress = () => void wide.close();
    await expect(call("pin", { paths: ["drafts/slow.py"] }, { onprogress }, wide)).rejects.toThrow("closed");
    expect(shop.leftovers()).toEqual([]);
  });
});
