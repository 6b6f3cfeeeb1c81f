import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { durationAdvice, millisecondsIn } from "./duration.ts";
import { UsageError } from "./errors.ts";
import { nearest } from "./nearest.ts";
import { parseShard, SHARD_HINT } from "./shard.ts";

const text = z.string().min(1);
const texts = z.array(text);
const wholeNumber = z.int().min(0);

export const duration = z
  .union([z.string(), z.number()], durationAdvice)
  .transform((given) => millisecondsIn(String(given)))
  .pipe(z.number(durationAdvice));

const folder = text
  .refine((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory(), "no such folder")
  .optional()
  .transform((path) => resolve(path ?? "."));

/** The options that let a run do more on this machine. They come from a program's own code, never from a graph's input. */
export const grants = {
  python: true,
  env: true,
  allowRead: true,
  allowNetwork: true,
  sandbox: true,
  agentCommand: true,
} as const;

/** The flags that every kind of run takes, as options. */
export const runOptions = z.strictObject({
  cwd: folder,
  workDir: text.optional(),
  python: text.optional(),
  testFramework: text.optional(),
  testCommand: text.optional(),
  seed: wholeNumber.optional(),
  env: texts.optional(),
  allowRead: texts.optional(),
  allowNetwork: z.boolean().optional(),
  sandbox: z.boolean().optional(),
  budget: duration.optional(),
});

export const refactorOptions = runOptions.extend({
  paths: texts,
  rules: texts.optional(),
  only: texts.optional(),
  interactive: z.boolean().optional(),
  maxRetries: wholeNumber.optional(),
  agentCommand: text.optional(),
  agentTimeout: duration.optional(),
  flow: z.enum(["simple", "full", "advanced"]).optional(),
});

/** The ways to answer Clarify. */
export const replies = {
  agreement: text.optional(),
  answers: z.record(z.string(), z.string()).optional(),
  yes: z.boolean().optional(),
};

const goalOptions = refactorOptions
  .omit({ paths: true, rules: true, only: true, interactive: true })
  .extend({ goal: text, editable: texts.optional(), ...replies });

export const developOptions = goalOptions.extend({ keep: texts.optional() });

export const optimizeOptions = goalOptions.extend({
  benchmark: text.optional(),
  target: z.number().optional(),
  maximize: z.boolean().optional(),
});

const sandboxed = runOptions.omit({ python: true, testFramework: true, testCommand: true, seed: true, budget: true });

export const skillOptions = sandboxed.extend({
  ...refactorOptions.pick({ maxRetries: true, agentCommand: true, agentTimeout: true }).shape,
  name: text.optional(),
  goal: text.optional(),
  inputs: texts.optional(),
  until: text.optional(),
  redo: z.union([text, z.literal(true)]).optional(),
  revise: text.optional(),
  filter: z.record(text, texts.min(1)).optional(),
  instruction: text.optional(),
});

export const phaseOptions = sandboxed.extend({ workDir: text, phase: text });

export const modelOptions = z.strictObject({
  baseUrl: text.optional(),
  fallbackModel: text.optional(),
  topModel: text.optional(),
  modelTimeout: duration.optional(),
  maxTokens: wholeNumber.optional(),
  maxCost: z.number().min(0).optional(),
  approveCost: z.number().min(0).optional(),
});

const examineOptions = runOptions.extend({ strength: z.boolean().optional() });
export const verifyOptions = examineOptions.extend({ before: text, after: text });
export const pinOptions = examineOptions.extend({ paths: texts });

const shard = z.string().refine(parseShard, SHARD_HINT).transform(parseShard);

export const gateOptions = examineOptions.extend({
  paths: texts.optional(),
  base: text.optional(),
  staged: z.boolean().optional(),
  accept: texts.optional(),
  refactorOnly: z.boolean().optional(),
  shard: shard.optional(),
  cache: z.boolean().optional(),
});

/** Names a run for `apply` and `resume`. */
export const runChoice = z.strictObject({ cwd: folder, run: text.optional() });

/** The options as a run takes them, or an error that names each one at fault. */
export function checked<Schema extends z.ZodObject>(schema: Schema, given: unknown, door: string): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const names = Object.keys(schema.shape);
  const faults = parsed.error.issues.flatMap((issue) => {
    if (issue.code === "unrecognized_keys") return issue.keys.map((key) => unknownOption(key, names));
    return `${issue.path.join(".") || "the options"}: ${issue.message.replace(/\.$/, "")}.`;
  });
  throw new UsageError(`${door}: ${faults.join(" ")}`);
}

function unknownOption(key: string, names: string[]): string {
  const [meant] = nearest(key, names);
  return `No option is called "${key}". ${meant ? `Did you mean "${meant}"?` : `Choose from: ${names.join(", ")}.`}`;
}
