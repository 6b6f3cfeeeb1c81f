import type { Command } from "commander";
import type { ExamineOptions } from "../run/options.ts";
import { withExamineFlags } from "./flags.ts";
import { followRun } from "./follow.ts";
import type { OutputFlags } from "./output.ts";

export function pinCommand(program: Command): Command {
  const command = program
    .command("pin")
    .description("write tests that record what source files do today")
    .usage("[options] <paths...>")
    .argument("[paths...]", "files or folders");
  return withExamineFlags(command).action(async (paths: string[], flags: ExamineOptions & OutputFlags) => {
    const { json, ...options } = flags;
    const { pin } = await import("../../graphs/start-examination.ts");
    await followRun({ json }, (hooks) => pin({ ...options, paths, cwd: process.cwd() }, hooks));
  });
}
