import { narrowed } from "../../skills/rights.ts";
import { writeAtomically } from "../../run/files.ts";
import { someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import type { Role } from "../permissions.ts";
import { loadRole } from "../roles.ts";
import { subagent } from "../subagent.ts";
import { ownPath } from "../tools.ts";
import { workByAgent } from "./by-agent.ts";
import { workByModel } from "./by-model.ts";
import { skillsOf } from "./guide.ts";
import { saveDraft } from "./draft.ts";
import type { PhaseCard, PhaseResult } from "./types.ts";

export type { OutsideAgent, PhaseCard, PhaseResult } from "./types.ts";

/** No phase can be done without these, so a skill's `allowed-tools` need not list them. */
const essentials: string[] = ["read_guide", "read_input", "save_artifact", "verify_artifact", "outside_agent"];

/** Has a new subagent do one phase, under the disciple's matrix as the phase's skills narrow it. */
export function workOnPhase(master: Agent, card: PhaseCard): Promise<PhaseResult> {
  const skills = skillsOf(card);
  const whole = loadRole("disciple");
  const narrow = skills.reduce<Role>((role, skill) => narrowed(role, skill), whole);
  const calls = [...new Set([...narrow.own.calls, ...essentials])];
  const disciple = subagent({ ...narrow, own: { ...narrow.own, write: whole.own.write, calls } }, { work });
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
    return { status: "done", summary: `${artifact} is saved and verified.`, paths };
  }
  const { failure, faults } = outcome;
  return { status: "failed", summary: `${failure} ${someOf(faults)}`.trim(), paths: { faults, log } };
}
