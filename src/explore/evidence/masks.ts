import type { Mask, Played } from "../../languages/probing/specimen.ts";
import { escapeRegExp } from "../../run/words.ts";

const VARIES = "<varies>";
/** The saved tests split text in the same way. */
const WORD = /[0-9A-Za-z_]+|[^0-9A-Za-z_]/gu;
const RUN = /-?[0-9A-Za-z_]+(?:[.:-][0-9A-Za-z_]+)*|./gsu;

/** For each step, what differs among several runs of the original. */
export function masksOf([first, ...others]: Played[]): Record<string, Mask>[] {
  return (first?.steps ?? []).map(({ seen }, step) => {
    const repeats = others.flatMap(({ steps }) => (steps[step] && !steps[step].cut ? [steps[step].seen] : []));
    const masks: Record<string, Mask> = {};
    for (const aspect of new Set([seen, ...repeats].flatMap(Object.keys))) {
      const texts = [...new Set([seen, ...repeats].map((run) => run[aspect]))];
      if (texts.length > 1) masks[aspect] = texts.includes(undefined) ? "all" : maskOf(texts as string[]);
    }
    return masks;
  });
}

export function agreesUnder(mask: Mask | undefined, before: string | undefined, after: string | undefined): boolean {
  if (before === after || mask === "all") return true;
  if (!mask || before === undefined || after === undefined) return false;
  if (mask === "order") return sortedWords(before) === sortedWords(after);
  const pieces = mask.like.split(VARIES).map(escapeRegExp);
  return new RegExp(`^${pieces.join(".*?")}$`, "s").test(after);
}

function maskOf(texts: string[]): Mask {
  if (new Set(texts.map(sortedWords)).size === 1) return "order";
  const [first = [], ...others] = texts.map((text): string[] => text.match(RUN) ?? []);
  if (others.some((runs) => runs.length !== first.length)) return "all";
  const like = first
    .map((run, index) => (others.every((runs) => runs[index] === run) ? run : VARIES))
    .join("")
    .replace(/(<varies>)+/g, VARIES);
  const pieces = like.split(VARIES);
  return pieces.length <= 8 && /[\p{L}\d]/u.test(pieces.join("")) ? { like } : "all";
}

function sortedWords(text: string): string {
  return (text.match(WORD) ?? []).sort().join("\0");
}
