import { UsageError } from "../../run/errors.ts";
import type { OutsideAgent } from "../../run/options.ts";
import { someOf } from "../../run/words.ts";
import { indexText } from "../../skills/index-text.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent } from "../agent.ts";
import { withoutThoughts } from "../models/answer.ts";
import { converse } from "../models/converse.ts";
import { disciplePrompt } from "./brief.ts";
import { workInFolder } from "./in-folder.ts";

/** The skill for a goal, chosen from names and descriptions alone. */
export async function pickSkill(master: Agent, goal: string, skills: Skill[], outside?: OutsideAgent): Promise<Skill> {
  if (skills.length === 0) throw new UsageError("No skill fits the goal: none that can run is installed.");
  const question = `## Skills\n\n${indexText(skills)}\n\n## Goal\n\n${goal}`;
  const answer = await (outside ? askAgent(master, question, outside) : askModel(master, question));
  const name = nameIn(answer, [...skills.map((skill) => skill.name), "none"]);
  const picked = skills.find((skill) => skill.name === name);
  if (picked) {
    master.stage.events.emit({ type: "notice", message: `The skill for this goal is ${picked.name}.` });
    return picked;
  }
  const cause = name
    ? "No skill fits the goal."
    : `No skill was picked: the answer was ${JSON.stringify(answer.trim().slice(-200))}.`;
  throw new UsageError(
    `${cause} Name one, or add one. These can run: ${someOf(
      skills.map((skill) => skill.name),
      10,
    )}.`,
  );
}

async function askModel(master: Agent, question: string): Promise<string> {
  const model = master.stage.models?.wukong;
  if (!model) throw new UsageError("--goal needs a model (--model) or --agent-command to pick the skill.");
  const { text } = await converse(master, model, { system: disciplePrompt("pick"), question, tools: [] });
  return withoutThoughts(text);
}

async function askAgent(master: Agent, question: string, outside: OutsideAgent): Promise<string> {
  const artifact = "choice.txt";
  const card = `${disciplePrompt("pick")}\nWrite the answer to ${artifact}, and change nothing else.\n\n${question}\n`;
  const { text, fault, log } = await workInFolder(master, {
    ...outside,
    card,
    attempt: 1,
    phase: "pick",
    artifact,
    files: {},
  });
  if (fault) throw new UsageError(`No skill was picked. ${fault}`);
  return text ?? log;
}

/** A name counts only on a line of its own: "release-notes does not fit" picks nothing. */
function nameIn(answer: string, names: string[]): string | undefined {
  const lines = answer
    .split("\n")
    .map((line) => line.toLowerCase().replace(/^[\s`*"']*(\w+:)?[\s`*"']*|[\s`*"'.]+$/g, ""));
  const named = names.filter((name) => lines.includes(name.toLowerCase()));
  return named.length === 1 ? named[0] : undefined;
}
