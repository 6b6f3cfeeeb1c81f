import type { Range } from "./syntax/tree.ts";

/** Each line, with its line end. */
export function physicalLines(text: string): Range[] {
  return Array.from(text.matchAll(/[^\n]*\n|[^\n]+$/g), ({ 0: line, index }) => ({
    start: index,
    end: index + line.length,
  }));
}

/** By the marks that generators leave at the top. */
export function saysItIsGenerated(text: string): boolean {
  const mark = /^\s*(\/[/*]|\*|#|--).*(@generated|\bdo not edit\b|\b(auto-?|automatically |code )generated\b)/im;
  return mark.test(text.slice(0, 600));
}
