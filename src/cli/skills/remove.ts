import type { Command } from "commander";
import type { OutputFlags } from "../output.ts";
import { printOutcome } from "./outcome.ts";

export function removeCommand(skills: Command): Command {
  return skills
    .command("remove")
    .description("unpin a skill, and delete the copy that was added")
    .argument("<skill>", "its name or folder")
    .option("--user", "look only among your own skills")
    .option("--force", "delete it even if it was written or edited here")
    .action(async (name: string, flags: OutputFlags & { user?: boolean; force?: boolean }) => {
      const { removeSkill } = await import("../../skills/trust/remove.ts");
      await printOutcome((root) => removeSkill(root, name, flags), flags);
    });
}
