import type { Gap } from "../../../explore/types.ts";
import type { Arc } from "../../test-runner.ts";

const opensBlock: RegExp = /^\s*(async\s+)?(if|elif|else|for|while|try|except|finally|with|case(?=\s.*:))\b/;
const chooses: RegExp = /^\s*(async\s+)?(if|elif|for|while)\b/;

/**
 * Whether a trace proves that a gap's code ran. A trace sees whole lines, so wherever a line can run
 * without all of its code running, the gap stays open.
 */
export function closes(gap: Gap, source: string, arcs: Arc[]): boolean {
  if (gap.scope === "") return false;
  const lines = logicalLine(source, gap.line);
  const code = lines.join(" ").trim();
  if (/^(@|(async\s+)?def\b|class\b)/.test(code)) return false;
  if (opensBlock.test(code) && !code.endsWith(":")) return false;
  if (/\b(if|for|and|or|lambda)\b|;/.test(code.replace(chooses, ""))) return false;
  const within = (line: number): boolean => line >= gap.line && line < gap.line + lines.length;
  // One gap stands for all of a statement, so a condition that never ran must go both ways.
  const hasCondition = /^(if|elif|while)\b(?!\s+True\s*:)/.test(code);
  if (gap.kind === "line" && !hasCondition) return arcs.some(([, , to]) => to === gap.line);

  if (!chooses.test(code)) return false;
  const exits = new Set(arcs.filter(([, from, to]) => within(from) && !within(to)).map(([, , to]) => to));
  const body = gap.line + lines.length;
  const bodyEnd = blockEnd(source, gap.line, body);
  const entersBody = (line: number): boolean => line >= body && line < bodyEnd;
  return [...exits].some(entersBody) && ![...exits].every(entersBody);
}

/** The lines from `start` until its brackets close, without strings and comments. */
function logicalLine(source: string, start: number): string[] {
  const lines: string[] = [];
  let depth = 0;
  for (const line of source.split(/\r\n?|\n/).slice(start - 1)) {
    const code = line.replace(/(["'])(?:\\.|(?!\1)[^\\])*\1|#.*/g, (match) => (match.startsWith("#") ? "" : '""'));
    lines.push(code);
    depth += (code.match(/[([{]/g)?.length ?? 0) - (code.match(/[)\]}]/g)?.length ?? 0);
    if (depth <= 0 && !code.endsWith("\\")) break;
  }
  return lines;
}

/** The first line after a block's body. */
function blockEnd(source: string, header: number, body: number): number {
  const indents = source.split(/\r\n?|\n/).map((line) => (/^\s*(#|$)/.test(line) ? Infinity : line.search(/\S/)));
  const end = indents.findIndex((indent, index) => index >= body - 1 && indent <= (indents[header - 1] ?? 0));
  return end === -1 ? Infinity : end + 1;
}
