import { setTimeout as sleep } from "node:timers/promises";
import type { ToolDefinition } from "@langchain/core/language_models/base";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type AIMessage, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { remembered } from "../../run/remember.ts";
import type { Stage } from "../agent.ts";
import type { Endpoint } from "./endpoint.ts";
import { CallFailure } from "./errors.ts";
import { fenced } from "./prompt.ts";
import { routes } from "./route.ts";

/** What a run has learnt of one model. */
interface Ability {
  lacksTools?: boolean;
  /** Ends when the first request with tools has had time to be refused. */
  trial?: Promise<unknown>;
}

const abilitiesIn = remembered((_: Stage["workspace"]) => new Map<BaseChatModel | string, Ability>());

/** In milliseconds. A server refuses tools before it generates anything. */
const timeToRefuse: number = 1000;

/** Asks with tools, and without them if the model turns out to have none. A run finds that out once. */
export async function withToolsIfAble(
  { workspace, events }: Stage,
  model: BaseChatModel,
  endpoint: Endpoint | undefined,
  tools: ToolDefinition[],
  ask: (hasTools: boolean) => Promise<AIMessage>,
): Promise<AIMessage> {
  const known = abilitiesIn(workspace);
  const key = endpoint ? keyOf(endpoint) : model;
  const ability = known.get(key) ?? { lacksTools: !model.bindTools };
  known.set(key, ability);

  if (ability.trial) await ability.trial;
  if (ability.lacksTools) return ask(false);
  const asking = ask(true)
    .catch((error: unknown) => {
      if (!refusesTools(error, endpoint)) throw error;
    })
    .then((answer) => {
      if (answer && !spellsOutCall(answer, tools)) return answer;
      const message = `${endpoint?.label ?? "The model"} cannot call tools, so it is asked without them.`;
      if (!ability.lacksTools) events.emit({ type: "notice", message });
      ability.lacksTools = true;
      return undefined;
    });
  ability.trial ??= Promise.race([Promise.allSettled([asking]), sleep(timeToRefuse, undefined, { ref: false })]);
  return (await asking) ?? ask(false);
}

/** Whether the run has found that the model, or one that stands in for it, cannot call tools. */
export function lacksTools({ workspace }: Stage, model: BaseChatModel): boolean {
  const endpoints = routes.get(model)?.endpoints.map(keyOf);
  if (!endpoints && !model.bindTools) return true;
  return (endpoints ?? [model]).some((key) => abilitiesIn(workspace).get(key)?.lacksTools);
}

function keyOf({ label, url }: Endpoint): string {
  return `${label}@${url}`;
}

/** No status marks it: Ollama and vLLM answer 400, OpenRouter 404, and llama.cpp without --jinja 500. All name tools. */
function refusesTools(error: unknown, endpoint?: Endpoint): boolean {
  if (!(error instanceof Error)) return false;
  if (error instanceof CallFailure && (error.isOverflow || ![400, 404, 422, 500, 501].includes(error.status ?? 400)))
    return false;
  const said = endpoint ? error.message.replaceAll(endpoint.url, "").replaceAll(endpoint.label, "") : error.message;
  return /tool|function[ _-]?call/i.test(said);
}

/** A small model may write its call as text, in a form that its server does not take for one. */
function spellsOutCall({ text, tool_calls }: AIMessage, tools: ToolDefinition[]): boolean {
  const call = /^\s*(?:```\w*\s*|<[\w|]+>\s*)*\[?\s*\{\s*"name":\s*"(\w+)",\s*"(?:arguments|parameters)":/m;
  const name = call.exec(text)?.[1];
  return !tool_calls?.length && tools.some((tool) => tool.function.name === name);
}

/** A conversation for a request without tools, which may hold no call. The results so far join the question. */
export function inPlainText(messages: BaseMessage[]): BaseMessage[] {
  const first = messages.findIndex(({ type }) => type === "ai");
  if (!messages.some(ToolMessage.isInstance)) return messages;
  let calls: AIMessage["tool_calls"];
  const results = messages.slice(first).flatMap((message) => {
    if (!ToolMessage.isInstance(message)) {
      calls = (message as AIMessage).tool_calls;
      return [];
    }
    const { args = {} } = calls?.find(({ id }) => id === message.tool_call_id) ?? {};
    return `${message.name} ${JSON.stringify(args)} gave:\n${fenced(message.text)}`;
  });
  const question = [messages[first - 1]?.text, ...results, "No more tools can be called. Answer now."];
  return [...messages.slice(0, first - 1), new HumanMessage(question.join("\n\n"))];
}
