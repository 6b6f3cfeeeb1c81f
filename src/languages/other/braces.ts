import type { Range } from "../syntax/tree.ts";

// As much of a language with braces as can be read without its grammar.

const commentOrString: RegExp =
  /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|\br(#*)"[\s\S]*?"\1|`[^`]*`|"(?:\\[\s\S]|[^\\"])*"|'(?:\\.[^'\n]*|[^\\'\n])'/gu;

/** The text with its comments and strings blanked, at the same offsets. */
export function codeOf(text: string): string {
  return text.replace(commentOrString, (token) => token.replace(/[^\n]/g, " "));
}

/** Equal for two texts that differ only in comments and spacing. */
export function essenceOf(text: string): string {
  const strings = (text.match(commentOrString) ?? []).filter((token) => !token.startsWith("/"));
  const marked = text.replace(commentOrString, (token) => (token.startsWith("/") ? "" : '"'));
  return [marked.replace(/\s+/g, ""), ...strings].join("\0");
}

/** The braces of the item that goes on at `from`, or its `;` if it has none. */
export function bodyAfter(code: string, from: number): Range {
  let [depth, start] = [0, -1];
  // Go's `interface{}` and `struct{}` are types.
  const signs = /\b(?:interface|struct)\s*\{\s*\}|[([{}\]);]/g;
  signs.lastIndex = from;
  for (const { 0: sign, index } of code.matchAll(signs)) {
    if (depth === 0 && (sign === "{" || sign === ";")) start = index;
    if ("([{".includes(sign)) depth++;
    if (")]}".includes(sign)) depth--;
    if (depth <= 0 && start >= 0) return { start, end: index + 1 };
  }
  return { start: code.length, end: code.length };
}
