import { lineFinder } from "../../languages/syntax/lines.ts";
import { escapeRegExp } from "../../run/words.ts";
import type { Sighting } from "./change.ts";

const shapes: [kind: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]*PRIVATE KEY-----/g],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ["a GitHub token", /\b(?:gh[opsur]_[A-Za-z0-9]{30,}|github_pat_\w{30,})/g],
  ["an API key", /\b(?:sk-[\w-]{20,}|[sr]k_live_\w{16,}|AIza[\w-]{35}|xox[abprs]-[\w-]{10,}|glpat-[\w-]{20,})/g],
  ["a signed token", /\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g],
  ["a password in a URL", /:\/\/[^\s:/@"']+:[^\s/@"'{}%$]{3,}@/g],
];
const assignment: RegExp =
  /(?:passw(?:or)?d|secret|token|api_?key|access_?key|private_?key)["']?\s*(?::\s*&?str(?:ing)?\s*)?(?::=|[:=])\s*[bru]?["'`]([^\s"'`{}]{8,})["'`]/gi;

/** Text shaped like a credential. The fault never repeats it, since reports get shared. */
export function secretsIn(text: string, original: string): Sighting[] {
  const lineOf = lineFinder(text);
  const shaped = shapes.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map((match) => ({ key: match[0], line: lineOf(match.index), fault: `adds ${kind}` })),
  );
  const assigned = [...text.matchAll(assignment)]
    .map(({ 1: key = "", index }) => ({ key, line: lineOf(index), fault: "adds a password or key" }))
    .filter(({ key, line }) => !/^[A-Z_]+$/.test(key) && !shaped.some((each) => each.line === line));
  // Giving a name to a literal that was already there adds nothing.
  return [...shaped, ...assigned].filter(({ key }) => !original.includes(key));
}

export function sensitiveWordsIn(text: string, words: string[]): Sighting[] {
  const lineOf = lineFinder(text);
  return words.filter(Boolean).flatMap((word) => {
    const pattern = new RegExp(escapeRegExp(word), "giu");
    return [...text.matchAll(pattern)].map(({ index }) => ({
      key: word,
      line: lineOf(index),
      fault: `adds the word "${word}"`,
    }));
  });
}
