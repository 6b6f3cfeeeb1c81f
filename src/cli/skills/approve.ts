import type { Command } from "commander";
import type { OutputFlags } from "../output.ts";
import { printOutcome } from "./outcome.ts";

export function approveCommand(skills: Command): Command {
  return skills
    .command("approve")
    .description("scan an installed skill, and let it load as it now is")
    .argument("<skill...>", "its name or folder")
    .option("--user", "look only among your own skills")
    .action(async (names: string[], flags: OutputFlags & { user?: boolean }) => {
      const { approveSkills } = await import("../../skills/trust/approve.ts");
      await printOutcome((root) => approveSkills(root, names, flags), flags);
    });
}
