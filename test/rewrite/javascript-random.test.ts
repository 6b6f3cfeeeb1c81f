import { expect, it } from "vitest";
import { rewritten } from "./expectations.ts";
import { behaviourOf, randomModule } from "./random-javascript.ts";

const style = { quote: '"', format: async () => undefined };

it("keeps what random functions do, and settles", async () => {
  const modules = Array.from({ length: 80 }, (_, seed) => randomModule(seed)).filter(({ length }) => length < 1500);
  const used = new Set();
  for (const before of modules) {
    const { text, steps } = await rewritten(before, { file: "module.js", style });
    for (const { rule } of steps) used.add(rule);
    expect(behaviourOf(text), `${before}\n${text}`).toBe(behaviourOf(before));
  }
  expect(used.size).toBeGreaterThan(7);
});
