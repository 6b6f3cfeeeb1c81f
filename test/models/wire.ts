import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";

interface Seen {
  path: string;
  headers: IncomingHttpHeaders;
  body: { model: string; messages: { role: string; content: string }[] } & Record<string, unknown>;
  at: number;
}

export type Call = [name: string, input: object];

type Reply =
  | string
  | { calls: Call[] }
  | { hang: true }
  | { status: number; says?: string; body?: object; headers?: Record<string, string> };

/** Each answer counts 1000 tokens in, 200 of them cached where the format can say so, and 100 out. */
const formats = {
  "/v1/chat/completions": {
    answer: (model, content, calls?: Call[]) => ({
      id: "chatcmpl-1",
      object: "chat.completion",
      created: 1,
      model,
      choices: [
        {
          index: 0,
          finish_reason: calls ? "tool_calls" : "stop",
          message: {
            role: "assistant",
            content: calls ? null : content,
            tool_calls: calls?.map(([name, input], index) => ({
              id: `call_${index}`,
              type: "function",
              function: { name, arguments: JSON.stringify(input) },
            })),
          },
        },
      ],
      usage: {
        prompt_tokens: 1000,
        completion_tokens: 100,
        total_tokens: 1100,
        prompt_tokens_details: { cached_tokens: 200 },
      },
    }),
    error: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
  },
  "/v1/messages": {
    answer: (model, text, calls?: Call[]) => ({
      id: "msg_1",
      type: "message",
      role: "assistant",
      model,
      content: calls?.map(([name, input], index) => ({ type: "tool_use", id: `toolu_${index}`, name, input })) ?? [
        { type: "text", text },
      ],
      stop_reason: calls ? "tool_use" : "end_turn",
      usage: { input_tokens: 700, cache_creation_input_tokens: 100, cache_read_input_tokens: 200, output_tokens: 100 },
    }),
    error: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  },
  "/api/chat": {
    answer: (model, content, calls?: Call[]) => ({
      model,
      message: {
        role: "assistant",
        content,
        tool_calls: calls?.map(([name, input], index) => ({ function: { index, name, arguments: input } })),
      },
      done: true,
      done_reason: "stop",
      prompt_eval_count: 1000,
      eval_count: 100,
    }),
    error: (error) => ({ error }),
  },
};

const servers: ReturnType<typeof createServer>[] = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** A server on the loopback that speaks the wire formats of OpenAI, Anthropic and Ollama. */
export async function wire(script: (request: Seen, turn: number) => Reply) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const one = { path, headers: request.headers, body: (await json(request)) as Seen["body"], at: Date.now() };
    const [format, reply] = [formats[path], script(one, seen.push(one) - 1)];
    const send = (status: number, body: object, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(`${JSON.stringify(body)}\n`);
    if (!format) send(404, { error: "no such path" });
    else if (typeof reply === "string") send(200, format.answer(one.body.model, reply));
    else if ("calls" in reply) send(200, format.answer(one.body.model, "", reply.calls));
    else if ("status" in reply) send(reply.status, reply.body ?? format.error(reply.says ?? "no"), reply.headers);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = (provider = "openai") => (provider === "openai" ? `${origin}/v1` : origin);
  return { seen, origin, url, server, asked: () => seen.map(({ body }) => body.model) };
}
