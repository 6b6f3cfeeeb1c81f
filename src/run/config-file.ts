import * as z from "zod";
import type { ProjectConfig } from "./config.ts";
import { UsageError } from "./errors.ts";
import { refuseNewer } from "./formats.ts";
import { nearest } from "./nearest.ts";
import { parseYaml } from "./yaml.ts";

const limit = z.union([z.int().min(0), z.literal(false)], "give a whole number, or false to turn the check off");
const percentage = z.number("give a percentage, such as 80").min(0).max(100);

const policy = z
  .strictObject({
    allow_unverified: z.boolean().describe("Pass a change that could not be fully checked. Default: false."),
    ignore: z.array(z.string().min(1)).describe("Paths that are not checked, as in .gitignore."),
    complexity: limit.describe("A changed function may not grow more complex beyond this. Default: 15."),
    duplication: limit.describe("How many more repeated lines the changed code may hold. Unset, more only warn."),
    coverage: percentage.describe("The least percentage of a file's changed lines that must have run."),
    mutation_score: percentage.describe("The least percentage of faults in changed lines that tests must catch."),
  })
  .partial();

const skillPolicy = z
  .strictObject({
    sources: z.array(z.string().min(1)).describe("The URLs and folders that skills may come from. Default: any."),
    separate_approver: z.boolean().describe("Whoever adds a skill may not approve it. Default: false."),
    approvers: z.array(z.string().min(1)).describe("The git e-mail addresses of those who may approve a skill."),
    user_skills: z.boolean().describe("Whether a user's own skills load in this project. Default: true."),
  })
  .partial();

export type SkillPolicy = z.infer<typeof skillPolicy>;

const schema = z
  .strictObject({
    version: z.literal(1, "this xiyou reads version 1").describe("The version of this file's format."),
    rules: z.array(z.string()).describe("The rules that `refactor` applies."),
    max_retries: z.int().min(0).describe("How often a rejected rewrite is tried again."),
    sensitive_words: z.array(z.string().min(1)).describe("Words that a rewrite may not add."),
    test_framework: z.string().describe("pytest, unittest, jest, vitest or node:test."),
    test_command: z.string().describe("The project's own test command, run in the sandbox."),
    seed: z.int().min(0).describe("The seed of the search for inputs."),
    gate: policy.nullable().describe("The policy of `xiyou gate`, which reads it from the base."),
    skills: skillPolicy.nullable().describe("The team's policy for skills."),
  })
  .partial();

/** Whoever can commit to a project must not be able to send its code away or loosen the sandbox. */
export const usersOwn: RegExp =
  /^(agent|agent[_-]command|(\w+[_-])?models?|base[_-]url|env|allow[_-](read|network)|(no[_-])?sandbox|python)$/;

export function parseConfigFile(text: string, name: string): ProjectConfig {
  const content = parseYaml(text, name) ?? {};
  refuseNewer(name, Object(content).version);
  const parsed = schema.safeParse(content);
  if (!parsed.success) throw new UsageError(`${name}: ${parsed.error.issues.flatMap(explain).join(" ")}`);
  const { data } = parsed;
  const { allow_unverified: allowUnverified, mutation_score: mutationScore, ...thresholds } = data.gate ?? {};
  return {
    rules: data.rules,
    maxRetries: data.max_retries,
    sensitiveWords: data.sensitive_words,
    testFramework: data.test_framework,
    testCommand: data.test_command,
    seed: data.seed,
    gate: data.gate ? { ...thresholds, allowUnverified, mutationScore } : undefined,
    skills: data.skills ?? undefined,
  };
}

/** What xiyou.schema.json holds. */
export function publishedSchema(): object {
  return { title: "xiyou.yaml", ...z.toJSONSchema(schema, { target: "draft-7" }) };
}

function explain(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== "unrecognized_keys") return [`${issue.path.join(".") || "the file"}: ${issue.message}.`];
  const section = issue.path[0] === "skills" ? skillPolicy : policy;
  const [own, other] = issue.path.length > 0 ? [section, schema] : [schema, policy];
  const names = Object.keys(own.shape);
  return issue.keys.map((key) => {
    if (usersOwn.test(key)) {
      return `A project cannot set "${key}": agents, models, interpreters and the sandbox are chosen by flags.`;
    }
    if (key in other.shape) return `"${key}" belongs ${other === policy ? 'under "gate:"' : "at the top of the file"}.`;
    const guess = nearest(key, names, 1).map((name) => ` Did you mean "${name}"?`);
    return `No setting is called "${[...issue.path, key].join(".")}".${guess.join("")} Choose from: ${names.join(", ")}.`;
  });
}
