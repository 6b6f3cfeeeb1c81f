import type { Tally } from "../src/explore/types.ts";
import type { ProjectPath } from "../src/languages/types.ts";
import { count, number } from "../src/run/words.ts";

export { count, number };

/** Characters that steer a terminal or reorder what is shown. Tabs and line feeds do neither. */
const steering: RegExp = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out steering characters as escapes, which mean the same inside a string literal. */
export function visible(text: string): string {
  return text.replace(steering, (character) => {
    const hex = character.charCodeAt(0).toString(16);
    return hex.length > 2 ? `\\u${hex.padStart(4, "0")}` : `\\x${hex.padStart(2, "0")}`;
  });
}

export function oneLine(text: string): string {
  return visible(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

/** GitHub's runner obeys a line that starts with `::`, and `##[` anywhere in one. */
export function inertInLogs(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, "$1\\x3a").replaceAll("##[", "#\\x23[");
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** A command that yields exactly these arguments. Plain POSIX, but for the `$'…'` that spells control characters. */
export function shellCommand(words: string[]): string {
  return words.map(shellWord).join(" ");
}

function shellWord(word: string, position: number): string {
  const looksLikeAssignment = position === 0 && word.includes("=");
  if (/^[\p{L}\p{N}_./:@%+,-][\p{L}\p{N}_./:@%+,=-]*$/u.test(word) && !looksLikeAssignment) return word;
  const quoted = `'${word.replaceAll("'", "'\\''")}'`;
  const asBytes = (character: string): string => Buffer.from(character).toString("hex").replace(/../g, "\\x$&");
  return quoted.replace(new RegExp(`[\\t\\n]|${steering.source}`, "gu"), (character) => `'$'${asBytes(character)}''`);
}

/** Rounded down, so that 100% means all. */
export function percent({ reached, total }: Tally): number {
  return Math.floor((100 * reached) / total);
}

export function share(tally: Tally): string {
  return tally.total === 0 ? "none" : `${number(tally.reached)} of ${number(tally.total)} (${percent(tally)}%)`;
}

export function change(before: number, after: number): string {
  return before === after ? number(before) : `${number(before)} → ${number(after)}`;
}

export function place(file: ProjectPath, line: number): string {
  return `${file}:${line}`;
}

/** 3, 4, 5, 9 reads "3-5, 9". */
export function ranges(lines: number[]): string {
  const all = new Set(lines);
  const starts = [...all].filter((line) => !all.has(line - 1)).sort((a, b) => a - b);
  const range = (start: number): string => {
    let end = start;
    while (all.has(end + 1)) end++;
    return end === start ? `${start}` : `${start}-${end}`;
  };
  return starts.map(range).join(", ");
}
