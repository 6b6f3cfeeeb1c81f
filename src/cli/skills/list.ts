import type { Command } from "commander";
import { type OutputFlags, printable, printResult } from "../output.ts";

export function listCommand(skills: Command): Command {
  return skills
    .command("list")
    .description("list the skills that load here, and say why others do not")
    .action(async (flags: OutputFlags) => {
      const { findSkills } = await import("../../skills/find.ts");
      const { findRoot } = await import("../../run/workspace/find-root.ts");
      const index = findSkills(findRoot(process.cwd()));
      const entries = [
        ...index.skills.map(
          ({ name, origin, isWorkflow, description }) =>
            `${name} (${origin}${isWorkflow ? ", workflow" : ""})\n  ${description}`,
        ),
        ...index.refused.map(({ folder, reason }) => `Not loaded: ${folder}\n  ${reason}`),
      ];
      printResult({ status: "passed", ...index }, printable(entries.join("\n\n")), flags);
    });
}
