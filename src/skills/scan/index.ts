import type { Scan, ScanFinding } from "../types.ts";
import { dangers } from "./dangers.ts";
import { entriesOf } from "./entries.ts";
import { hiddenText } from "./hidden.ts";
import { addressesIn, leavingLinks } from "./links.ts";
import { type Hit, isProse } from "./text.ts";
import { invisibleText, spellOut } from "./unicode.ts";

const mostOfAKind: number = 20;

/** Scans a skill, a SKILL.md or a folder of many skills. Nothing in them is run, and no link is followed. */
export function scanSkill(path: string): Scan {
  const findings: ScanFinding[] = [];
  const links = new Set<string>();
  for (const entry of entriesOf(path)) {
    const { file, text = "" } = entry;
    const hits = [
      ...(entry.hit ? [entry.hit] : []),
      ...invisibleText(file),
      ...invisibleText(text),
      ...dangers(text, isProse(file)),
      ...hiddenText(text, file),
      ...leavingLinks(entry),
    ];
    for (const hit of foremost(hits)) findings.push({ ...hit, file: spellOut(file), message: spellOut(hit.message) });
    for (const address of addressesIn(text)) links.add(spellOut(address));
  }
  return { findings, links: [...links].sort() };
}

/** Those that block are kept first, so that a flood of notes cannot push one out. */
function foremost(hits: Hit[]): Hit[] {
  const linesByKind = new Map<string, Set<number>>();
  return hits
    .sort((a, b) => Number(b.blocks) - Number(a.blocks))
    .filter(({ kind, line }) => {
      const lines = linesByKind.get(kind) ?? new Set<number>();
      if (lines.has(line) || lines.size >= mostOfAKind) return false;
      linesByKind.set(kind, lines.add(line));
      return true;
    })
    .sort((a, b) => a.line - b.line);
}
