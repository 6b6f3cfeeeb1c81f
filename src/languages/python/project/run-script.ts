import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Finished, Sandbox } from "../../../../sandbox/types.ts";
import { asset } from "../../../run/assets.ts";

interface ScriptLaunch {
  sandbox: Sandbox;
  executable: string;
  readPaths: string[];
  flags: string[];
  env?: Record<string, string>;
  stdin?: string;
  signal?: AbortSignal;
}

/** Puts one question to an interpreter, inside the sandbox, with a script that ships beside the test runner. */
export async function runScript(name: "syntax" | "toolchain" | "importable", launch: ScriptLaunch): Promise<Finished> {
  const { sandbox, executable, readPaths, flags, ...rest } = launch;
  const scripts = asset("sandbox/probes/python/xiyou_runner");
  const home = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-ask-")));
  try {
    return await sandbox.run({
      purpose: "toolchain",
      command: [executable, "-B", ...flags, join(scripts, `ask_${name}.py`)],
      cwd: home,
      read: [...readPaths, scripts],
      write: [home],
      limits: { seconds: 30 },
      ...rest,
    });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
