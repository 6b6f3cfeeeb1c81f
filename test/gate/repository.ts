import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { vi } from "vitest";
import { gate } from "../../graphs/start-gate.ts";
import type { GateOptions } from "../../src/gate/options.ts";
import type { GateRecord } from "../../src/gate/types.ts";
import { project } from "../e2e/cli.ts";

/** A repository with these files on `main`, and a branch checked out. With no files, it has no commit. */
export function repository(files: Record<string, string>) {
  const made = project(files);
  vi.stubEnv("XDG_CACHE_HOME", join(made.home, "../cache"));
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: made.root, encoding: "utf8", stdio: "pipe" });
  const commit = (message: string, edits: Record<string, string> = {}) => {
    for (const [path, text] of Object.entries(edits)) made.write(path, text);
    git("add", "-A");
    git("commit", "-qm", message);
  };
  git("init", "-qb", "main");
  if (Object.keys(files).length > 0) commit("start");
  git("checkout", "-qb", "change");
  const check = (options: Partial<GateOptions> = {}) => gate({ cwd: made.root, base: "main", budget: 400, ...options });
  return { ...made, git, commit, gate: check };
}

export const statuses = ({ gate }: GateRecord) =>
  Object.fromEntries(gate.files.map((file) => [file.path, file.status]));

export const findings = ({ gate }: GateRecord) =>
  gate.findings.map(({ level, rule, file, scope }) => `${level} ${rule} ${scope ?? file}`).sort();
