import { stripVTControlCharacters } from "node:util";

export interface Reading {
  value: number;
  /** The word that follows the number, if it is a unit of time or size. */
  unit?: string;
  /** Its line, with the numbers and the unit masked. */
  shape: string;
  /** How many lines hold a number. */
  lines: number;
}

// Digits inside a word, as in "p95" or "sha256", are part of a name.
const NUMBER: RegExp =
  /(?:(?<![A-Za-z\d_]|\d\.)|(?<=\dm))[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<!\.)\.\d+)(?:e[-+]?\d+)?|(?<!\w)[-+]?(?:nan|inf(?:inity)?)\b/gi;
const SECONDS: Record<string, number> = {
  ...{ ns: 1e-9, nsec: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, usec: 1e-6, ms: 1e-3, msec: 1e-3 },
  ...{ s: 1, sec: 1, secs: 1, second: 1, seconds: 1, min: 60 },
};
const BYTES: Record<string, number> = {
  b: 1,
  bytes: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 1024,
  mib: 2 ** 20,
  gib: 2 ** 30,
};

/** The last number in a benchmark's output. "nan" and "inf" count, so that an earlier number never stands in for one. */
export function readScore(output: string): Reading | undefined {
  const lines = stripVTControlCharacters(output)
    .replaceAll("\u2212", "-")
    .split(/[\r\n]+/)
    .filter((each) => each.search(NUMBER) >= 0);
  const line = lines.at(-1) ?? "";
  const last = [...line.matchAll(NUMBER)].at(-1);
  if (!last) return undefined;
  const after = line.slice(last.index + last[0].length);
  const word = /^\s*(\p{L}+)(?![\p{L}/])/u.exec(after)?.[1]?.toLowerCase() ?? "";
  const unit = Object.hasOwn(SECONDS, word) || Object.hasOwn(BYTES, word) ? word : undefined;
  const masked = `${line.slice(0, last.index).replace(NUMBER, "#")}#${unit ? after.replace(/\p{L}+/u, "") : after}`;
  return { value: Number(last[0].replaceAll(",", "")), unit, shape: masked.replace(/\s+/g, ""), lines: lines.length };
}

/** Many tools choose the unit to suit the value, and 1.2 s is no gain on 900 ms. */
export function inUnit({ value, unit = "" }: Reading, wanted: string = ""): number {
  const table = [SECONDS, BYTES].find((each) => each[unit] && each[wanted]);
  return table && unit !== wanted ? (value * (table[unit] ?? 1)) / (table[wanted] ?? 1) : value;
}

export function secondsPer(unit: string): number | undefined {
  return SECONDS[unit];
}
