import { existsSync } from "node:fs";
import { basename, join } from "node:path";

const GRADLE: string[] = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

/** By a folder's name, the files beside it that show a build tool to have made it. */
const MADE_BY: Map<string, string[]> = new Map([
  ["target", ["Cargo.toml", "pom.xml", "build.sbt"]],
  ["build", GRADLE],
  [".gradle", GRADLE],
  ["_build", ["mix.exs", "dune-project", "rebar.config"]],
]);

/** Whether a folder holds what was compiled from the original, which must never stand in for a candidate. */
export function isBuildOutput(folder: string): boolean {
  return MADE_BY.get(basename(folder))?.some((name) => existsSync(join(folder, "..", name))) ?? false;
}
