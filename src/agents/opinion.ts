import type { Agent } from "./agent.ts";
import { converse } from "./models/converse.ts";
import { ModelError, PromptTooLong } from "./models/errors.ts";
import { withoutThoughts } from "./wukong/model/answer.ts";

/** What a reading role's model says, under the role's own prompt. Empty if the question or the answer was too long. */
export async function opinionOf(agent: Agent, role: "reviewer" | "auditor", question: string): Promise<string> {
  const model = agent.stage.models?.[role];
  if (!model) throw new ModelError(`This run needs a model for the ${role}.`);
  try {
    const { text, ending } = await converse(agent, model, { system: agent.role.prompt, question });
    return ending === "answered" ? withoutThoughts(text).trim() : "";
  } catch (error) {
    if (error instanceof PromptTooLong) return "";
    throw error;
  }
}
