import type { Command } from "commander";
import { asSkillRun } from "./skills/run.ts";

export function designTestsCommand(program: Command): Command {
  const command = program
    .command("design-tests")
    .description("design test points, cases and a plan from a requirements document")
    .argument("<requirements...>", "Markdown, text or .docx files, or URLs");
  asSkillRun(command, () => ({ name: "design-tests", inputs: command.args }));
  return command;
}
