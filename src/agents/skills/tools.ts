import * as z from "zod";
import { UsageError } from "../../run/errors.ts";
import { someOf } from "../../run/words.ts";
import { skillNamed } from "../../skills/find.ts";
import { filesOf, isMainFile, type Page, readPage } from "../../skills/page.ts";
import { checkedCopy } from "../../skills/trust/index.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent } from "../agent.ts";
import { refuse, refuseSecret } from "../models/paths.ts";
import { type Tool, tool } from "../models/tool.ts";
import { useTool } from "../tools.ts";

/** `read_skill`, for a role that lists it under `calls`. `onLoad` hears of each page that was read. */
export function skillTools(skills: Skill[], onLoad?: (skill: Skill, page: Page) => void): Tool[] {
  const text = z.string().optional();
  const read = tool(
    "read_skill",
    "Reads a skill's SKILL.md, or another file in its folder; whole, under one heading, or from a line on.",
    z.object({ name: z.string(), file: text, section: text, line: z.number().int().min(1).optional() }),
    (agent, { name, line = 1, ...page }) =>
      useTool(agent, "read_skill", [], async () => {
        try {
          const skill = skillNamed({ skills, refused: [] }, name);
          const lines = loadPage(agent, skill, page).split("\n");
          onLoad?.(skill, page);
          const files = isMainFile(page.file) && !page.section ? await filesOf(skill) : [];
          if (files.length > 0) lines.push("", `Other files of this skill: ${someOf(files, 50)}`);
          return lines.slice(line - 1).join("\n");
        } catch (error) {
          if (error instanceof UsageError) refuse(agent, error.message);
          throw error;
        }
      }),
  );
  return skills.length > 0 ? [read] : [];
}

/** Reads a page on the record. The skill is checked again, since it may have changed after it was found. */
export function loadPage(agent: Agent, skill: Skill, page: Page = {}): string {
  if (page.file) refuseSecret(agent, page.file);
  const text = readPage(checkedCopy(skill, agent.stage.workspace.root), page);
  logLoad(agent, skill, page);
  return text;
}

export function logLoad({ stage, role, stack }: Agent, { name, folder }: Skill, { file, section }: Page = {}): void {
  stage.events.emit({ type: "skill", role: role.name, stack, skill: name, folder, file: file || "SKILL.md", section });
}
