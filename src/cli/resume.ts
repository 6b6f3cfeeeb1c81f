import type { Command } from "commander";
import { type ModelOptions, splitModels } from "../run/options.ts";
import { withClarifyFlags, withModelFlags } from "./flags.ts";
import { followRun } from "./follow.ts";
import type { ClarifyFlags } from "./goal.ts";
import type { OutputFlags } from "./output.ts";

type Flags = OutputFlags & ModelOptions & ClarifyFlags & { model?: string; workDir?: string };

export function resumeCommand(program: Command): Command {
  const command = program
    .command("resume")
    .description("finish a run that was interrupted, or that waits for an answer")
    .argument("[run]", "its id or work folder (default: the newest unfinished run)")
    .option("--work-dir <dir>", "the run's work folder");
  return withModelFlags(withClarifyFlags(command)).action(async (run: string | undefined, flags: Flags) => {
    const { resume } = await import("../../graphs/start.ts");
    const [models, { workDir, yes, agreement, answer: answers }] = splitModels(flags);
    await followRun(flags, (hooks) =>
      resume({ run: run ?? workDir, cwd: process.cwd(), yes, agreement, answers }, { ...hooks, ...models }),
    );
  });
}
