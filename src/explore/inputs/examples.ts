import { join } from "node:path";
import { languageNameOf } from "../../languages/layout.ts";
import type { Sources, Workspace } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";

const LONGEST = 1500;
const LITERAL = /(r?)("""|'''|["'`])((?:\\.|(?!\2)[^\\]){0,1500})\2|(?<![\w.])-?\d[\d_]*(?:\.\d+)?(?:e-?\d+)?\b/gis;
const ESCAPE = /\\(?:x(\w\w)|u\{(\w+)\}|u(\w{4})|U(\w{8})|(.))/gs;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", f: "\f", v: "\v", 0: "\0" };

/** The texts and numbers that a change adds to its tests. Whoever mends a fault tends to write down what showed it. */
export function examplesIn(newTests: Sources, { original }: Pick<Workspace, "original">): (string | number)[] {
  const examples = Object.entries(newTests).flatMap(([file, text]) => {
    if (languageNameOf(file) === "other" && text.length <= LONGEST) return [text];
    const known = new Set(readIfPresent(join(original, file)).split(/\r?\n/));
    const added = text.split(/\r?\n/).filter((line) => !known.has(line) && !/^\s*(#|\/\/|import |from )/.test(line));
    return [...added.join("\n").matchAll(LITERAL)].map(([whole, raw, quote, body = ""]) =>
      quote ? (raw ? body : unescaped(body)) : Number(whole.replaceAll("_", "")),
    );
  });
  return [...new Set(examples)].filter((each) =>
    typeof each === "string" ? each.isWellFormed() : Math.abs(each) < 2 ** 53,
  );
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, byte, braced, short, long, letter?: string) => {
    if (letter !== undefined) return CONTROLS[letter] ?? (/["'`\\]/.test(letter) ? letter : whole);
    const code = Number.parseInt(byte ?? braced ?? short ?? long, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}
