import type { BaseChatModel, BindToolsInput } from "@langchain/core/language_models/chat_models";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { untilAborted } from "../../run/until-aborted.ts";
import type { Agent } from "../agent.ts";
import { ModelError, PromptTooLong } from "./errors.ts";
import { vaultOf } from "./vault.ts";

const tooLong: RegExp =
  /ContextOverflow|context[ _-]?(length|window|size)|(prompt|input) is too long|too many (input )?tokens|exceeds the maximum number of tokens/i;

/**
 * The one way to a model. It hides secrets in what is sent, stops with the run, and counts the role's tokens.
 * The messages are changed in place, so that no caller keeps a copy with the secrets in it.
 */
export async function askModel(
  { role, stack, stage }: Agent,
  model: BaseChatModel,
  messages: BaseMessage[],
  tools: BindToolsInput[] = [],
): Promise<AIMessage> {
  const { signal, events } = stage;
  const vault = vaultOf(stage);
  for (const message of messages) {
    if (typeof message.content === "string") message.content = vault.hide(message.content);
  }
  const bound = tools.length > 0 ? model.bindTools?.(tools) : model;
  if (!bound) throw new ModelError(`${role.name} works with tools, and this model cannot call any.`);

  signal?.throwIfAborted();
  const answer: AIMessage = await untilAborted(bound.invoke(messages, { signal }), signal).catch((cause: unknown) => {
    signal?.throwIfAborted();
    const { status, code } = Object(cause) as { status?: number; code?: string };
    const reason = `${status ? `HTTP ${status}: ` : ""}${vault.hide(String(cause))}`;
    const Kind = status === 413 || tooLong.test(`${code} ${reason}`) ? PromptTooLong : ModelError;
    throw new Kind(`The model for ${role.name} gave no answer. ${reason}`, { cause });
  });

  const usage = answer.usage_metadata;
  events.emit({
    type: "model",
    role: role.name,
    stack,
    input: usage?.input_tokens ?? estimate(messages),
    cached: usage?.input_token_details?.cache_read ?? 0,
    output: usage?.output_tokens ?? estimate([answer]),
    isEstimate: !usage,
  });
  return answer;
}

/** Whether the model stopped at its limit on output, in any provider's words for that. */
export function wasCutOff({ response_metadata, additional_kwargs }: AIMessage): boolean {
  const said: Record<string, unknown> = { ...additional_kwargs, ...response_metadata };
  return ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status"].some((key) =>
    /^(length|max_tokens|incomplete)$/i.test(String(said[key])),
  );
}

function estimate(messages: BaseMessage[]): number {
  return Math.ceil(messages.reduce((sum, { text }) => sum + text.length, 0) / 4);
}
