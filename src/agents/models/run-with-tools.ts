import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import * as z from "zod";
import { count } from "../../run/words.ts";
import { type Agent, Refusal } from "../agent.ts";
import type { Announcement, TaskCard } from "../subagent.ts";
import { askModel, wasCutOff } from "./ask.ts";
import { instructions } from "./prompt.ts";
import { type Tool, toolbox } from "./toolbox.ts";
import { vaultOf } from "./vault.ts";

export interface ToolCard extends TaskCard {
  task: string;
  /** How often the model may answer. */
  maxTurns?: number;
}

const mostCharacters: number = 16_000;

/** Lets a model do a task as this agent, with the tools that its matrix lists. The conversation ends here. */
export async function runWithTools(
  agent: Agent,
  model: BaseChatModel,
  { task, files, maxTurns = 25 }: ToolCard,
): Promise<Announcement<{ written: string[] }>> {
  const { prompt, own } = agent.role;
  const offered = toolbox
    .filter(({ name }) => own.calls.includes(name))
    .map(({ name, description, schema }) => ({
      type: "function",
      function: { name, description, parameters: z.toJSONSchema(schema) },
    }));
  const rights = `You may read: ${own.read.join(", ") || "nothing"}. You may write: ${own.write.join(", ") || "nothing"}.`;
  const messages: BaseMessage[] = [
    new SystemMessage([instructions("tools"), prompt, rights].join("\n\n")),
    new HumanMessage(files.length > 0 ? `${task}\n\nFiles:\n${files.join("\n")}` : task),
  ];
  const written = new Set<string>();
  const announce = (status: Announcement["status"], summary: string): Announcement<{ written: string[] }> => ({
    status,
    summary,
    paths: { written: [...written] },
  });

  for (let turn = 0; turn < maxTurns; turn++) {
    const answer = await askModel(agent, model, messages, offered);
    // The arguments of a call that was cut off can still parse, as half a file.
    if (wasCutOff(answer)) return announce("failed", "The model's answer was cut off at its limit on output.");
    const calls = [...(answer.tool_calls ?? []), ...(answer.invalid_tool_calls ?? [])];
    if (calls.length === 0) return announce(answer.text.trim() ? "done" : "nothing", answer.text.trim());
    messages.push(answer);
    for (const { id = "", name = "", args } of calls) {
      const tool = toolbox.find((each) => each.name === name);
      const content = tool
        ? await resultOf(agent, tool, args, written)
        : `No tool is called "${name}". You have: ${offered.map((each) => each.function.name).join(", ")}.`;
      messages.push(new ToolMessage({ tool_call_id: id, name, content }));
    }
  }
  return announce("failed", `The model had not finished after ${count(maxTurns, "turn")}.`);
}

/** A refusal or a slip is an answer too, so that the model can try another way. */
async function resultOf(agent: Agent, tool: Tool, input: unknown, written: Set<string>): Promise<string> {
  const result = await tool.use(agent, input, written).catch((error: unknown) => {
    agent.stage.signal?.throwIfAborted();
    if (error instanceof Refusal) return `Refused: ${error.message}`;
    if (error instanceof z.ZodError) return `The arguments are wrong:\n${z.prettifyError(error)}`;
    if (error instanceof Error && "code" in error) return `Failed: ${error.message}`;
    throw error;
  });
  const text = vaultOf(agent.stage).hide(result);
  if (text.length <= mostCharacters) return text;
  const start = text.slice(0, mostCharacters);
  return `${start}\n(Cut after ${count(start.split("\n").length, "line")}. Ask for less, or read on from a later line.)`;
}
