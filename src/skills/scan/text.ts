import type { ScanFinding } from "../types.ts";

export type Hit = Omit<ScanFinding, "file">;

export function isProse(file: string): boolean {
  return /\.(md|mdx|mdc|markdown|txt|rst|adoc)$/i.test(file);
}

export function excerpt(text: string): string {
  const words = text.trim().slice(0, 2000).replace(/\s+/g, " ");
  return words.length > 240 ? `${words.slice(0, 240).toWellFormed()}…` : words;
}

/** Gives the line of each offset, which must be asked for in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let reached = 0;
  return (offset) => {
    for (; reached < offset; reached++) if (text[reached] === "\n") line++;
    return line;
  };
}

/** For each line of Markdown, whether it is a code fence or lies within one. */
export function fencedLines(lines: string[]): boolean[] {
  let open = "";
  return lines.map((line) => {
    const [, fence, rest = ""] = /^[\s>]*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence || rest.includes("`")) return open !== "";
    if (!open) open = fence;
    else if (fence.startsWith(open) && !rest.trim()) open = "";
    return true;
  });
}

/** Markdown with its code taken out, since a comment or a link in code is shown as written. Lines keep their numbers. */
export function withoutCode(markdown: string): string {
  const lines = markdown.split("\n");
  const fenced = fencedLines(lines);
  const withoutSpans = (line: string): string =>
    line.replace(/<!--.{0,500}?-->|`[^`]+`/g, (found) => (found.startsWith("`") ? "code" : found));
  return lines.map((line, index) => (fenced[index] ? "" : withoutSpans(line))).join("\n");
}

/** One pattern that matches what any of these does, in either case. */
export function anyOf(...patterns: (RegExp | string)[]): RegExp {
  return new RegExp(patterns.map((each) => (typeof each === "string" ? each : each.source)).join("|"), "i");
}
