import type { Command } from "commander";
import { type ModelOptions, splitModels } from "../run/options.ts";
import { withModelFlags } from "./flags.ts";
import { followRun } from "./follow.ts";
import type { OutputFlags } from "./output.ts";

export function resumeCommand(program: Command): Command {
  const command = program
    .command("resume")
    .description("finish a run that was interrupted")
    .argument("[run]", "its id or work folder (default: the newest unfinished run)")
    .option("--work-dir <dir>", "the run's work folder");
  return withModelFlags(command).action(
    async (run: string | undefined, flags: OutputFlags & ModelOptions & { model?: string; workDir?: string }) => {
      const { resume } = await import("../../graphs/start.ts");
      const [models] = splitModels(flags);
      await followRun(flags, (hooks) =>
        resume({ run: run ?? flags.workDir, cwd: process.cwd() }, { ...hooks, ...models }),
      );
    },
  );
}
