import { readFile } from "node:fs/promises";
import { parseDocument } from "yaml";
import * as z from "zod";
import type { ProjectConfig } from "./config.ts";
import { UsageError } from "./errors.ts";

const schema = z.strictObject({
  version: z.literal(1, "this xiyou reads version 1").default(1),
  rules: z.array(z.string()).optional(),
  max_retries: z.int().min(0).optional(),
  sensitive_words: z.array(z.string().min(1)).optional(),
  test_framework: z.string().optional(),
  test_command: z.string().optional(),
  seed: z.int().min(0).optional(),
});

/** Whoever can commit to a project must not be able to send its code away or loosen the sandbox. */
const usersOwn: RegExp = /^(agent|agent[_-]command|model|base[_-]url|env|allow[_-].*|(no[_-])?sandbox|python)$/;

export async function parseConfigFile(path: string): Promise<ProjectConfig> {
  const document = parseDocument(await readFile(path, "utf8"));
  if (document.errors[0]) throw new UsageError(`${path} is not valid YAML: ${document.errors[0].message.trim()}`);
  const parsed = schema.safeParse(document.toJS() ?? {});
  if (!parsed.success) throw new UsageError(`${path}: ${parsed.error.issues.flatMap(explain).join(" ")}`);
  const { data } = parsed;
  return {
    rules: data.rules,
    maxRetries: data.max_retries,
    sensitiveWords: data.sensitive_words,
    testFramework: data.test_framework,
    testCommand: data.test_command,
    seed: data.seed,
  };
}

function explain(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== "unrecognized_keys") return [`${issue.path.join(".") || "the file"}: ${issue.message}.`];
  return issue.keys.map((key) =>
    usersOwn.test(key)
      ? `A project cannot set "${key}": agents, models, interpreters and the sandbox are chosen by flags.`
      : `No setting is called "${key}". Choose from: ${Object.keys(schema.shape).join(", ")}.`,
  );
}
