import type { Command } from "commander";
import { followRun } from "./follow.ts";
import type { OutputFlags } from "./output.ts";

export function resumeCommand(program: Command): Command {
  return program
    .command("resume")
    .description("finish a run that was interrupted")
    .argument("[run]", "its id or work folder (default: the newest unfinished run)")
    .option("--work-dir <dir>", "the run's work folder")
    .action(async (run: string | undefined, flags: OutputFlags & { workDir?: string }) => {
      const { resume } = await import("../../graphs/start.ts");
      await followRun(flags, (hooks) => resume({ run: run ?? flags.workDir, cwd: process.cwd() }, hooks));
    });
}
