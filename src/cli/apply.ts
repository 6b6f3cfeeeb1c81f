import type { Command } from "commander";
import { type OutputFlags, printable, printResult } from "./output.ts";

export function applyCommand(program: Command): Command {
  return program
    .command("apply")
    .description("write a run's verified changes to the sources")
    .argument("[run]", "its id or work folder (default: the newest that changed code)")
    .option("--work-dir <dir>", "the run's work folder")
    .action(async (run: string | undefined, flags: OutputFlags & { workDir?: string }) => {
      const [{ applyRun }, { findRun }] = await Promise.all([import("../run/apply.ts"), import("../run/find-run.ts")]);
      const applied = await applyRun(await findRun({ run: run ?? flags.workDir, cwd: process.cwd() }, "apply"));
      printResult(applied, printable(applied.summary), flags);
    });
}
