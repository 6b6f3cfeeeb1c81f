import { describe, expect, it } from "vitest";
import { decide, type Pair } from "../../src/goal/ruler/decide.ts";
import { inUnit, readScore } from "../../src/goal/ruler/score.ts";

function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return (((mixed ^ (mixed >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
}

type Noise = (random: () => number, turn: number) => number;
const bell: Noise = (random) => 100 + 5 * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const noises: Record<string, Noise> = {
  bell,
  "heavy-tailed": (random) => 100 / random(),
  drifting: (random, turn) => bell(random, turn) - 4 * turn,
  "slower on every second run": (random, turn) => bell(random, turn) + 30 * (turn % 2),
  coarse: (random) => (random() < 0.7 ? 3 : 2),
  "coarse with many digits": (random) => (random() < 0.75 ? 31.25 : 15.625),
};

function simulate(noise: Noise, shift: number, attempts: number) {
  const random = seeded(8);
  let [kept, spent] = [0, 0];
  for (let attempt = 0; attempt < attempts; attempt++) {
    let turn = 0;
    const draw = () => noise(random, turn++);
    const baseline = Array.from({ length: 5 }, draw);
    const pairs: Pair[] = [];
    let decision = "undecided";
    while (decision === "undecided") {
      const [first, second] = [draw(), draw()];
      pairs.push(random() < 0.5 ? [first + shift, second, true] : [second + shift, first, false]);
      decision = decide(pairs, baseline);
    }
    kept += Number(decision === "gain");
    spent += pairs.length;
  }
  return { kept: kept / attempts, pairs: spent / attempts };
}

describe("the test for a gain", () => {
  it.each(Object.entries(noises))("almost never keeps a change of nothing: %s", (_, noise) => {
    const { kept, pairs } = simulate(noise, 0, 3000);
    expect(kept).toBeLessThan(0.004);
    expect(pairs).toBeLessThan(13);
  });

  it("settles clear cases in few pairs", () => {
    expect(simulate(bell, -50, 200)).toEqual({ kept: 1, pairs: expect.closeTo(7, 0) });
    expect(simulate(bell, 50, 200)).toEqual({ kept: 0, pairs: 3 });
  });

  it("finds a gain that overlaps the noise", () => {
    expect(simulate(bell, -10, 500).kept).toBeGreaterThan(0.95);
  });

  it("keeps the smallest gain of an exact score, and asks more of a rounded one", () => {
    expect(simulate(() => 48213, -1, 1)).toEqual({ kept: 1, pairs: 3 });
    expect(simulate(() => 48213, 0, 1)).toEqual({ kept: 0, pairs: 2 });
    expect(simulate(() => 3, -1, 1)).toEqual({ kept: 1, pairs: 5 });
  });
});

describe("reading a score", () => {
  it.each([
    ["3 runs\r\nloss: -1.5e-3\r\n\r\ndone\r\n", -0.0015],
    ["\u001b[32m12.5ms\u001b[0m", 12.5],
    ["size 1,234,567 bytes.", 1234567],
    ["1,2,3", 3],
    ["0.25 s at p95", 0.25],
    ["run-3", 3],
    ["took...5", 5],
    ["score=.5", 0.5],
    ["耗时12毫秒", 12],
    ["real\t0m1.250s", 1.25],
    ["step 9 loss nan", Number.NaN],
    ["7 info", 7],
    ["nothing", undefined],
  ])("%j", (output, value) => expect(readScore(output)?.value).toBe(value));

  it("converts to the baseline's unit", () => {
    expect(inUnit(readScore("1.2 s"), "ms")).toBe(1200);
  });
});
