import { UsageError } from "../../run/errors.ts";
import type { ModelChoice } from "./choice.ts";
import { listPrices, type Price } from "./prices.ts";

/** One model at one address. */
export interface Endpoint {
  provider: keyof typeof providers;
  name: string;
  /** PROVIDER:NAME */
  label: string;
  url: string;
  /** Whether the address is the provider's own, or the one that its own variable gives. */
  isHome: boolean;
  /** The variable that holds its key, which is read only when a request is sent. */
  keyVariable?: string;
  price?: Price;
}

const providers = {
  openai: { home: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL", key: "OPENAI_API_KEY" },
  anthropic: { home: "https://api.anthropic.com", urlVariable: "ANTHROPIC_BASE_URL", key: "ANTHROPIC_API_KEY" },
  ollama: { home: "http://127.0.0.1:11434", urlVariable: "OLLAMA_BASE_URL", key: undefined },
} as const;

/** Reads PROVIDER:NAME or PROVIDER:NAME@URL. A key goes only to the address that it was set for. */
export function endpointOf(spec: string, { baseUrl, baseUrls, keys, prices }: ModelChoice): Endpoint {
  const [, prefix, name, ownUrl] = /^(openai|anthropic|ollama):([^\s{}]+?)(?:@(https?:.*))?$/.exec(spec) ?? [];
  if (!name) {
    throw new UsageError(
      `"${spec}" names no model. Give openai:NAME, anthropic:NAME or ollama:NAME. ` +
        "For any OpenAI-compatible server, give openai:NAME and --base-url.",
    );
  }
  const provider = prefix as Endpoint["provider"];
  const { home, urlVariable, key } = providers[provider];
  const usual = process.env[urlVariable] || home;
  const url = checkedUrl(ownUrl ?? baseUrls?.[provider] ?? usual);
  const isAt = (other: string | undefined): boolean => URL.parse(other ?? "")?.origin === new URL(url).origin;
  const isHome = isAt(usual) || isAt(home);
  const keyVariable =
    Object.entries(keys).find(([address]) => isAt(address))?.[1] ??
    (isAt(baseUrl) && (process.env.XIYOU_API_KEY || !isHome) ? "XIYOU_API_KEY" : isHome ? key : undefined);
  const label = `${provider}:${name}`;
  if (key && isAt(home) && !process.env[keyVariable ?? key])
    throw new UsageError(`${label} needs a key. Set ${keyVariable}, or give a server of your own with --base-url.`);
  // Another server may give the same name another price.
  const listed = isAt(home) ? listPrices[label.replace(/-(\d{8}|2025-\d\d-\d\d)$/, "")] : undefined;
  const endpoint = { provider, name, label, url, isHome, keyVariable, price: prices[label] ?? listed };
  if (/[^!-~]/.test(keyOf(endpoint))) throw new UsageError(`${keyVariable} holds a character that no key has.`);
  return endpoint;
}

/** Each has a list price, so that the approval threshold and the caps hold for it. */
const topModels: Partial<Record<Endpoint["provider"], string>> = {
  // The "pro" models do not speak chat completions.
  openai: "gpt-5.5",
  anthropic: "claude-fable-5-2",
};

/** The top-tier model of the same provider. What another server offers is not known. */
export function topModelFor({ provider, url }: Endpoint): string | undefined {
  const name = topModels[provider];
  return name && url === providers[provider].home ? `${provider}:${name}@${url}` : undefined;
}

export function keyOf({ keyVariable }: Endpoint): string {
  return (keyVariable && process.env[keyVariable]?.trim()) || "";
}

/** An address is saved and shown, so it may hold no secret. Nor does the error repeat it. */
function checkedUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash))
    return url.href.replace(/\/+$/, "");
  throw new UsageError(
    "A model's base URL must be like http://localhost:8080/v1, with no password or query. A key goes in XIYOU_API_KEY.",
  );
}
