import type { BaseChatModel, BindToolsInput } from "@langchain/core/language_models/chat_models";
import { type AIMessage, type BaseMessage, SystemMessage } from "@langchain/core/messages";
import { parseRetryAfterMs } from "@langchain/core/utils/async_caller";
import { untilAborted } from "../../run/until-aborted.ts";
import { type Endpoint, keyOf } from "./endpoint.ts";
import { CallFailure, ModelError } from "./errors.ts";
import { clients } from "./route.ts";

export interface Question {
  messages: BaseMessage[];
  tools: BindToolsInput[];
  signal?: AbortSignal;
}

interface Limits {
  /** In milliseconds. */
  timeout: number;
  maxOutput?: number;
  /** A provider charges for a prompt even if nobody waits for the answer. */
  onTimeout?(): void;
}

/** The clients add headers from the provider's variables, which are not for another server. */
const plainHeader: RegExp = /^(content-type|accept|user-agent|anthropic-(version|beta))$/;

/** One call of a chat model. */
export async function callModel(model: BaseChatModel, { messages, tools, signal }: Question): Promise<AIMessage> {
  const bound = tools.length > 0 ? model.bindTools?.(tools) : model;
  if (!bound) throw new ModelError("This role works with tools, and its model cannot call any.");
  signal?.throwIfAborted();
  return untilAborted(bound.invoke(messages, { signal }), signal).catch((cause: unknown) => {
    const { status, code } = Object(cause) as { status?: number; code?: string };
    throw new CallFailure(`${status ? `HTTP ${status}: ` : ""}${String(cause)}`, { status, code, cause });
  });
}

/** One request to a provider. The clients report failures each in its own way, so those are read off the wire. */
export async function callEndpoint(
  endpoint: Endpoint,
  question: Question,
  { timeout, maxOutput, onTimeout }: Limits,
): Promise<AIMessage> {
  const timer = AbortSignal.timeout(Math.ceil(timeout));
  const signal = AbortSignal.any([timer, ...(question.signal ? [question.signal] : [])]);
  const key = keyOf(endpoint);
  const where = `${endpoint.label} at ${endpoint.url}`;
  let failure: CallFailure | undefined;

  const send: typeof fetch = async (url, init) => {
    const headers = headersFor(endpoint, new Headers(init?.headers));
    try {
      // A redirect would take the code, and the key, to an address that the user never named.
      const response = await clients().patientFetch(url, { ...init, headers, signal, redirect: "manual" });
      // A server may repeat the key. A very short one is a placeholder, and may be a word of the code.
      const text = await response.text();
      const body = key.length < 8 ? text : text.replaceAll(key, "[key]");
      const status = response.ok ? statusWithin(body) : response.status;
      if (status === undefined) return new Response(body, { headers: response.headers });
      failure = refusalIn({ status, headers: response.headers }, body, where, endpoint);
    } catch (error) {
      const { message, code } = Object((error as Error).cause ?? error) as NodeJS.ErrnoException;
      failure = new CallFailure(`${where} could not be reached: ${message || code}.`);
    }
    throw new Error("The request failed.");
  };

  const messages = endpoint.provider === "anthropic" ? question.messages.map(cacheable) : question.messages;
  try {
    const client = clients().clientFor(endpoint, send, maxOutput, Math.ceil(timeout));
    return await callModel(client, { ...question, messages, signal });
  } catch (error) {
    if (timer.aborted) {
      onTimeout?.();
      throw new CallFailure(`${where} timed out after ${timeout / 1000} s.`, { isTimeout: true });
    }
    const fault = `${where} sent no answer in ${endpoint.provider}'s format (${(error as Error).message}).`;
    throw failure ?? new CallFailure(fault);
  }
}

function headersFor(endpoint: Endpoint, given: Headers): Headers {
  const headers = new Headers([...given].filter(([name]) => endpoint.isHome || plainHeader.test(name)));
  for (const name of ["authorization", "x-api-key"]) headers.delete(name);
  const key = keyOf(endpoint);
  if (key && endpoint.provider === "anthropic") headers.set("x-api-key", key);
  else if (key) headers.set("authorization", `Bearer ${key}`);
  return headers;
}

/** OpenRouter sends 200 before its model has answered, so a later failure is in the body, even beside half an answer. */
function statusWithin(body: string): number | undefined {
  try {
    const { error, choices } = JSON.parse(body);
    const fault = error || choices?.[0]?.error || choices?.[0]?.finish_reason === "error";
    if (!fault) return undefined;
    const code = Number(fault.code);
    return code >= 400 && code < 600 ? code : 502;
  } catch {
    // Ollama's lines, or a format that the client will refuse.
    return undefined;
  }
}

function refusalIn(
  { status, headers }: Pick<Response, "status" | "headers">,
  body: string,
  where: string,
  endpoint: Endpoint,
): CallFailure {
  const { keyVariable } = endpoint;
  const advice = keyOf(endpoint)
    ? `Check the key in ${keyVariable}.`
    : `No key was sent: ${keyVariable ? `set ${keyVariable}` : 'name its variable under "keys" in models.yaml'}.`;
  const retryAfter = parseRetryAfterMs(headers.get("retry-after"));
  const said = [
    body.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 500),
    retryAfter ? `(Retry-After: ${Math.ceil(retryAfter / 1000)} s)` : "",
    status === 401 ? advice : "",
  ];
  return new CallFailure(`${where} answered HTTP ${status}: ${said.filter(Boolean).join(" ")}`, { status, retryAfter });
}

/** Anthropic caches only up to a mark. The others cache a repeated prefix by themselves. */
function cacheable(message: BaseMessage): BaseMessage {
  if (message.type !== "system") return message;
  return new SystemMessage({ content: [{ type: "text", text: message.text, cache_control: { type: "ephemeral" } }] });
}
