import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "../gate/policy.ts";
import { withoutUndefined } from "./collections.ts";
import type { SkillPolicy } from "./config-file.ts";
import type { RefactorOptions } from "./options.ts";
import { readUserText } from "./user-text.ts";

export type ProjectConfig = Pick<
  RefactorOptions,
  "rules" | "maxRetries" | "sensitiveWords" | "testFramework" | "testCommand" | "seed"
> & { gate?: Policy; skills?: SkillPolicy };

/** The settings in the project's xiyou.yaml. */
export async function readConfig(root: string): Promise<ProjectConfig> {
  const path = join(root, "xiyou.yaml");
  return existsSync(path) ? parseConfig(readUserText(path), path) : {};
}

/** `name` is what to call the file in an error. Most projects have none, and do not pay for the parser. */
export async function parseConfig(text: string, name: string): Promise<ProjectConfig> {
  return (await import("./config-file.ts")).parseConfigFile(text, name);
}

/** Flags win over the file. */
export function withConfig<Options extends object>(
  options: Options,
  { gate: _policy, skills: _skills, ...config }: ProjectConfig,
): Options & ProjectConfig {
  return { ...config, ...withoutUndefined(options) };
}
