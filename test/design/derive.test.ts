import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { artifactOf } from "../../src/test-design/artifacts.ts";
import { boundaryValues, type Range } from "../../src/test-design/derive/boundaries.ts";
import { decisionFaults } from "../../src/test-design/derive/decisions.ts";
import { derive } from "../../src/test-design/derive/index.ts";
import { pairwise } from "../../src/test-design/derive/pairwise.ts";
import type { Assignment, Parameter } from "../../src/test-design/derive/parameters.ts";
import { transitionCoverage } from "../../src/test-design/derive/transitions.ts";

const seeded = { seed: 9, numRuns: 150 };
const parametersOf = (sizes: number[]) =>
  sizes.map((size, index) => ({ name: `p${index}`, values: [...Array(size).keys()] }));
const matches = (row: Assignment, part: Assignment) =>
  Object.entries(part).every(([name, value]) => row[name] === value);
const combinations = (parameters: Parameter[]) =>
  parameters.reduce<Assignment[]>(
    (rows, { name, values }) => rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
    [{}],
  );
const pairs = (rows: Assignment[]) =>
  new Set(
    rows
      .map(Object.entries)
      .flatMap((cells) => cells.flatMap((a, index) => cells.slice(index + 1).map((b) => `${a} ${b}`))),
  );

const spaces = (minKeys: number) =>
  fc.array(fc.integer({ min: 2, max: 4 }), { minLength: 2, maxLength: 5 }).chain((sizes) => {
    const choices = sizes.map((size, index) => fc.tuple(fc.constant(`p${index}`), fc.nat(size - 1)));
    const part = fc
      .tuple(...choices)
      .chain((all) => fc.subarray(all, { minLength: minKeys, maxLength: Math.min(3, all.length) }));
    return fc.tuple(
      fc.constant(parametersOf(sizes)),
      fc.array(
        part.map((entries): Assignment => Object.fromEntries(entries)),
        { maxLength: 6 },
      ),
    );
  });

function derived(model: object, language: "en" | "zh" = "en") {
  const models = [{ id: "M1", title: "T", domain: "D1", requirements: ["R1"], ...model }];
  const domains = [{ id: "D1", name: "D", requirements: ["R1"] }];
  return derive(artifactOf({ models: { domains, models } }, "models").models, language);
}

describe("boundary values", () => {
  const shown = (range: Partial<Range>) =>
    boundaryValues({ step: 1, ...range })
      .map(({ value, valid }) => (valid ? value : `!${value}`))
      .join(" ");

  it.each<[Partial<Range>, string]>([
    [{ min: 18, max: 65 }, "!17 18 19 64 65 !66"],
    [{ min: 5, max: 5 }, "!4 5 !6"],
    [{ min: 0.2, max: 1.1, step: 0.1 }, "!0.1 0.2 0.3 1 1.1 !1.2"],
    [{ min: 0, min_open: true, step: 0.01 }, "!0 0.01 0.02"],
    [{ max: 0, max_open: true, step: 1e-7 }, "-0.0000002 -0.0000001 !0"],
    [{ max: 2 ** 53 }, "9007199254740991 9007199254740992 !9007199254740993"],
    [{ min: 0, max: 8, measure: "length" }, "0 1 7 8 !9"],
    [{ min: "2024-03-01", max: "2024-12-31" }, "!2024-02-29 2024-03-01 2024-03-02 2024-12-30 2024-12-31 !2025-01-01"],
  ])("of %j", (range, expected) => expect(shown(range)).toBe(expected));

  it.each<[Partial<Range>, RegExp]>([
    [{}, /needs a min/],
    [{ min: 2, max: 1 }, /no value is valid/],
    [{ min: 1, max: 2, min_open: true, max_open: true }, /no value is valid/],
    [{ min: "2023-02-30" }, /YYYY-MM-DD/],
    [{ min: 1, max: "2023-02-03" }, /both limits/],
    [{ max: 2.5, measure: "length" }, /whole numbers/],
  ])("refuses %j", (range, fault) => expect(() => shown(range)).toThrow(fault));

  it("are exact for any amounts in cents", () => {
    const exact = fc.property(fc.integer(), fc.integer({ min: 3, max: 1e6 }), (low, width) => {
      const cents = [low - 1, low, low + 1, low + width - 1, low + width, low + width + 1];
      const expected = cents.map((amount, index) => `${index % 5 === 0 ? "!" : ""}${amount / 100}`);
      expect(shown({ min: low / 100, max: (low + width) / 100, step: 0.01 })).toBe(expected.join(" "));
    });
    fc.assert(exact, seeded);
  });
});

