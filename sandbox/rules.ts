import { readdirSync } from "node:fs";
import { join } from "node:path";
import { covers } from "./paths.ts";
import { isSecretFile } from "./secrets.ts";

export interface Rule {
  path: string;
  access: "none" | "read" | "write";
}

/** What the deepest rule over a real path allows. */
export function accessTo(path: string, rules: Rule[]): Rule["access"] {
  return rules.findLast((rule) => covers(rule.path, path))?.access ?? "none";
}

/** Orders real paths into rules, parents first, and leaves out those that change nothing. */
export function rulesFor(read: string[], write: string[], hidden: string[]): Rule[] {
  const readable = read.flatMap((path) => (hidden.includes(path) ? entriesWithoutSecrets(path) : [path]));
  const wanted: Rule[] = [
    ...hidden.map((path): Rule => ({ path, access: "none" })),
    ...write.map((path): Rule => ({ path, access: "write" })),
    ...readable.map((path): Rule => ({ path, access: "read" })),
  ];
  const rules: Rule[] = [];
  for (const rule of wanted.sort((a, b) => a.path.length - b.path.length)) {
    const inherited = accessTo(rule.path, rules);
    // Listing a path as readable takes nothing from a writable folder around it.
    if (inherited !== rule.access && !(inherited === "write" && rule.access === "read")) rules.push(rule);
  }
  return rules;
}

// After `python -m venv .` the project's root is also its toolchain, and listing that must not open `.env`.
function entriesWithoutSecrets(root: string): string[] {
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => !entry.isSymbolicLink() && entry.name !== ".git" && !isSecretFile(entry.name))
    .map((entry) => join(root, entry.name));
}
