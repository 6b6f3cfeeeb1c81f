import { promptText } from "../../run/assets.ts";
import { originOf } from "../../run/workspace/origin.ts";
import { findSkills } from "../../skills/find.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent, Stage } from "../agent.ts";

const found: WeakMap<Stage["events"], Skill[]> = new WeakMap();

/** The project's and the user's skills that a role may pick from. A run looks for them once, when a mind first asks. */
export function skillsFor({ stage: { workspace, events }, role }: Agent): Skill[] {
  if (!role.own.calls.includes("read_skill")) return [];
  const known = found.get(events);
  if (known) return known;
  const { skills, refused } = findSkills(originOf(workspace.root), ["project", "user"]);
  const [first] = refused;
  const others = refused.length > 1 ? ` See xiyou skills list for ${refused.length - 1} more.` : "";
  if (first) events.emit({ type: "notice", message: `A skill was not loaded. ${first.reason}${others}` });
  const offered = skills.filter(isForDisciples);
  found.set(events, offered);
  return offered;
}

/** Logs that a role was shown the index, and gives the words that go above it. */
export function introduce({ stage, role, stack }: Agent, skills: Skill[], mind: "model" | "agent"): string {
  stage.events.emit({ type: "skill-index", role: role.name, stack, skills: skills.map(({ name }) => name) });
  return `## Skills\n\n${promptText(`skills/${mind}`)}`;
}

/** xiyou-refactor tells other agents to run xiyou, which a disciple must not do. */
function isForDisciples({ name, isWorkflow, frontMatter }: Skill): boolean {
  return !isWorkflow && name !== "xiyou-refactor" && frontMatter["disable-model-invocation"] !== "true";
}
