import { isUtf8 } from "node:buffer";
import { type Passage, passagesOf } from "./passages.ts";
import { credentials } from "./rules/credentials.ts";
import { destruction } from "./rules/destruction.ts";
import { downloadAndRun } from "./rules/download-and-run.ts";
import { remoteInstructions } from "./rules/remote-instructions.ts";
import { excerpt, type Hit, lineCounter } from "./text.ts";
import { isOnlyMentioned } from "./warnings.ts";

/** Is given one file's passages in order, and says where in each one's plain text the danger starts, or -1. */
export type Rule = (passage: Passage) => number;

const rules: { kind: string; says: string; start: () => Rule }[] = [
  { kind: "remote-instructions", says: "Takes instructions from a URL", start: remoteInstructions },
  { kind: "download-and-run", says: "Runs code that is downloaded or encoded", start: downloadAndRun },
  { kind: "credentials", says: "Reads credentials", start: credentials },
  { kind: "destructive-command", says: "Destroys data", start: destruction },
];
const deepestEncoding: number = 2;

/** What a text asks an agent or a machine to do that a skill must not. */
export function dangers(text: string, isProse: boolean, depth: number = 0): Hit[] {
  const hits: Hit[] = [];
  const started = rules.map((rule) => ({ ...rule, find: rule.start() }));
  for (const passage of passagesOf(text, isProse)) {
    for (const { kind, says, find } of started) {
      const at = find(passage);
      if (at < 0) continue;
      const blocks = !isOnlyMentioned(passage, at);
      const words = excerpt(at > 150 ? passage.plain.slice(at - 60) : passage.text);
      hits.push({ kind, line: passage.line, blocks, message: `${blocks ? says : "Only mentioned"}: ${words}` });
    }
  }
  return depth < deepestEncoding ? hits.concat(encodedDangers(text, depth)) : hits;
}

function encodedDangers(text: string, depth: number): Hit[] {
  const lineAt = lineCounter(text);
  return [...text.matchAll(/(?:[A-Za-z\d+/]{60,80}\n){0,200}[A-Za-z\d+/]{11,20000}/g)].flatMap(({ 0: run, index }) => {
    const bytes = Buffer.from(run, /^[\da-f]+$/i.test(run) ? "hex" : "base64");
    if (!isUtf8(bytes)) return [];
    // PowerShell encodes its commands as UTF-16.
    const decoded = bytes.toString().replaceAll("\0", "");
    const found = dangers(decoded, false, depth + 1);
    return found.map((hit) => ({ ...hit, line: lineAt(index), message: `Once decoded. ${hit.message}` }));
  });
}
