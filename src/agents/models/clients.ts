// Built apart, as dist/model-clients.js, so that a run without a model never loads it.
import { ChatAnthropic } from "@langchain/anthropic";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { ChatOllama } from "@langchain/ollama";
import { ChatOpenAICompletions } from "@langchain/openai";
import { getGlobalDispatcher, fetch as undiciFetch } from "undici";
import type { Endpoint } from "./endpoint.ts";

class UntruncatedOllama extends ChatOllama {
  /** Left to itself, Ollama silently drops the start of a prompt that is too long. */
  override invocationParams(options?: this["ParsedCallOptions"]): ReturnType<ChatOllama["invocationParams"]> {
    return Object.assign(super.invocationParams(options), { truncate: false });
  }
}

/** A provider's own client. It never holds the key, which `fetch` adds, and never retries. */
export function clientFor(
  { provider, name: model, url }: Endpoint,
  fetch?: typeof globalThis.fetch,
  maxTokens?: number,
  timeout?: number,
): BaseChatModel {
  const shared = { model, maxTokens, apiKey: "unused", maxRetries: 0, disableStreaming: true };
  if (provider === "openai")
    return new ChatOpenAICompletions({ ...shared, timeout, configuration: { baseURL: url, fetch } });
  if (provider === "anthropic")
    return new ChatAnthropic({ ...shared, anthropicApiUrl: url, clientOptions: { fetch, timeout } });
  return new UntruncatedOllama({ model, baseUrl: url, fetch, numPredict: maxTokens, maxRetries: 0 });
}

/** Waits until its signal aborts. Node's own `fetch` gives up on a server that is silent for 5 minutes. */
export function patientFetch(url: string | URL | Request, init: RequestInit): Promise<Response> {
  // On top of the process's dispatcher, which may be a proxy's.
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  return (undiciFetch as typeof fetch)(url, { ...init, dispatcher } as RequestInit);
}
