import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ChatRequest {
  messages: { content: string | { text: string }[] }[];
  tools?: unknown[];
}

/** Serves these replies in turn as an OpenAI-compatible endpoint while `work` runs, and returns what was asked. */
export async function record(replies: string[], work: (baseUrl: string) => Promise<unknown>): Promise<ChatRequest[]> {
  const requests: ChatRequest[] = [];
  const server = createServer(async (request, response) => {
    const content = replies[requests.push((await json(request)) as ChatRequest) - 1];
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }];
    const body = content
      ? { id: `reply-${requests.length}`, object: "chat.completion", created: 0, model: "scripted", choices }
      : { error: { message: "The script has no more replies." } };
    response.writeHead(content ? 200 : 400, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  } finally {
    server.close();
  }
  return requests;
}
