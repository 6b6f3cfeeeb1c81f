import { costOf, type Price } from "../agents/models/prices.ts";
import type { Flow } from "../queue/types.ts";
import { count } from "../run/words.ts";
import type { Estimate, Size } from "./types.ts";

const usual: Price = { input: 3, output: 15 };
const flows: Record<Flow, { readings: number; price: Price }> = {
  simple: { readings: 2, price: usual },
  full: { readings: 4, price: usual },
  advanced: { readings: 4, price: { input: 8, output: 40 } },
};
const assumed = { lines: 200, tokensPerLine: 12, promptTokens: 2000, tokensPerSecond: 50, secondsPerFile: 20 };

/** Rough by design: a formula over the size, fitted to no real runs. */
export function estimate(size: Size, flow: Flow): Estimate {
  const { readings, price } = flows[flow];
  const [lines, files] = size.files > 0 ? [size.lines, size.files] : [assumed.lines, 1];
  const code = lines * assumed.tokensPerLine;
  const input = readings * (code + files * assumed.promptTokens);
  const output = Math.round(input / 5);
  return {
    minutes: Math.ceil((output / assumed.tokensPerSecond + files * assumed.secondsPerFile) / 60),
    tokens: input + output,
    dollars: Math.ceil(costOf(price, { input, output }) * 100) / 100,
    basis:
      `An estimate, not a measurement: a model reads ${size.files > 0 ? "" : "an assumed "}${count(lines, "line")} ${readings} times and writes a fifth as much, ` +
      `at $${price.input} and $${price.output} for a million tokens in and out. Tests take ${assumed.secondsPerFile} s a file. The embedded rules cost nothing.`,
  };
}
