import { join } from "node:path";
import type { Finished, Sandbox } from "../../../../sandbox/types.ts";
import { asset } from "../../../run/assets.ts";

interface ScriptLaunch {
  sandbox: Sandbox;
  executable: string;
  readPaths: string[];
  flags: string[];
  /** For a script that imports installed packages, some of which need a home. Without it, nothing can be written. */
  scratch?: string;
  env?: Record<string, string>;
  stdin?: string;
  limits?: { seconds: number };
  signal?: AbortSignal;
}

/** Puts one question to an interpreter, inside the sandbox, with a script that ships beside the test runner. */
export async function runScript(
  name: "syntax" | "oldest" | "toolchain" | "importable" | "bytecode" | "same_tree",
  launch: ScriptLaunch,
): Promise<Finished> {
  const { sandbox, executable, readPaths, flags, scratch, ...rest } = launch;
  const scripts = asset("sandbox/probes/python/xiyou_runner");
  return sandbox.run({
    purpose: "toolchain",
    command: [executable, "-B", ...flags, join(scripts, `ask_${name}.py`)],
    cwd: scratch ?? scripts,
    read: [...readPaths, scripts],
    write: scratch ? [scratch] : [],
    limits: { seconds: 30 },
    ...rest,
  });
}
