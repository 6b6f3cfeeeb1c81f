import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { indexText } from "../../skills/index-text.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent } from "../agent.ts";
import { withoutThoughts } from "../models/answer.ts";
import { type Answer, type Conversation, converse } from "../models/converse.ts";
import { PromptTooLong } from "../models/errors.ts";
import { fenced } from "../models/prompt.ts";
import { resultOf, type Tool } from "../models/tool.ts";
import { contextTools } from "../models/toolbox.ts";
import { introduce, skillsFor } from "./installed.ts";
import { narrowed } from "./rights.ts";
import { skillTools } from "./tools.ts";

const mostRounds: number = 3;
const mostRequests: number = 5;

/** `converse`, with the index of the installed skills. With none, the model is sent exactly what it would have been. */
export async function converseWithSkills(agent: Agent, model: BaseChatModel, plain: Conversation): Promise<Answer> {
  // A model with no room for tools has none for skills.
  const skills = plain.tools?.length === 0 ? [] : skillsFor(agent);
  if (skills.length === 0) return converse(agent, model, plain);
  return withIndex(agent, model, plain, skills).catch(async (error: unknown) => {
    if (!(error instanceof PromptTooLong)) throw error;
    const answer = await converse(agent, model, plain);
    const message = `The model for ${agent.role.name} had no room for skills, and answered without them.`;
    agent.stage.events.emit({ type: "warning", message });
    return answer;
  });
}

async function withIndex(agent: Agent, model: BaseChatModel, plain: Conversation, skills: Skill[]): Promise<Answer> {
  const picked = new Set<Skill>();
  const readers = skillTools(skills, (skill) => picked.add(skill));
  const bound = (tool: Tool): Tool => ({
    ...tool,
    use: (caller, input) => tool.use(caller.spawn([...picked].reduce(narrowed, caller.role), caller.stack), input),
  });
  const tools = [...(plain.tools ?? contextTools).map(bound), ...readers];
  const system = [plain.system, introduce(agent, skills, "model"), indexText(skills)].join("\n\n");
  let { question } = plain;
  for (let round = 0; ; round++) {
    const answer = await converse(agent, model, { ...plain, system, question, tools });
    const requests = requestsIn(withoutThoughts(answer.text));
    if (requests.length === 0 || round === mostRounds) return answer;
    for (const request of requests) {
      const text = await resultOf(agent, readers, "read_skill", request);
      question += `\n\n${request.file ?? "SKILL.md"} of the skill ${request.name}:\n${fenced(text)}`;
    }
  }
}

/** How a model without tools asks for a skill. An answer that holds code is the work itself. */
function requestsIn(text: string): { name: string; file?: string; line?: number }[] {
  if (/^\s*(```|~~~)/m.test(text)) return [];
  const lines = [...text.replaceAll("`", "").matchAll(/^SKILL:? +(.+?)(?:: +(.+?)(?::(\d+))?)? *$/gm)];
  return lines.slice(0, mostRequests).map(([, name = "", file, line]) => ({ name, file, line: Number(line) || 1 }));
}
