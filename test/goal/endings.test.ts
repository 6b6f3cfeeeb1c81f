import { describe, expect, it } from "vitest";
import { givingUp } from "../../src/goal/develop/endings.ts";

/** The number of the attempt after which the loop stops, within 100. */
function stopsAt(attempt, options = {}) {
  const history = [];
  for (let number = 1; number <= 100; number++) {
    history.push({ record: "", isKept: false, ...attempt(number) });
    if (givingUp(history, "original", { cwd: ".", goal: "g", ...options })) return number;
  }
  return undefined;
}

describe("when develop gives up", () => {
  const gaining = (number) => ({ version: `v${number}`, isKept: true });

  it("never does while tests keep turning green, unless the user set a cap", () => {
    expect(stopsAt(gaining)).toBeUndefined();
    expect(stopsAt(gaining, { maxRetries: 1 })).toBe(2);
  });

  it.each([
    ["idles", () => ({ version: "original", symptom: "a" }), 3],
    ["swings between two versions", (number) => ({ version: `v${number % 2}` }), 5],
    ["is undone each time", (number) => ({ version: `v${number}` }), 6],
    ["fails alike with new code", (number) => ({ version: `v${number}`, symptom: "a" }), 7],
    ["fails in a new way each time", (number) => ({ version: `v${number}`, symptom: `s${number}` }), 20],
  ])("does on an agent that %s", (_, attempt, last) => {
    expect(stopsAt(attempt)).toBe(last);
  });
});
