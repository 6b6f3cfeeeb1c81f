import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Limits, Sandbox } from "../../../sandbox/types.ts";
import { removeScratch, runnerFolder } from "../../run/scratch.ts";
import { childrenOf } from "../../run/workspace/walk.ts";
import { runOpaque } from "../opaque-command.ts";
import type { RunRequest, TestRun, TestRunner } from "../test-runner.ts";
import type { JobContext } from "../types.ts";
import { buildCaches } from "./build-caches.ts";
import { keepCompiledCrates, reuseCompiledCrates } from "./compiled-crates.ts";
import { isOtherTest, type OtherToolchain } from "./toolchain.ts";

/** Compilers run one to a core, and a program with its debugging symbols can fill hundreds of megabytes. */
const BUILD_LIMITS: Partial<Limits> = { memoryMb: 8192, processes: 512, outputBytes: 500 * 2 ** 20 };
const HOUR_MS: number = 3_600_000;

/** Runs the user's own test command, offline, with the toolchain and its downloads readable. */
export function openOtherRunner(context: JobContext, toolchain: OtherToolchain): TestRunner {
  const folder = runnerFolder(context.workspace.scratch);
  return {
    folder,
    async run(request) {
      if (request.suite.kind !== "opaque") throw new Error("Only a test command can judge this language.");
      return runCommand(context, toolchain, request.suite.command, request);
    },
    suitesAmong: () => [],
    suiteForCommand: (command) => ({ kind: "opaque", command }),
    isTestCode: isOtherTest,
    removedPrivateName: () => undefined,
    closes: () => false,
    close: () => removeScratch(folder),
  };
}

async function runCommand(
  context: JobContext,
  toolchain: OtherToolchain,
  line: string,
  request: RunRequest,
): Promise<TestRun> {
  const { scratch, original } = context.workspace;
  const { root, home } = request;
  const caches = buildCaches(scratch, toolchain);
  const fill = (value: string): string =>
    value.replace(/\{(caches|home|root)\}/g, (_, place: "caches" | "home" | "root") => ({ caches, home, root })[place]);
  const env = Object.fromEntries(Object.entries(toolchain.env).map(([name, value]) => [name, fill(value)]));
  backdateUnchanged(root, original, new Date(Date.now() - HOUR_MS));
  reuseCompiledCrates(scratch, { root, original });
  const sandbox = forBuilding(context.sandbox, caches);
  const run = await runOpaque({ ...context, sandbox }, line, request, { line, read: toolchain.read, env });
  if (run.exitCode === 0 && !existsSync(join(original, "target"))) keepCompiledCrates(scratch, root);
  return run;
}

function forBuilding(sandbox: Sandbox, caches: string): Sandbox {
  return {
    ...sandbox,
    run: (launch) =>
      sandbox.run({ ...launch, write: [...launch.write, caches], limits: { ...BUILD_LIMITS, ...launch.limits } }),
  };
}

/** A copy is made within one tick of the clock. To `make`, a copied object file would look as new as the candidate. */
function backdateUnchanged(copy: string, original: string, time: Date): void {
  for (const child of childrenOf(copy)) {
    const [here, there] = [join(copy, child.name), join(original, child.name)];
    if (child.isDirectory()) backdateUnchanged(here, there, time);
    else if (child.isFile() && existsSync(there) && readFileSync(here).equals(readFileSync(there))) {
      utimesSync(here, time, time);
    }
  }
}
