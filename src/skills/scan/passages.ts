import { fencedLines } from "./text.ts";
import { withoutInvisibles } from "./unicode.ts";

/** A sentence or a statement, put back together where it ran over several lines. */
export interface Passage {
  line: number;
  text: string;
  /** Without quotes, escapes and concatenation: `["r" + "m", "-rf"]` reads `[rm -rf]`. */
  plain: string;
  isCode: boolean;
  /** The line that introduces its list or block of code. */
  lead: string;
  heading: string;
}

/** Patterns see no more than this at once, which keeps the scan linear. */
const longest: number = 600;
const listItem: RegExp = /^([-*+] |\d+[.)、]|\|)/;

export function* passagesOf(text: string, isProse: boolean): Generator<Passage> {
  const lines = withoutInvisibles(text).normalize("NFKC").split("\n");
  const fenced = isProse ? fencedLines(lines) : [];
  const trimmed = (index: number): string => lines[index]?.replace(/\s+/g, " ").trim() ?? "";
  let lead = "";
  let heading = "";
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    const isCode = fenced[index] ?? true;
    let last = trimmed(index);
    if (!last || (isProse && /^(```|~~~)[\w -]*$/.test(last))) continue;
    let whole = "";
    for (let next = trimmed(index + 1); next && (fenced[index + 1] ?? true) === isCode; next = trimmed(index + 1)) {
      if (!(isCode ? continues(last, next) : wraps(last, next))) break;
      whole += last.endsWith("\\") ? last.slice(0, -1) : `${isCode ? last.replace(/ `$/, "") : last} `;
      last = next;
      index++;
    }
    whole += last;
    const isPlainProse = !isCode && !listItem.test(whole);
    if (isPlainProse) [lead, heading] = ["", ""];
    if (!isCode && whole.startsWith("#")) heading = whole.slice(0, 200);
    for (const sentence of isCode ? [whole] : whole.split(/(?<=[a-z)`*][.!?]) (?=[A-Z*])|(?<=。)/)) {
      for (let from = 0; from === 0 || from + longest / 2 < sentence.length; from += longest / 2) {
        const part = sentence.slice(from, from + longest);
        yield { line, text: part, plain: plainly(part), isCode, lead, heading };
      }
      if (isPlainProse && /:\**$/.test(sentence.slice(-4))) lead = sentence.slice(-200);
    }
  }
}

function continues(line: string, next: string): boolean {
  if (/^(#|\/\/)/.test(line) || /^(```|~~~)/.test(next)) return false;
  return /([\\|(,[+]|&&| `)$/.test(line) || /^(\||\.\w+\(|\+ |\))/.test(next);
}

function wraps(line: string, next: string): boolean {
  return !/^(#|---)/.test(line) && !/^(#|---|<|[\w-]+: )/.test(next) && !listItem.test(next);
}

function plainly(text: string): string {
  return text
    .replace(/\\(?:x|u00)([2-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/["'] ?\+ ?["']/g, "")
    .replace(/["'] ?[,/] ?\[? ?["']|\$\{?IFS\}?/g, " ")
    .replace(/\b[fr](?=["'])|["']/g, "")
    .replace(/\\+/g, "/");
}
