import type { Command } from "commander";
import { type OutputFlags, printable, printResult } from "../output.ts";

export function showCommand(skills: Command): Command {
  return skills
    .command("show")
    .description("print a skill's instructions, or another of its files")
    .argument("<name>", "the skill")
    .argument("[file]", "a file, from the skill's folder")
    .option("--section <heading>", "only what is under this heading")
    .action(async (name: string, file: string | undefined, flags: OutputFlags & { section?: string }) => {
      const { findSkills, skillNamed } = await import("../../skills/find.ts");
      const { filesOf, readPage } = await import("../../skills/page.ts");
      const { findRoot } = await import("../../run/workspace/find-root.ts");
      const { checkedCopy } = await import("../../skills/trust/index.ts");
      const root = findRoot(process.cwd());
      const found = skillNamed(findSkills(root), name);
      const copy = checkedCopy(found, root);
      const text = readPage(copy, { file, section: flags.section });
      const files = await filesOf(copy);
      const skill = { ...copy, folder: found.folder };
      const head = [`${skill.name}: ${skill.description}`, skill.folder, ...files.map((each) => `  ${each}`)];
      const shown = file || flags.section ? text : `${head.join("\n")}\n\n${text}`;
      printResult({ status: "passed", ...{ ...skill, files, text } }, printable(shown), flags);
    });
}