describe("pairwise", () => {
  it("holds exactly the feasible pairs, in allowed rows, however the model is ordered", () => {
    const covers = fc.property(spaces(2), ([parameters, excluded]) => {
      const allowed = combinations(parameters).filter((row) => !excluded.some((part) => matches(row, part)));
      fc.pre(allowed.length > 0);
      const rows = pairwise(parameters, excluded);
      expect(rows.filter((row) => excluded.some((part) => matches(row, part)))).toEqual([]);
      expect(pairs(rows)).toEqual(pairs(allowed));
      const reversed = parameters.map(({ name, values }) => ({ name, values: values.toReversed() })).reverse();
      expect(pairwise(reversed, excluded.toReversed())).toEqual(rows);
    });
    fc.assert(covers, { ...seeded, numRuns: 60 });
  });

  it.each([
    [[3, 3, 3, 3], 9],
    [Array(10).fill(2), 6],
    [[4, 4, 4, 4, 4], 16],
    [Array(13).fill(3), 15],
    [[10, 8, 3, 2, 2], 80],
  ])("comes within a fifth of the best known for %j", (sizes, best) => {
    expect(pairwise(parametersOf(sizes), []).length).toBeLessThanOrEqual(best * 1.2);
  });

  it("finds a dead end behind many free parameters", () => {
    const rows = pairwise(parametersOf(Array(25).fill(2)), [
      { p0: 0, p9: 0 },
      { p0: 0, p9: 1 },
    ]);
    expect(new Set(rows.map((row) => row.p0))).toEqual(new Set([1]));
  });

  it("refuses exclusions that are mistyped or leave nothing, and a model past the limit", () => {
    expect(() => pairwise(parametersOf([2, 2]), [{ q: 0 }])).toThrow(/"q" is not declared/);
    expect(() => pairwise(parametersOf([2, 2]), [{ p0: 7 }])).toThrow(/"7" is not a value of p0/);
    expect(() => pairwise(parametersOf([2, 2]), [{ p0: 0 }, { p0: "1" }])).toThrow(/every combination/);
    expect(() => pairwise(parametersOf([100, 100]), [])).toThrow(/more than 120/);
  });
});

it("finds a decision table's gaps and conflicts as trying every combination does", () => {
  const agrees = fc.property(spaces(0), ([conditions, parts]) => {
    const rules = parts.slice(0, 4).map((when, index) => ({ when, outcome: `o${index % 2}` }));
    const outcomes = combinations(conditions).map(
      (row) => new Set(rules.filter(({ when }) => matches(row, when)).map(({ outcome }) => outcome)).size,
    );
    const faults = decisionFaults(conditions, rules).join("\n");
    expect([faults.includes("gap:"), faults.includes("conflict:")]).toEqual([
      outcomes.includes(0),
      outcomes.includes(2),
    ]);
  });
  fc.assert(agrees, seeded);
  expect(decisionFaults(parametersOf([2, 3]), [{ when: { p0: 0 }, outcome: "yes" }])).toEqual([
    "gap: no rule decides p0 = 1. Add one.",
  ]);
});

describe("transition coverage", () => {
  it("walks from the initial state over every transition, and lists every other event as refused", () => {
    const covers = fc.property(
      fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.nat()), { minLength: 1, maxLength: 40, size: "max" }),
      (draws) => {
        const states = ["s0"];
        const transitions: { from: string; event: string; to: string }[] = [];
        for (const [a, e, b] of draws) {
          const next = { from: `s${a % states.length}`, event: `e${e}`, to: `s${b % (states.length + 1)}` };
          if (transitions.some(({ from, event }) => from === next.from && event === next.event)) continue;
          transitions.push(next);
          if (!states.includes(next.to)) states.push(next.to);
        }
        const { paths, refused } = transitionCoverage({ initial: "s0", states, transitions });
        for (const path of paths)
          expect(path.map(({ from }) => from)).toEqual(["s0", ...path.slice(0, -1).map(({ to }) => to)]);
        expect(new Set(paths.flat())).toEqual(new Set(transitions));
        const cells = [
          ...transitions.map(({ from, event }) => from + event),
          ...refused.flatMap(({ state, events }) => events.map((event) => state + event)),
        ];
        const events = [...new Set(transitions.map(({ event }) => event))];
        expect(cells.sort()).toEqual(states.flatMap((state) => events.map((event) => state + event)).sort());
      },
    );
    fc.assert(covers, seeded);
  });

  it("names unknown and unreachable states, and an event with two targets", () => {
    const faults = (states: string[], ...targets: string[]) =>
      derived({
        kind: "state-machine",
        initial: "a",
        states,
        transitions: targets.map((to) => ({ from: "a", event: "go", to })),
      }).faults.join();
    expect(faults(["a", "b"], "c")).toMatch(/Model M1: the state "c" is unknown/);
    expect(faults(["a", "b", "c"], "b")).toMatch(/"c" is unreachable/);
    expect(faults(["a", "b"], "a", "b")).toMatch(/"go" leaves "a" twice/);
  });
});

it("keeps an item's id when its neighbours or the language change", () => {
  const classes = ["有效手机号", "空", "字母"].map((name, index) => ({ name, valid: index === 0, example: "007" }));
  const before = derived({ kind: "equivalence", classes: classes.slice(1) }).items;
  const after = derived({ kind: "equivalence", classes }, "zh").items;
  expect(after.slice(1).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  expect(after[0]?.text).toBe('T: 有效手机号, 例如 "007" (有效)');
  expect(derived({ kind: "boundary", max: 3 }).items.map(({ id }) => id)).toEqual([
    "M1.valid.2",
    "M1.valid.3",
    "M1.invalid.4",
  ]);
});
