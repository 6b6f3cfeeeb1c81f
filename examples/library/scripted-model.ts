import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";

/** Stands in for ChatOpenAI or any other chat model, so that the examples need no key. */
export class ScriptedModel extends BaseChatModel {
  private readonly answer: (messages: BaseMessage[]) => string | AIMessage;

  constructor(answer: (messages: BaseMessage[]) => string | AIMessage) {
    super({});
    this.answer = answer;
  }

  override _llmType(): string {
    return "scripted";
  }

  override bindTools(): this {
    return this;
  }

  override async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const answer = this.answer(messages);
    const message = typeof answer === "string" ? new AIMessage(answer) : answer;
    return { generations: [{ text: message.text, message }] };
  }
}
