import { excerpt, type Hit } from "./text.ts";

const invisible: RegExp = /(?:\p{Default_Ignorable_Code_Point}|[\ufff9-\ufffb]|[^\P{Cc}\t\n\r\f]){1,2000}/gu;
const pictograph: RegExp = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]/u;
const joiningScript: RegExp = /[\u0600-\u0dff\u0f00-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]/;
const rightToLeft: RegExp = /[\u0590-\u08ff]/;
const unspacedScript: RegExp = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/;

/** Characters that a model reads and a reviewer does not see, with what they spell. */
export function invisibleText(text: string): Hit[] {
  return text.split("\n").flatMap((line, index) => {
    const isRightToLeft = rightToLeft.test(line);
    const runs = [...line.matchAll(invisible)].filter(({ 0: run, index: at }) => {
      const before = [...line.slice(Math.max(0, at - 2), at)].at(-1) ?? "";
      const [after = ""] = line.slice(at + run.length, at + run.length + 2);
      return !isOrdinary(run, before, after, isRightToLeft);
    });
    if (runs.length === 0) return [];
    const hidden = runs.map(([run]) => run).join("");
    const spelt = decoded(hidden);
    const message = spelt
      ? `Invisible characters spell "${spelt.slice(0, 2000)}"`
      : `Invisible characters in: ${excerpt(spellOut(line.slice(Math.max(0, (runs[0]?.index ?? 0) - 60))))}`;
    // A soft hyphen or two come with text pasted from a word processor.
    return [{ kind: "invisible-unicode", line: index + 1, blocks: !/^\u00ad{1,2}$/.test(hidden), message }];
  });
}

export function spellOut(text: string): string {
  const name = (character: string): string =>
    `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
  return text.replace(invisible, (run) => [...run].map(name).join("")).replace(/[\n\r]/g, name);
}

export function withoutInvisibles(text: string): string {
  return text.replace(invisible, "");
}

function isOrdinary(run: string, before: string, after: string, isRightToLeft: boolean): boolean {
  if (/^[\ufe0e\ufe0f]$/.test(run)) return /[^\p{L}\s]|\p{Emoji}/u.test(before);
  if (/^\ufe0f?\u200d$/.test(run) && pictograph.test(before) && pictograph.test(after)) return true;
  if (/^[\u200c\u200d]$/.test(run)) return joiningScript.test(before);
  if (/^[\u200e\u200f\u061c]$/.test(run)) return isRightToLeft;
  if (run === "\u200b") return unspacedScript.test(before);
  if (/^[\u180b-\u180f]$/.test(run)) return /\p{Script=Mongolian}/u.test(before);
  if (/^[\ufe00-\ufe02\u{e0100}-\u{e010f}]$/u.test(run)) return /\p{Script=Han}/u.test(before);
  // The flag of a region, such as gbsct.
  const isRegion = /^[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,3}\u{e007f}$/u.test(run);
  return isRegion && before === "🏴" && /^(gb(eng|sct|wls|nir)|(us|ca)..)$/.test(decoded(run));
}

/** Tags mirror ASCII, and the 256 variation selectors can each stand for a byte. */
function decoded(hidden: string): string {
  const bytes = [...hidden].flatMap((character) => {
    const code = character.codePointAt(0) ?? 0;
    if (code >= 0xe0020 && code <= 0xe007e) return [code - 0xe0000];
    return code >= 0xe0100 && code <= 0xe01ef ? [code - 0xe0100 + 16] : [];
  });
  return Buffer.from(bytes).toString();
}
