import type { Coverage, Tally } from "../explore/types.ts";
import { sum } from "./collections.ts";

export function totalCoverage(all: Coverage[]): Coverage {
  const tally = (kind: keyof Coverage): Tally => ({
    reached: sum(all, (each) => each[kind].reached),
    total: sum(all, (each) => each[kind].total),
  });
  return { lines: tally("lines"), branches: tally("branches") };
}

export const noCoverage: Coverage = totalCoverage([]);
