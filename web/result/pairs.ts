import type { FileDiff } from "../../src/web/api.ts";

export interface Side {
  number: number;
  text: string;
  kind: "context" | "removed" | "added";
}

interface Pair {
  before?: Side;
  after?: Side;
}

/** A hunk as rows of two sides. Each run of removed lines faces the added lines that follow it. */
export function pairsOf({ oldStart, newStart, lines }: FileDiff["hunks"][number]): Pair[] {
  const pairs: Pair[] = [];
  let [before, after] = [oldStart, newStart];
  let unfaced = 0;
  for (const line of lines) {
    const text = line.slice(1).replace(/\r$/, "");
    if (line.startsWith("-")) {
      pairs.push({ before: { number: before++, text, kind: "removed" } });
    } else if (line.startsWith("+")) {
      pairs[unfaced] = { ...pairs[unfaced], after: { number: after++, text, kind: "added" } };
      unfaced++;
    } else if (line.startsWith(" ")) {
      const same = { text, kind: "context" } as const;
      unfaced = pairs.push({ before: { ...same, number: before++ }, after: { ...same, number: after++ } });
    }
  }
  return pairs;
}
