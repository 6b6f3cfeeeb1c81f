import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../../run/errors.ts";
import { type OutputFlags, printable, printResult } from "../output.ts";

export function validateCommand(skills: Command): Command {
  return skills
    .command("validate")
    .description("check a skill against the Agent Skills specification, and its workflow.yaml")
    .argument("<path>", "the skill's folder, or its SKILL.md")
    .action(async (path: string, flags: OutputFlags) => {
      if (!existsSync(path)) throw new UsageError(`${path} does not exist.`);
      const { departuresOf } = await import("../../skills/validate.ts");
      const folder = resolve(path).replace(/\/skill\.md$/i, "");
      const faults = [...new Set([...departuresOf(folder), ...(await workflowFaults(folder))])];
      const summary = `${path} ${faults.length > 0 ? "is not" : "is"} a valid skill.`;
      const text = [summary, ...faults.map((fault) => `- ${fault}`)].join("\n");
      printResult({ status: faults.length > 0 ? "failed" : "passed", ...{ summary, faults } }, printable(text), flags);
    });
}

async function workflowFaults(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, "workflow.yaml"))) return [];
  const { readSkill } = await import("../../skills/parse.ts");
  const { readWorkflow } = await import("../../phases/read.ts");
  try {
    readWorkflow(readSkill(folder));
    return [];
  } catch (error) {
    if (error instanceof UsageError) return [error.message];
    throw error;
  }
}
