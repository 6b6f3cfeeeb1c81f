import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";

/** A chat model that answers from a script, and keeps all that it is sent. */
export class Scripted extends BaseChatModel {
  readonly calls: BaseMessage[][] = [];

  constructor(private readonly script: (last: string, turn: number) => string | AIMessage | Promise<string>) {
    super({});
  }

  get prompts() {
    return this.calls.map((messages) => messages.at(-1)?.text ?? "");
  }

  _llmType() {
    return "scripted";
  }

  async _generate(messages: BaseMessage[]) {
    this.calls.push([...messages]);
    const answer = await this.script(messages.at(-1)?.text ?? "", this.calls.length - 1);
    const message = typeof answer === "string" ? new AIMessage(answer) : answer;
    return { generations: [{ text: message.text, message }] };
  }
}

export const fence = (code: string) => `\`\`\`\n${code.trimEnd()}\n\`\`\``;
