import type { Command } from "commander";
import type { AddOptions } from "../../skills/trust/add.ts";
import type { OutputFlags } from "../output.ts";
import { printOutcome } from "./outcome.ts";

export function addCommand(skills: Command): Command {
  return skills
    .command("add")
    .description("scan a skill, copy it into .agents/skills and pin it in the lock file")
    .argument("<source>", "a folder or a git URL")
    .option("--ref <ref>", "a branch, a tag or a full commit hash")
    .option("--path <dir>", "a folder within the source")
    .option("--skill <name...>", "which of the source's skills")
    .option("--all", "every skill in the source")
    .option("--user", "add it for you, in every project")
    .option("--force", "replace a skill that was edited, or came from elsewhere")
    .action(async (source: string, flags: AddOptions & OutputFlags) => {
      const { addSkills } = await import("../../skills/trust/add.ts");
      await printOutcome((root) => addSkills(root, source, flags), flags);
    });
}
