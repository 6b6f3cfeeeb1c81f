/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  /** Input read from the provider's cache, and input written to it. By default each costs as `input`. */
  cached?: number;
  cache_write?: number;
}

const opus: Price = { input: 5, cached: 0.5, cache_write: 6.25, output: 25 };
const sonnet: Price = { input: 3, cached: 0.3, cache_write: 3.75, output: 15 };

/** The providers' list prices. `prices` in the user's models.yaml wins over these. */
export const listPrices: Record<string, Price> = {
  "openai:gpt-4o": { input: 2.5, cached: 1.25, output: 10 },
  "openai:gpt-4o-mini": { input: 0.15, cached: 0.075, output: 0.6 },
  "openai:gpt-4.1": { input: 2, cached: 0.5, output: 8 },
  "openai:gpt-4.1-mini": { input: 0.4, cached: 0.1, output: 1.6 },
  "openai:gpt-5": { input: 1.25, cached: 0.125, output: 10 },
  "openai:gpt-5-mini": { input: 0.25, cached: 0.025, output: 2 },
  "openai:gpt-5-nano": { input: 0.05, cached: 0.005, output: 0.4 },
  "openai:gpt-5.1": { input: 1.25, cached: 0.125, output: 10 },
  "openai:gpt-5.5": { input: 5, cached: 0.5, output: 30 },
  "anthropic:claude-haiku-4-5": { input: 1, cached: 0.1, cache_write: 1.25, output: 5 },
  "anthropic:claude-sonnet-4-5": sonnet,
  "anthropic:claude-sonnet-4-6": sonnet,
  "anthropic:claude-sonnet-5": { input: 2, cached: 0.2, cache_write: 2.5, output: 10 },
  "anthropic:claude-opus-4-5": opus,
  "anthropic:claude-opus-4-6": opus,
  "anthropic:claude-opus-4-7": opus,
  "anthropic:claude-opus-4-8": opus,
  "anthropic:claude-opus-5": opus,
  "anthropic:claude-opus-5-5": { input: 4, cache_write: 5, output: 20 },
  "anthropic:claude-fable-5-2": { input: 8, cache_write: 10, output: 40 },
};

/** `cached` and `written` are parts of `input`. */
export function costOf(
  price: Price,
  { input, output, cached = 0, written = 0 }: { input: number; output: number; cached?: number; written?: number },
): number {
  const ofCache = cached * (price.cached ?? price.input) + written * (price.cache_write ?? price.input);
  return ((input - cached - written) * price.input + ofCache + output * price.output) / 1e6;
}
