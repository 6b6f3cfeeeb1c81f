import type { Gap, Version } from "../../explore/types.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { contextOf, functionParts, type Part } from "../../rewrite/parts/part.ts";
import { fenced } from "../models/prompt.ts";

export type Versions = Record<Version, string> & { file: ProjectPath };

const mostContext: number = 6000;

/** The unreached lines, the functions that hold them in both versions and, with context, the way to call those. */
export function questionOn(gaps: Gap[], versions: Versions, hasContext: boolean): string {
  const sections = (["original", "candidate"] as const).flatMap((version) => {
    const text = versions[version];
    const source = languageOf(versions.file)?.parse(text);
    if (!source) return [];
    const all = functionParts(versions.file, source);
    const holders = all.filter((part) => gaps.some((gap) => holds(part, gap)));
    const shown = hasContext ? withCallers(holders, all) : holders;
    const context = hasContext ? shown.flatMap((part) => contextOf(part, source) || []) : [];
    const code = [...new Set(context), ...shown.map((part) => part.text)].join("\n\n");
    const lines = text.split(/\r?\n/);
    const missed = gaps
      .filter((gap) => gap.version === version)
      .map(({ line, scope, reason }) => `${scope || "(top level)"}: ${lines[line - 1]?.trim()}  <- ${reason}`);
    return [
      ...(code ? [`The ${version}:\n${fenced(code)}`] : []),
      ...(missed.length > 0 ? [`Not reached in the ${version}:\n${fenced(missed.join("\n"))}`] : []),
    ];
  });
  return [`The module is ${versions.file}. Your calls and tests stand in a file beside it.`, ...sections].join("\n\n");
}

/** The code that decides whether a gap is reached: its function, or else its line. */
export function holderOf(gap: Gap, versions: Versions): string {
  const text = versions[gap.version];
  const source = languageOf(versions.file)?.parse(text);
  const holder = source && functionParts(versions.file, source).find((part) => holds(part, gap));
  return holder?.text ?? text.split("\n")[gap.line - 1] ?? "";
}

function holds({ scope }: Part, gap: Gap): boolean {
  return gap.scope === scope || gap.scope.startsWith(`${scope}.`);
}

/** A private function is reached only through its callers, and a method only through its constructor. */
function withCallers(holders: Part[], all: Part[]): Part[] {
  const shown = new Set(holders);
  let room = mostContext;
  for (const { scope } of shown) {
    const name = scope.replace(/.*\./, "");
    const makers = ["__init__", "constructor"].map((maker) => scope.slice(0, -name.length) + maker);
    for (const part of all) {
      const leadsThere = makers.includes(part.scope) || part.text.includes(`${name}(`);
      if (shown.has(part) || !leadsThere || part.text.length > room) continue;
      shown.add(part);
      room -= part.text.length;
    }
  }
  return all.filter((part) => shown.has(part));
}
