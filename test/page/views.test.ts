import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, it } from "vitest";
import { pairsOf } from "../../web/result/pairs.ts";
import { lanesOf } from "../../web/run/lanes.ts";

it("sets each removed line against the line that replaced it", () => {
  const pairs = pairsOf({ oldStart: 4, newStart: 7, lines: ["+new", " a", "-b", "-c", "\\ No newline", "+B\r", " d"] });
  expect(pairs.map(({ before, after }) => [before?.number, before?.text, after?.number, after?.text])).toEqual([
    [undefined, undefined, 7, "new"],
    [4, "a", 8, "a"],
    [5, "b", 9, "B"],
    [6, "c", undefined, undefined],
    [7, "d", 10, "d"],
  ]);
});

it("shows both versions whole and in order", () => {
  const text = fc.array(fc.constantFrom("a", "b", "+c", "-d", ""), { minLength: 1 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before.join() !== after.join());
      const patch = structuredPatch("", "", `${before.join("\n")}\n`, `${after.join("\n")}\n`, "", "", { context: 99 });
      const pairs = patch.hunks.flatMap(pairsOf);
      expect(pairs.flatMap((pair) => pair.before?.text ?? [])).toEqual(before);
      expect(pairs.flatMap((pair) => pair.after?.text ?? [])).toEqual(after);
    }),
    { seed: 1 },
  );
});

it("keeps a role busy until it has announced all of its tasks", () => {
  const said = (kind, type, status?) => ({ kind, role: "bajie", time: "", text: type, event: { type, status } });
  const [spawn, done] = [said("thinking", "spawn"), said("acting", "announcement", "done")];
  const state = (events, runState = "running") => lanesOf(events, runState)[0].state;
  expect(state([spawn])).toBe("thinking");
  expect(state([spawn, said("acting", "tool")])).toBe("acting");
  expect(state([spawn, spawn, done])).toBe("acting");
  expect(state([spawn, spawn, done, done])).toBe("done");
  expect(state([spawn, said("acting", "announcement", "failed")])).toBe("error");
  expect(state([spawn], "interrupted")).toBe("paused");
});

it("gives a role of the user's own a lane, with its refusals", () => {
  const refusal = { kind: "refusal", role: "constructor", time: "", text: "may not read .env" };
  const lanes = lanesOf([refusal, { kind: "notice", time: "", text: "Started." }], "running");
  expect(lanes.map(({ name, refusals }) => [name, refusals])).toEqual([
    ["Tang Seng", []],
    ["constructor", [refusal]],
  ]);
});
