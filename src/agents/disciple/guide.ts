import { UsageError } from "../../run/errors.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent } from "../agent.ts";
import { loadPage } from "../skills/tools.ts";
import { useTool } from "../tools.ts";
import type { PhaseCard } from "./types.ts";

/** The workflow, then the phase's own skill if it has one. */
export function skillsOf({ workflow, phase, skills }: PhaseCard): Skill[] {
  if (!phase.skill || phase.skill === workflow.name) return [workflow];
  const own = skills.find(({ name }) => name === phase.skill);
  if (!own) throw new UsageError(`The phase "${phase.name}" needs the skill "${phase.skill}", which is not loaded.`);
  return [workflow, own];
}

/** The skill whose folder holds the guide, and all that the guide names. */
export function guidingSkill(card: PhaseCard): Skill {
  return skillsOf(card).at(-1) ?? card.workflow;
}

/** The rules of the phase: its skill's SKILL.md, its guide file, or both. */
export function readGuide(agent: Agent, card: PhaseCard): Promise<string> {
  const { workflow, phase } = card;
  return useTool(agent, "read_guide", [], () => {
    const main = phase.skill || !phase.guide ? [loadPage(agent, guidingSkill(card))] : [];
    const file = phase.guide ? [loadPage(agent, workflow, { file: phase.guide })] : [];
    return [...main, ...file].join("\n\n").trim();
  });
}
