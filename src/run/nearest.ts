import { diffChars } from "diff";
import { sum } from "./collections.ts";

/** The few choices that a word may be a slip for, likeliest first. */
export function nearest(word: string, choices: string[], most: number = 3): string[] {
  const typed = word.toLowerCase();
  const maxEditLength = Math.max(2, Math.floor(typed.length / 2.5));
  const distance = (choice: string): number => {
    const parts = diffChars(typed, choice, { maxEditLength });
    if (!parts) return typed.length >= 4 && choice.includes(typed) ? maxEditLength + 1 : Infinity;
    return sum(parts, ({ added, removed, count }) => (added || removed ? count : 0));
  };
  return [...new Set(choices)]
    .map((choice) => {
      const lower = choice.toLowerCase();
      return { choice, away: Math.min(distance(lower), distance(lower.slice(lower.lastIndexOf(".") + 1))) };
    })
    .filter(({ away }) => away < Infinity)
    .sort((a, b) => a.away - b.away)
    .slice(0, most)
    .map(({ choice }) => choice);
}
