import { cp, lstat, lutimes, mkdtemp } from "node:fs/promises";
import { join, relative } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { filesUnder } from "../../run/files.ts";
import { removeScratch } from "../../run/scratch.ts";
import { indexText } from "../../skills/index-text.ts";
import { mainFileOf } from "../../skills/parse.ts";
import { checkedCopy } from "../../skills/trust/index.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent } from "../agent.ts";
import { type AgentEnding, type AgentLaunch, runAgentCommand } from "../wukong/agent-process.ts";
import { introduce, skillsFor } from "./installed.ts";
import { logLoad } from "./tools.ts";

interface Loan {
  skill: Skill;
  copy: string;
  files: string[];
}

/** Runs an outside agent, with the index on its card and a copy of each skill to read from. */
export async function runAgentWithSkills(agent: Agent, launch: AgentLaunch): Promise<AgentEnding> {
  const skills = skillsFor(agent);
  if (skills.length === 0) return runAgentCommand(launch);
  const shelf = await mkdtemp(join(agent.job.workspace.scratch, "skills-"));
  const loans: Loan[] = [];
  try {
    for (const [number, skill] of skills.entries()) loans.push(...(await lend(agent, skill, join(shelf, `${number}`))));
    if (loans.length === 0) return await runAgentCommand(launch);
    const lent = loans.map(({ skill }) => skill);
    const entries = loans.map(({ skill, copy }) => `${indexText([skill])}\n  ${join(copy, mainFileOf(copy) ?? "")}`);
    const input = `${launch.input}\n${introduce(agent, lent, "agent")}\n\n${entries.join("\n")}\n`;
    return await runAgentCommand({ ...launch, input });
  } finally {
    for (const loan of loans) await logReads(agent, loan);
    await removeScratch(shelf);
  }
}

/** The agent reads files by itself. Each gets an access time of zero, which a read moves. */
async function lend({ stage }: Agent, skill: Skill, copy: string): Promise<Loan[]> {
  try {
    await cp(checkedCopy(skill, stage.workspace.root).folder, copy, { recursive: true, verbatimSymlinks: true });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    stage.events.emit({ type: "warning", message: error.message });
    return [];
  }
  const files = await filesUnder(copy);
  await Promise.all(files.map((file) => lutimes(file, 0, new Date())));
  return [{ skill, copy, files }];
}

async function logReads(agent: Agent, { skill, copy, files }: Loan): Promise<void> {
  for (const file of files) {
    const stats = await lstat(file).catch(() => undefined);
    if (stats?.atimeMs) logLoad(agent, skill, { file: relative(copy, file) });
  }
}
