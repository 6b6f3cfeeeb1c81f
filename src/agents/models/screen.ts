import { basename } from "node:path";

const destructive: [what: string, pattern: RegExp][] = [
  ["removes a tree of files", /\brm\s(.*\s)?(-[a-z]*r|--recursive)|\bfind\s.*\s-delete\b|\brmtree\b/is],
  ["destroys data in a database", /\b(drop\s+(table|database|schema)|truncate\s+table|delete\s+from|flush(all|db))\b/i],
  ["overwrites a disk", /\b(mkfs|wipefs|shred)\b|\bdd\s.*\bof=/s],
  ["discards work in git", /\bgit\s.*\b(reset\s.*--hard|clean\s.*-[a-z]*f|push\s.*(-f|--force))/s],
];

/** Why a model's command is not even tried. This is a second line: the sandbox is what holds. */
export function objectionTo(command: string[]): string | undefined {
  const shell = command.findIndex((word) => /^(ba|da|z|k|fi)?sh$/.test(basename(word)));
  if (shell >= 0 && command.slice(shell + 1).some((word) => /^-[a-z]*c[a-z]*$/.test(word)))
    return "A shell string is not run. Give the program and its arguments as a list.";
  const [what] = destructive.find(([, pattern]) => pattern.test(command.join(" "))) ?? [];
  return what && `This command is not run, because it ${what}. Do the task without it.`;
}
