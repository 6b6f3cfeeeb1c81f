import { expect } from "vitest";
import { project } from "./cli.ts";

export const fee = "def fee(age):\n    if age < 18:\n        return 0\n    else:\n        return 5\n";
export const sameFee = "def fee(age):\n    return 0 if age < 18 else 5\n";
export const wrongFee = "def fee(age):\n    return 0 if age <= 18 else 5\n";

/** A project whose files are committed on main. */
export function committed(files: Record<string, string>) {
  const made = project(files);
  const git = (...args: string[]) => {
    const { status, stdout, stderr } = made.run("git", ...args);
    expect(status, stderr).toBe(0);
    return stdout.trim();
  };
  const commit = () => {
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", "Change");
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.invalid");
  git("config", "commit.gpgsign", "false");
  return { ...made, git, commit, first: commit() };
}
