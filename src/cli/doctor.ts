import type { Command } from "commander";
import { type OutputFlags, printable, printResult } from "./output.ts";

export function doctorCommand(program: Command): Command {
  return program
    .command("doctor")
    .description("check this machine, and say how to mend what is missing")
    .option("--python <path>", "the Python interpreter to check")
    .action(async (flags: OutputFlags & { python?: string }) => {
      const { diagnose } = await import("../agents/tangseng/diagnose.ts");
      const diagnosis = await diagnose({ cwd: process.cwd(), python: flags.python });
      const lines = diagnosis.checks.flatMap(({ state, name, detail, fix }) => [
        `${state.padEnd(8)}${name.padEnd(12)}${detail}`,
        ...(fix ? [`${" ".repeat(20)}${fix}`] : []),
      ]);
      printResult(diagnosis, printable([...lines, "", diagnosis.summary].join("\n")), flags);
    });
}
