import type { Command } from "commander";
import type { ExamineOptions } from "../run/options.ts";
import { withExamineFlags } from "./flags.ts";
import { followRun } from "./follow.ts";
import type { OutputFlags } from "./output.ts";

export function verifyCommand(program: Command): Command {
  const command = program
    .command("verify")
    .description("look for an input on which two versions behave differently")
    .argument("<before>", "the original: a file or a folder")
    .argument("<after>", "the new version of it");
  return withExamineFlags(command).action(
    async (before: string, after: string, flags: ExamineOptions & OutputFlags) => {
      const { json, ...options } = flags;
      const { verify } = await import("../../graphs/start-examination.ts");
      await followRun({ json }, (hooks) => verify({ ...options, before, after, cwd: process.cwd() }, hooks));
    },
  );
}
