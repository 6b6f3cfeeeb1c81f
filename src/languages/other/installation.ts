import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { isWithin, realPathIfPresent } from "../../run/workspace/paths.ts";

/** The folders of an installation that hold code. Its `etc` and `conf` may hold passwords. */
const CODE_FOLDERS: string[] = ["bin", "boot", "include", "lib", "lib64", "libexec", "share"];

/** What must be readable for a program on PATH to start. */
export function installationOf(program: string): string[] {
  const folder = dirname(realPathIfPresent(program) ?? program);
  const prefix = dirname(folder);
  const home = realPathIfPresent(homedir()) ?? homedir();
  // ~/bin and ~/.local belong to no one program, and hold the user's own scripts and data.
  const isShared = isWithin(prefix, home) || prefix === join(home, ".local");
  if (isShared || basename(folder) !== "bin") return [program];
  return [program, ...CODE_FOLDERS.map((name) => join(prefix, name)).filter((path) => existsSync(path))];
}
