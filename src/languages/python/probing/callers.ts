import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import type { Oddity } from "../../probing/inputs.ts";
import type { ProjectPath, Workspace } from "../../types.ts";

const PROSE = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const MAKES_ITERATOR = /^(iter|map|filter|zip|open|reversed|enumerate|chain|islice|(itertools|csv)\.[\w.]+)\(/;
const MOST_HOPS = 4;

/** Reads, and does not run, what the project's other files pass to a module's functions. */
export function callersOf(
  { original }: Workspace,
  file: ProjectPath,
): (names: string[], oddity: Oddity, depth: number) => boolean {
  let texts: string[] | undefined;
  const answers = new Map<string, boolean>();
  const passes = (name: string, oddity: Oddity, depth: number): boolean => {
    texts ??= readdirSync(original, { recursive: true, encoding: "utf8" })
      .filter((other) => other.endsWith(".py") && other !== file)
      .map((other) => readIfPresent(join(original, other)).replace(PROSE, (text) => (text[0] === "#" ? "" : '""')));
    return texts.some((text) =>
      following(`(?<!def )\\b${name}\\(`, text).some((args) =>
        oddity === "one-shot" ? isOneShot(args, text, MOST_HOPS) : nestingOf(args, text, MOST_HOPS) > depth,
      ),
    );
  };
  return (names, oddity, depth) =>
    names.some((name) => {
      const key = `${name} ${oddity} ${depth}`;
      if (!answers.has(key)) answers.set(key, /^\w+$/.test(name) && passes(name, oddity, depth));
      return answers.get(key);
    });
}

/** After each match, the source up to the bracket that closes it, or else to the end of the statement. */
function following(pattern: string, text: string): string[] {
  return [...text.matchAll(new RegExp(pattern, "g"))].map(({ 0: match, index }) => {
    const start = index + match.length;
    let end = start;
    for (let open = 0; end < text.length; end++) {
      const character = text.charAt(end);
      open += Number("([{".includes(character)) - Number(")]}".includes(character));
      if (open < 0 || (open === 0 && character === "\n" && !match.endsWith("("))) break;
    }
    return text.slice(start, end);
  });
}

function bodyOf(name: string, text: string): string {
  return new RegExp(`^( *)def ${name}\\(.*\\n((?:\\1[ \\t].*\\n?|\\n)*)`, "m").exec(text)?.[2] ?? "";
}

/** The expressions that a variable is given, or that a function returns. */
function sourcesOf(name: string, text: string): string[] {
  return [
    ...following(`\\b${name} *(?::[^=\\n]+)?=(?!=)`, text),
    ...following(`\\b${name}\\.append\\(`, text).map((item) => `[${item}]`),
    ...following("\\breturn ", bodyOf(name, text)),
  ];
}

/** Whether one of some expressions, with commas between them, is an iterator. */
function isOneShot(source: string, text: string, hops: number): boolean {
  if (hops === 0) return false;
  let open = 0;
  const outermost = source.replace(/[\s\S]/g, (character) => {
    if (")]}".includes(character)) open--;
    const kept = open === 0 ? character : " ";
    if ("([{".includes(character)) open++;
    return kept;
  });
  if (/\bfor\b/.test(outermost)) return true;
  return [...outermost.matchAll(/[^,=]+/g)].some(({ 0: { length }, index }) => {
    const part = source.slice(index, index + length).trim();
    if (part.startsWith("(")) return isOneShot(part.slice(1, -1), text, hops - 1);
    const name = /^(?:\w+\.)*([A-Za-z_]\w*)/.exec(part)?.[1];
    if (!name) return false;
    if (MAKES_ITERATOR.test(part) || /\byield\b/.test(bodyOf(name, text))) return true;
    return sourcesOf(name, text).some((each) => isOneShot(each, text, hops - 1));
  });
}

/** How many lists, dicts and sets stand inside one another, at most. */
function nestingOf(source: string, text: string, hops: number): number {
  const open: boolean[] = [];
  let deepest = 0;
  /** While inside the `for` clauses of a comprehension, which say nothing of its items. */
  let clauseAt = Number.POSITIVE_INFINITY;
  for (const { 0: token, index } of source.matchAll(/[A-Za-z_]\w*|[()[\]{}]/g)) {
    const depth = open.filter(Boolean).length;
    if (")]}".includes(token)) {
      open.pop();
      if (open.length < clauseAt) clauseAt = Number.POSITIVE_INFINITY;
    } else if ("([{".includes(token)) {
      const before = source.slice(Math.max(0, index - 8), index);
      const isMade = token === "(" ? /\b(list|dict|set)$/.test(before) : !/[\w)\]]$/.test(before);
      open.push(isMade && open.length < clauseAt);
      deepest = Math.max(deepest, open.filter(Boolean).length);
    } else if (token === "for") clauseAt = Math.min(clauseAt, open.length);
    else if (hops > 0 && open.length < clauseAt && source[index + token.length] !== "[")
      for (const each of sourcesOf(token, text)) {
        // `list(items)` and `choice(items)` add no level of their own.
        const around = /\w\($/.test(source.slice(Math.max(0, index - 2), index)) ? Math.max(0, depth - 1) : depth;
        deepest = Math.max(deepest, around + nestingOf(each, text, hops - 1));
      }
  }
  return deepest;
}
