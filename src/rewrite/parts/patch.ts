import { indentedLike } from "./indent.ts";

const opening: RegExp = /^[ \t]*<{5,}.*$/gm;
const edit: RegExp = /^[ \t]*<{5,}.*\n([\s\S]*?)^[ \t]*={5,}[ \t]*\n([\s\S]*?)^[ \t]*>{5,}.*$/gm;

/** The text after a model's OLD and NEW edits, each made in turn. Both have `\n` for a line end. */
export function patched(text: string, edits: string): { text: string } | { fault: string } {
  const pairs = [...edits.matchAll(edit)];
  if (pairs.length !== edits.match(opening)?.length) return { fault: "An edit is not closed." };
  let lines = text.split("\n");
  for (const [, old = "", fresh = ""] of pairs) {
    const code = withoutBlankEnds(fresh);
    const wanted = old.split("\n").map(bare).filter(Boolean);
    if (wanted.length === 0) {
      lines = `${[lines.join("\n").trimEnd(), code].filter(Boolean).join("\n\n")}\n`.split("\n");
      continue;
    }
    const places = placesOf(wanted, lines);
    const exact = places.filter(([from, to]) => lines.slice(from, to).join("\n") === withoutBlankEnds(old));
    const [place, other] = exact.length > 0 ? exact : places;
    if (!place || other)
      return {
        fault: `The lines from \`${old.trim().split("\n")[0]}\` occur ${place ? "more than once" : "nowhere"}.`,
      };
    const [from, to] = place;
    const replaced = lines.slice(from, to).join("\n");
    // Lines that were quoted right are answered with the indentation that is meant.
    const fitted = exact.length > 0 ? code : indentedLike(replaced, code);
    lines.splice(from, to - from, ...(code ? fitted.split("\n") : []));
  }
  return { text: lines.join("\n") };
}

export function holdsEdits(code: string): boolean {
  return code.search(opening) >= 0;
}

/** The ranges of lines that read as `wanted`, but for spaces and blank lines. */
function placesOf(wanted: string[], lines: string[]): [from: number, to: number][] {
  const filled = lines.flatMap((line, index) => (line.trim() ? { index, words: bare(line) } : []));
  return filled.flatMap(({ index }, at): [number, number][] => {
    const last = filled[at + wanted.length - 1];
    const fits = last && wanted.every((words, offset) => filled[at + offset]?.words === words);
    return fits ? [[index, last.index + 1]] : [];
  });
}

function bare(line: string): string {
  return line.replace(/\s+/g, "");
}

function withoutBlankEnds(code: string): string {
  return code.replace(/^\s*\n/, "").trimEnd();
}
