import { languageNameOf } from "../languages/layout.ts";
import type { ProjectPath } from "../languages/types.ts";

/** Whether only comments and layout changed, as far as that can be told without running anything. */
export async function isCosmetic(file: ProjectPath, before: string, after: string): Promise<boolean> {
  const language = languageNameOf(file);
  if (language === "other") return before === after;
  if (language === "javascript") {
    return (await import("../languages/javascript/probing/estree.ts")).isSameTree(file, before, after);
  }
  const tokens = pythonTokens(before);
  return tokens !== undefined && tokens === pythonTokens(after);
}

const pythonToken: RegExp = new RegExp(
  [
    /#[^\n]*/,
    /\n[ \t]*/,
    /[ \t]+/,
    /\w*(?:"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^\\"\n])*"|'(?:\\[\s\S]|[^\\'\n])*')/,
    /[\d.][\d_.]*[eE][+-]\w+|[\w.\x80-\uffff]+/,
    /\*\*=?|\/\/=?|<<=?|>>=?|->|[-+*/%&|^@<>=!:]=|[\s\S]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Undefined where only the interpreter can tell. The engine asks it, and also sees past changed quotes and indents. */
function pythonTokens(text: string): string | undefined {
  const tokens: string[] = [];
  let depth = 0;
  for (const [token] of `\n${text.replace(/\r\n?/g, "\n")}\n`.matchAll(pythonToken)) {
    // f"{row["#"]}" goes on past the quote that seems to end it.
    const isFormatted = /^\w?[ft]\w?["']/i.test(token);
    if (isFormatted && !/^(?:[^{]|\{\{|\{[^{}"'#]*\}|\{[^{}"'#]*(?:'\w*'|"\w*")[^{}"'#]*\})*$/.test(token))
      return undefined;
    if (/^["'\\\f]$/.test(token) || token.includes("\0")) return undefined;
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    if (/^[# \t]/.test(token) || (token.startsWith("\n") && depth > 0)) continue;
    if (token.startsWith("\n") && tokens.at(-1)?.startsWith("\n")) tokens.pop();
    tokens.push(token);
  }
  return depth === 0 ? tokens.join("\0") : undefined;
}
