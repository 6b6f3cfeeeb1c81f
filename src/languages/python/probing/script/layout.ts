import { bundledFormat } from "../../format.ts";

const LINE_LENGTH = 120;
const LONGEST_PIECE = 90;
const STRINGS = /(b?)(["'])((?:(?!\2)[^\\\n]|\\.)*)\2/gu;
const CHARACTERS = /\\(?:x..|u.{4}|U.{8}|.)|./gu;

/** Breaks long lines. The formatter takes a while to load, so a suite that has none goes without. */
export function withinLineLength(suite: string): string {
  const lines = suite.split("\n");
  if (lines.every((line) => line.length <= LINE_LENGTH)) return suite;
  const split = lines.map((line) => (line.length > LINE_LENGTH && line.startsWith(" ") ? inPieces(line) : line));
  return bundledFormat(split.join("\n"), LINE_LENGTH) ?? suite;
}

/** A formatter cannot break a string, but it can put adjacent ones on lines of their own. */
function inPieces(line: string): string {
  return line.replace(STRINGS, (whole, prefix: string, quote: string, body: string) => {
    if (body.length <= LONGEST_PIECE) return whole;
    const pieces = [""];
    for (const character of body.match(CHARACTERS) ?? []) {
      const piece = `${pieces.pop()}${character}`;
      const isFull = piece.length >= (character === " " ? LONGEST_PIECE * 0.75 : LONGEST_PIECE);
      pieces.push(piece, ...(isFull ? [""] : []));
    }
    return `(${pieces.flatMap((piece) => (piece ? prefix + quote + piece + quote : [])).join(" ")})`;
  });
}
