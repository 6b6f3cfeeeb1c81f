import type { ToolDefinition } from "@langchain/core/language_models/base";
import type { BaseChatModel, BindToolsInput } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { remembered } from "../../run/remember.ts";
import type { Agent } from "../agent.ts";
import { callEndpoint, callModel, type Question } from "./call.ts";
import type { Endpoint } from "./endpoint.ts";
import { CallFailure, ModelError, PromptTooLong } from "./errors.ts";
import { inPlainText, withToolsIfAble } from "./no-tools.ts";
import { costOf } from "./prices.ts";
import { follow, routes } from "./route.ts";
import { capReached, longestAnswer, withinCaps } from "./spending.ts";
import { vaultOf } from "./vault.ts";

const bindingsOf = remembered((_: BaseChatModel) => new Map<string, BaseChatModel>());

/**
 * One turn of `converse`. It hides secrets in what is sent, retries and falls back, keeps to the caps, and counts the role's tokens.
 * The messages are changed in place, so that no caller keeps a copy with the secrets in it.
 */
export async function askModel(
  agent: Agent,
  model: BaseChatModel,
  messages: BaseMessage[],
  tools: ToolDefinition[] = [],
  needsTools: boolean = false,
): Promise<AIMessage> {
  const { role, stage } = agent;
  const { signal } = stage;
  const vault = vaultOf(stage);
  for (const message of messages) {
    if (typeof message.content === "string") message.content = vault.hide(message.content);
  }
  const route = routes.get(model);
  // No token is shorter than a byte. The rest is for what a server puts around the messages.
  const mostInput =
    (tools.length > 0 ? 1000 : 100) +
    Buffer.byteLength(
      JSON.stringify([tools, messages.map((message) => [message.content, (message as AIMessage).tool_calls])]),
    );

  const send = (endpoint: Endpoint | undefined, hasTools: boolean): Promise<AIMessage> =>
    withinCaps(stage, mostInput, endpoint?.price, async (maxOutput) => {
      const question = hasTools ? { messages, tools, signal } : { messages: inPlainText(messages), tools: [], signal };
      const onTimeout = (): void => logUsage(agent, question, new AIMessage(""), endpoint);
      const answer = await (route && endpoint
        ? callEndpoint(endpoint, question, { timeout: route.timeout, maxOutput, onTimeout })
        : callOwnModel(model, question));
      logUsage(agent, question, answer, endpoint);
      if (maxOutput && maxOutput < longestAnswer && wasCutOff(answer)) throw capReached(stage);
      return answer;
    });
  const askOnce = (endpoint?: Endpoint): Promise<AIMessage> =>
    needsTools || tools.length === 0
      ? send(endpoint, true)
      : withToolsIfAble(stage, model, endpoint, tools, (hasTools) => send(endpoint, hasTools));

  stage.events.emit({ type: "thinking", role: role.name, stack: agent.stack });
  try {
    return await (route ? follow(route, stage, askOnce) : askOnce());
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof CallFailure)) throw error;
    const Kind = error.isOverflow ? PromptTooLong : ModelError;
    throw new Kind(`The model for ${role.name} gave no answer. ${vault.hide(error.message)}`, { cause: error.cause });
  }
}

/** Tools are bound once: binding may copy the model, and each new copy of a scripted one starts its script again. */
function callOwnModel(model: BaseChatModel, question: Question): Promise<AIMessage> {
  if (question.tools.length === 0 || !model.bindTools) return callModel(model, question);
  const byTools = bindingsOf(model);
  const key = JSON.stringify(question.tools);
  const bound = byTools.get(key) ?? (model.bindTools(question.tools) as BaseChatModel);
  byTools.set(key, bound);
  return callModel(bound, { ...question, tools: [] });
}

function logUsage({ role, stack, stage }: Agent, sent: Question, answer: AIMessage, endpoint?: Endpoint): void {
  // For a server that counts nothing, some clients report zeros.
  const usage = answer.usage_metadata?.input_tokens ? answer.usage_metadata : undefined;
  const tokens = {
    input: usage?.input_tokens ?? estimate(sent.messages, sent.tools),
    cached: usage?.input_token_details?.cache_read ?? 0,
    output: usage?.output_tokens ?? estimate([answer]),
  };
  const written = usage?.input_token_details?.cache_creation;
  const named = endpoint && {
    model: endpoint.label,
    cost: endpoint.price && costOf(endpoint.price, { ...tokens, written }),
  };
  stage.events.emit({ type: "model", role: role.name, stack, ...tokens, isEstimate: !usage, ...named });
}

/** Whether the model stopped at its limit on output, in any provider's words for that. */
export function wasCutOff({ response_metadata, additional_kwargs }: AIMessage): boolean {
  const said: Record<string, unknown> = { ...additional_kwargs, ...response_metadata };
  return ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status"].some((key) =>
    /^(length|max_tokens|incomplete)$/i.test(String(said[key])),
  );
}

function estimate(messages: BaseMessage[], tools: BindToolsInput[] = []): number {
  const calls = messages.flatMap((message) => (message as AIMessage).tool_calls ?? []);
  const texts = [...messages.map(({ text }) => text), ...[...tools, ...calls].map((each) => JSON.stringify(each))];
  return Math.ceil(texts.join("").length / 4);
}
