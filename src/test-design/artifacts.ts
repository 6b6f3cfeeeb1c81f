import { z } from "zod";

const text = z.string().regex(/\S/, "must not be blank");
const id = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u, "must be one word, such as R1");
const ids = z.array(text);
const value = z.union([z.string(), z.number(), z.boolean()]);
const limit = z.union([z.number(), z.string().regex(/^\d{4}-\d\d-\d\d$/)]);
const priority = z.enum(["P0", "P1", "P2", "P3"]);

export const layers = ["entry", "use", "interaction", "special", "non-functional"] as const;

const requirements = z.strictObject({
  title: text,
  language: z.enum(["en", "zh"]),
  platforms: z.array(text).default([]),
  requirements: z
    .array(z.strictObject({ id, text, quote: text.describe("The document's own words"), priority }))
    .min(1),
  questions: z.array(z.strictObject({ id, requirements: ids, question: text, assumption: text })).default([]),
});

const about = { id, title: text, domain: text, requirements: ids.min(1) };

const model = z.discriminatedUnion("kind", [
  z.strictObject({
    ...about,
    kind: z.literal("equivalence"),
    classes: z.array(z.strictObject({ name: text, valid: z.boolean(), example: value })).min(2),
  }),
  z.strictObject({
    ...about,
    kind: z.literal("boundary"),
    min: limit.optional(),
    max: limit.optional(),
    min_open: z.boolean().optional().describe("True if min itself is invalid"),
    max_open: z.boolean().optional().describe("True if max itself is invalid"),
    measure: z.enum(["value", "length"]).optional(),
    step: z.number().positive().default(1),
    unit: text.optional(),
  }),
  z.strictObject({
    ...about,
    kind: z.literal("pairwise"),
    parameters: z.array(z.strictObject({ name: text, values: z.array(value).min(1) })).min(2),
    excluded: z.array(z.record(z.string(), value)).default([]),
  }),
  z.strictObject({
    ...about,
    kind: z.literal("decision-table"),
    conditions: z.array(z.strictObject({ name: text, values: z.array(value).min(2) })).min(1),
    rules: z
      .array(
        z.strictObject({
          when: z.record(z.string(), value).describe("A condition left out does not matter"),
          outcome: text,
        }),
      )
      .min(1),
  }),
  z.strictObject({
    ...about,
    kind: z.literal("state-machine"),
    initial: text,
    states: z.array(text).min(2),
    transitions: z.array(z.strictObject({ from: text, event: text, to: text })).min(1),
  }),
]);

const models = z.strictObject({
  domains: z.array(z.strictObject({ id, name: text, requirements: ids.min(1) })).min(1),
  models: z.array(model),
});

const points = z.strictObject({
  points: z
    .array(
      z.strictObject({
        ...about,
        layer: z.enum(layers),
        priority,
        covers: ids.default([]).describe("Computed items; a model's id stands for all of its own"),
        platforms: z.array(text).default([]).describe("Empty for every platform"),
      }),
    )
    .min(1),
  differences: z
    .array(
      z.strictObject({
        id,
        aspect: text,
        behaviour: z.record(z.string(), text).describe("By platform"),
        points: ids.min(1),
      }),
    )
    .default([]),
  why_no_differences: text.optional().describe("Needed if there are several platforms and no differences"),
  skipped_layers: z.array(z.strictObject({ layer: z.enum(layers), reason: text })).default([]),
});

const review = z.strictObject({
  summary: text,
  findings: z.array(
    z.strictObject({
      id,
      severity: z.enum(["major", "minor"]),
      about: ids.min(1),
      problem: text,
      suggestion: text,
    }),
  ),
});

const design = z.strictObject({
  cases: z
    .array(
      z.strictObject({
        id,
        title: text,
        domain: text,
        points: ids.min(1),
        priority,
        covers: ids.default([]).describe("Computed items, and findings of the review of points"),
        platforms: z.array(text).default([]).describe("Empty for every platform"),
        preconditions: z.array(text).default([]),
        steps: z.array(z.strictObject({ action: text, expected: text })).min(1),
      }),
    )
    .min(1),
});

const plan = z.strictObject({
  strategy: text,
  estimates: z
    .array(
      z.strictObject({
        id,
        cases: ids.min(1),
        minutes: z.number().positive().describe("For each of the cases, on one platform"),
        after: ids.default([]).describe("Estimates whose cases must run first"),
      }),
    )
    .min(1),
  risks: z.array(z.strictObject({ id, risk: text, response: text })).default([]),
});

const lessons = z.strictObject({
  evaluation: text,
  lessons: z.array(z.strictObject({ id, miss: text, rule: text, evidence: ids.default([]) })),
});

/** What each phase of test design saves, by the phase's name. */
export const artifactSchemas = {
  requirements,
  models,
  points,
  "point-review": review,
  design,
  plan,
  review,
  lessons,
};

export type PhaseName = keyof typeof artifactSchemas;
export type Artifacts = { [Name in PhaseName]: z.output<(typeof artifactSchemas)[Name]> };
export type Model = z.output<typeof model>;
export type Point = Artifacts["points"]["points"][number];
export type Case = Artifacts["design"]["cases"][number];
export type Language = Artifacts["requirements"]["language"];

/** One thing to test that code worked out from a model. */
export interface ComputedItem {
  /** Starts with its model's id, and stays while the thing itself does. */
  id: string;
  model: string;
  text: string;
}

/** The cases in the order to run them. */
export interface Schedule {
  rows: { order: number; case: string; priority: Case["priority"]; minutes: number }[];
  minutesByPriority: Record<string, number>;
  minutes: number;
}

/** A phase's artifact with its defaults filled in. */
export function artifactOf<Name extends PhaseName>(artifacts: Record<string, unknown>, name: Name): Artifacts[Name] {
  return artifactSchemas[name].parse(artifacts[name]) as Artifacts[Name];
}
