import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { isWidened } from "../../../sandbox/policy.ts";
import { defaults } from "../../run/options.ts";
import type { Agent } from "../agent.ts";
import { isListed } from "../permissions.ts";
import { askModel, wasCutOff } from "./ask.ts";
import { PromptTooLong } from "./errors.ts";
import { inPlainText } from "./no-tools.ts";
import { definitionOf, resultOf, type Tool } from "./tool.ts";
import { contextTools } from "./toolbox.ts";

export interface Conversation {
  system: string;
  question: string;
  /** Those that the role's matrix lists are offered, and no other is run. */
  tools?: Tool[];
  /** How often the model may answer. */
  maxTurns?: number;
  /**
   * Set when the calls are the work itself: they have all of the role's rights, and the model must be able to make them.
   * Otherwise the answer is the work, the calls can only look at the project, and the model may do without them.
   */
  acts?: boolean;
  /**
   * Hears the words of each answer, before its calls are run. What it returns is said back, and the conversation goes on.
   * So a model that acts can do without tools.
   */
  hear?(text: string, hasCalls: boolean): Promise<string | undefined>;
}

export interface Answer {
  /** With stand-ins for secrets. */
  text: string;
  ending: "answered" | "cut-off" | "out-of-turns";
}

const mostCalls: number = 20;

/** The one loop in which a role talks to a model: it runs the calls that the model makes, until it answers in text. */
export async function converse(agent: Agent, model: BaseChatModel, conversation: Conversation): Promise<Answer> {
  const { system, question, tools = contextTools, maxTurns = defaults.modelTurns, acts = false, hear } = conversation;
  const caller = acts ? agent : onlooker(agent);
  const offered = tools.filter(({ name }) => isListed(caller.role.own.calls, name));
  const definitions = offered.map(definitionOf);
  const messages: BaseMessage[] = [new SystemMessage(system), new HumanMessage(question)];

  for (let turn = 1; turn <= maxTurns; turn++) {
    const mustAnswer = !acts && (turn === maxTurns || offered.length === 0);
    const answer = await (mustAnswer
      ? askModel(agent, model, inPlainText(messages))
      : askModel(agent, model, messages, definitions, acts && !hear)
    ).catch((error: unknown) => {
      // The question fitted, so it is the results that do not.
      if (error instanceof PromptTooLong && turn > 1 && !acts) return undefined;
      throw error;
    });
    if (!answer) return converse(agent, model, { ...conversation, maxTurns: 1 });
    // The arguments of a call that was cut off can still parse, as half a file.
    if (wasCutOff(answer)) return { text: answer.text, ending: "cut-off" };
    const calls = [...(answer.tool_calls ?? []), ...(answer.invalid_tool_calls ?? [])];
    const reply = await hear?.(answer.text, calls.length > 0);
    if ((calls.length === 0 && !reply) || mustAnswer) return { text: answer.text, ending: "answered" };
    // Some providers refuse a message that is empty.
    if (calls.length > 0 || answer.text.trim()) messages.push(answer);
    for (const [index, { id = "", name = "", args }] of calls.entries()) {
      const content =
        index < mostCalls ? await resultOf(caller, offered, name, args) : `Not run: at most ${mostCalls} calls a turn.`;
      messages.push(new ToolMessage({ tool_call_id: id, name, content }));
    }
    if (reply) messages.push(new HumanMessage(reply));
  }
  return { text: "", ending: "out-of-turns" };
}

/** The role, less its rights to the run's own files: a model must not read another role's notes, or alter verified ones. */
function onlooker(agent: Agent): Agent {
  const { role, stack } = agent;
  const read = role.own.read.filter((pattern) => /^\{(original|toolchain)\}/.test(pattern));
  const write = [`{scratch}/${role.name}/commands/**`];
  // What the user let into the sandbox is for the project's code, and could be a secret.
  const { backend, widening } = agent.stage.sandbox;
  const isShut = backend !== "none" && !isWidened(widening);
  const calls = role.own.calls.filter((name) => isShut || name !== "run_command");
  return agent.spawn({ ...role, own: { ...role.own, read, write, calls } }, stack);
}
