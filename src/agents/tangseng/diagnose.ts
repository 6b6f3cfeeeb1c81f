import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { inspectSandboxes, openSandbox } from "../../../sandbox/index.ts";
import { noWidening } from "../../../sandbox/policy.ts";
import { type Check, checkToolchains } from "../../languages/diagnose.ts";
import { readConfig } from "../../run/config.ts";
import { withoutKeys } from "../../run/keys.ts";
import { findRoot } from "../../run/workspace/index.ts";

interface Diagnosis {
  status: "passed" | "error";
  summary: string;
  checks: Check[];
}

/** What `xiyou doctor` finds. */
export async function diagnose({ cwd, python }: { cwd: string; python?: string }): Promise<Diagnosis> {
  const root = findRoot(cwd);
  const groups = await Promise.all([
    orBroken("project", () => readConfig(root).then(() => [{ name: "project", state: "ok", detail: root }])),
    orBroken("sandbox", sandboxes),
    orBroken("toolchains", () => toolchain(root, python)),
    orBroken("packages", nativePackages),
    git(),
  ]);
  const checks: Check[] = [{ name: "node", state: "ok", detail: process.version }, ...groups.flat()];
  const broken = checks.filter(({ state }) => state === "broken").map(({ name }) => name);
  return broken.length === 0
    ? { status: "passed", summary: "xiyou is ready.", checks }
    : { status: "error", summary: `xiyou cannot run until this is mended: ${broken.join(", ")}.`, checks };
}

async function sandboxes(): Promise<Check[]> {
  const all = await inspectSandboxes();
  const lacking = all.some(({ holds }) => holds) ? "absent" : "broken";
  return all.map(({ backend, holds, detail, fix }) => ({ name: backend, state: holds ? "ok" : lacking, detail, fix }));
}

async function toolchain(root: string, python: string | undefined): Promise<Check[]> {
  const sandbox = await openSandbox({
    widening: noWidening,
    disabled: false,
    hidden: [root],
  });
  return checkToolchains(root, python, sandbox);
}

async function nativePackages(): Promise<Check[]> {
  try {
    await Promise.all([
      import("../../languages/questions.ts").then(({ measure }) => measure("a.py", "pass\n")),
      import("libsql"),
      import("@napi-rs/canvas"),
    ]);
    return [{ name: "packages", state: "ok", detail: "the parser, SQLite and the canvas load" }];
  } catch (error) {
    const fix = "Install xiyou again on this machine, without --omit=optional.";
    return [{ name: "packages", state: "broken", detail: (error as Error).message, fix }];
  }
}

function git(): Promise<Check[]> {
  return promisify(execFile)("git", ["--version"], { env: withoutKeys() }).then(
    ({ stdout }) => [{ name: "git", state: "ok", detail: stdout.trim() }],
    () => [{ name: "git", state: "absent", detail: "only --agent-command needs it", fix: "Install git." }],
  );
}

function orBroken(name: string, check: () => Promise<Check[]>): Promise<Check[]> {
  return check().catch((error: Error) => [{ name, state: "broken", detail: error.message }]);
}
