import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { asset } from "../../src/run/assets.ts";
import type { RunSummary } from "../../src/web/api.ts";
import { outputOf, python, run } from "../tools.ts";
import type { Job } from "./features.ts";

interface Place {
  cwd: string;
  /** The command that starts Node, and records its peak memory. */
  node: string[];
}

interface Answer {
  status: string;
  seconds: number;
}

export type Door = (job: Job, place: Place) => Promise<Answer>;

export const doors: Record<string, Door> = { cli: commandLine, library, mcp, web, worker };

const cli: string = asset("dist/cli.js");
const limitSeconds: number = 120;
const secondsSince = (began: number): number => (performance.now() - began) / 1000;

async function commandLine(job: Job, { cwd, node }: Place): Promise<Answer> {
  return answerOf([...node, cli, job.name, ...job.args, ...flagsOf(job), "--json"], cwd);
}

async function library({ name, options, agent }: Job, { cwd, node }: Place): Promise<Answer> {
  const given = JSON.stringify({ ...options, ...(runsPython(name) && { python }), agentCommand: agent });
  const calls: Record<string, string> = {
    plan: `planTask(${JSON.stringify(options.text)}, process.cwd())`,
    "design-tests": `runSkill({ name: "design-tests", ...${given} })`,
  };
  const script = `import * as xiyou from "${pathToFileURL(asset("dist/index.js"))}";
    console.log(JSON.stringify({ status: (await xiyou.${calls[name] ?? `${name}(${given})`}).status }));`;
  return answerOf([...node, "--input-type=module", "--eval", script], cwd);
}

async function mcp(job: Job, { cwd, node: [command = "", ...args] }: Place): Promise<Answer> {
  const client = new Client({ name: "bench", version: "1" });
  const env = process.env as Record<string, string>;
  const began = performance.now();
  try {
    await client.connect(new StdioClientTransport({ command, args: [...args, cli, "mcp", ...flagsOf(job)], cwd, env }));
    const call = { name: job.name, arguments: job.options };
    const reply = await client.callTool(call, undefined, { timeout: limitSeconds * 1000 });
    if (reply.isError) throw new Error(JSON.stringify(reply.content));
    return { status: (reply.structuredContent as Answer).status, seconds: secondsSince(began) };
  } finally {
    await client.close();
  }
}

async function web(job: Job, { cwd, node: [command = "", ...args] }: Place): Promise<Answer> {
  const began = performance.now();
  const server = spawn(command, [...args, cli, "serve", "--json", ...flagsOf(job)], {
    cwd,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  // As Ctrl-C does: `time` sits it out, and reports once the server has stopped.
  const interrupt = (): void => void (server.pid && server.exitCode === null && process.kill(-server.pid, "SIGINT"));
  const abandon = (): void => {
    interrupt();
    process.exit(130);
  };
  process.once("SIGINT", abandon);
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), "line"), closed]);
    const { port, token } = JSON.parse(String(line)) as { port: number; token: string };
    const ask = async (path: string, body?: object): Promise<RunSummary> => {
      const reply = await fetch(`http://127.0.0.1:${port}/api/${path}`, {
        headers: { Authorization: `Bearer ${token}` },
        ...(body && { method: "POST", body: JSON.stringify(body) }),
      });
      if (!reply.ok) throw new Error(await reply.text());
      return (await reply.json()) as RunSummary;
    };
    if (job.name === "plan") {
      await ask("plan", job.options);
      return { status: "done", seconds: secondsSince(began) };
    }
    let summary = await ask("runs", { workflow: job.name, ...job.options });
    while (summary.state === "running" && secondsSince(began) < limitSeconds) {
      await sleep(100);
      summary = await ask(`runs/${summary.id}`);
    }
    if (!summary.status) throw new Error(`The run is ${summary.state}: ${summary.summary}`);
    return { status: summary.status, seconds: secondsSince(began) };
  } finally {
    process.off("SIGINT", abandon);
    interrupt();
    await closed;
  }
}

async function worker(job: Job, { cwd, node }: Place): Promise<Answer> {
  const task = { task_id: "timed", title: job.name, workflow: job.name, options: job.options, max_retries: 0 };
  writeFileSync(join(cwd, "task.json"), JSON.stringify({ ...task, flow: "simple" }));
  outputOf([process.execPath, cli, "tasks", "add", "task.json"], cwd);
  const { stdout, stderr, seconds } = run([...node, cli, "worker", "--once", "--json", ...flagsOf(job)], cwd);
  const status = (JSON.parse(stdout || "{}") as { tasks?: Answer[] }).tasks?.[0]?.status;
  if (status !== "delivered") throw new Error(stdout + stderr);
  return { status, seconds };
}

function runsPython(name: string): boolean {
  return name !== "plan" && name !== "design-tests";
}

function flagsOf({ name, agent }: Job): string[] {
  return [...(runsPython(name) ? ["--python", python] : []), ...(agent ? ["--agent-command", agent] : [])];
}

function answerOf(command: string[], cwd: string): Answer {
  const { code, stdout, stderr, seconds } = run(command, cwd);
  if (!stdout || code === 2) throw new Error(stdout + stderr);
  return { status: (JSON.parse(stdout) as Partial<Answer>).status ?? "done", seconds };
}
