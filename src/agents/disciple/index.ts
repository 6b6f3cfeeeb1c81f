import { writeAtomically } from "../../run/files.ts";
import { someOf } from "../../run/words.ts";
import { checkedCopy } from "../../skills/trust/index.ts";
import type { Agent } from "../agent.ts";
import type { Role } from "../permissions.ts";
import { loadRole } from "../roles.ts";
import { narrowed } from "../skills/rights.ts";
import { subagent } from "../subagent.ts";
import { ownPath } from "../tools.ts";
import { workByAgent } from "./by-agent.ts";
import { workByModel } from "./by-model.ts";
import { saveDraft } from "./draft.ts";
import { skillsOf } from "./guide.ts";
import type { PhaseCard, PhaseResult } from "./types.ts";

/** Has a new subagent do one phase, under the disciple's matrix as the phase's skills narrow it. */
export async function workOnPhase(master: Agent, given: PhaseCard): Promise<PhaseResult> {
  const skills = skillsOf(given).map((skill) => checkedCopy(skill, master.stage.workspace.root));
  const card = { ...given, workflow: skills[0] ?? given.workflow, skills };
  const disciple = subagent(skills.reduce<Role>(narrowed, loadRole("disciple")), { work });
  const places = { ...master.stage.places, skill: skills.map(({ folder }) => folder) };
  return master.on({ places }).call(disciple.work, card);
}

async function work(card: PhaseCard, agent: Agent): Promise<PhaseResult> {
  const { name, artifact } = card.phase;
  const outcome = await (card.outside ? workByAgent(agent, card, card.outside) : workByModel(agent, card));
  const log = outcome.log ? ownPath(agent, `${name}.log`) : undefined;
  if (log) await writeAtomically(log, outcome.log ?? "");
  if ("text" in outcome) {
    const paths = { artifact: await saveDraft(agent, card, outcome.text), log };
    return { status: "done", summary: `${artifact} is saved and verified.`, paths, isRoutine: true };
  }
  const { failure, faults } = outcome;
  return { status: "failed", summary: `${failure} ${someOf(faults)}`.trim(), paths: { faults, log }, isRoutine: true };
}
