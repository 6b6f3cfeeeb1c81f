import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RefactorOptions } from "./options.ts";

export type ProjectConfig = Pick<
  RefactorOptions,
  "rules" | "maxRetries" | "sensitiveWords" | "testFramework" | "testCommand" | "seed"
>;

/** The settings in the project's xiyou.yaml. Most projects have none, and do not pay for the parser. */
export async function readConfig(root: string): Promise<ProjectConfig> {
  const path = join(root, "xiyou.yaml");
  return existsSync(path) ? (await import("./config-file.ts")).parseConfigFile(path) : {};
}

/** Flags win over the file. */
export function withConfig<Options extends object>(options: Options, config: ProjectConfig): Options & ProjectConfig {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...config, ...(Object.fromEntries(given) as Options) };
}
