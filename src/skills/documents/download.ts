import { UsageError } from "../../run/errors.ts";
import { maxBytes, tooLarge } from "./limits.ts";
import type { Source } from "./text.ts";

const maxRedirects: number = 5;
const timeoutMs: number = 30_000;
const fix: string = "Check the address, or save the page and give the file.";

/** Fetches the one address that the user gave. */
export async function download(address: string): Promise<Source> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new UsageError(`${address} is not an http or https URL. ${fix}`);
  // A query often holds a token, which has no place in logs or artifacts.
  const label = url.origin + url.pathname;
  if (url.username || url.password)
    throw new UsageError(`The URL of ${label} holds a login, which is not sent. ${fix}`);
  try {
    const response = await respond(url, label);
    const type = response.headers.get("content-type") ?? "";
    const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
    return { name: label, label, bytes: await body(response, label), isHtml: /html/i.test(type), charset };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const { message, cause } = error as Error;
    throw new UsageError(`Cannot fetch ${label}: ${(cause instanceof Error && cause.message) || message}. ${fix}`);
  }
}

async function respond(given: URL, label: string): Promise<Response> {
  const signal = AbortSignal.timeout(timeoutMs);
  let url = given;
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    const response = await fetch(url, { redirect: "manual", signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const location = response.status < 400 && response.headers.get("location");
    if (!location) throw new Error(`the server answered ${response.status}`);
    url = new URL(location, url);
    if (url.origin !== given.origin && url.origin !== `https://${given.host}`) {
      throw new UsageError(
        `${label} redirects to another site, ${url.origin}${url.pathname}. Give that URL if you mean it.`,
      );
    }
  }
  throw new Error(`it redirects more than ${maxRedirects} times`);
}

async function body(response: Response, label: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(label);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
