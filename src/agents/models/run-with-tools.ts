import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { count } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import type { Announcement, TaskCard } from "../subagent.ts";
import { converse } from "./converse.ts";
import { instructions } from "./prompt.ts";
import { allTools } from "./toolbox.ts";

interface ToolCard extends TaskCard {
  task: string;
  /** How often the model may answer. */
  maxTurns?: number;
}

/** Lets a model do a task as this agent, with the tools that its matrix lists. The conversation ends here. */
export async function runWithTools(
  agent: Agent,
  model: BaseChatModel,
  { task, files, maxTurns = 25 }: ToolCard,
): Promise<Announcement<{ written: string[] }>> {
  const { prompt, own } = agent.role;
  const rights = `You may read: ${own.read.join(", ") || "nothing"}. You may write: ${own.write.join(", ") || "nothing"}.`;
  const written = new Set<string>();
  const { text, ending } = await converse(agent, model, {
    system: [instructions("tools"), prompt, rights].join("\n\n"),
    question: files.length > 0 ? `${task}\n\nFiles:\n${files.join("\n")}` : task,
    tools: allTools(written),
    maxTurns,
    acts: true,
  });
  const summary = {
    answered: text.trim(),
    "cut-off": "The model's answer was cut off at its limit on output.",
    "out-of-turns": `The model had not finished after ${count(maxTurns, "turn")}.`,
  }[ending];
  const status = ending !== "answered" ? "failed" : summary ? "done" : "nothing";
  return { status, summary, paths: { written: [...written] } };
}
