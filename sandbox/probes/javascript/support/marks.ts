/** Put before the specifier of a static import, to tell it from a `require` once both are compiled. */
export const STATIC_IMPORT: string = "xiyou-import:";

const DECLARES_VALUE = /^(const|let|var|function|class|enum)$/;

export interface Marked {
  /** With `import.meta` and `import()` as plain names, which the loader supplies. */
  text: string;
  /** By specifier, the names that are imported from it. */
  names: Map<string, string[]>;
  hasJsx: boolean;
  hasImportMeta: boolean;
  declaresExports: boolean;
  /** Syntax that sucrase would drop, or leave for a Node that cannot run it. */
  beyondSucrase?: string;
}

/** Reads a file's tokens for what the transform does not do, or does not tell. */
export function mark(source: string, { isTyped = false, hasJsx = false }): Marked {
  const { parse } = require("sucrase/dist/parser") as typeof import("sucrase/dist/types/parser/index.js");
  const { isDeclaration } =
    require("sucrase/dist/parser/tokenizer") as typeof import("sucrase/dist/types/parser/tokenizer/index.js");
  const { formatTokenType } =
    require("sucrase/dist/parser/tokenizer/types") as typeof import("sucrase/dist/types/parser/tokenizer/types.js");
  const { tokens } = parse(source, hasJsx, isTyped, false);
  const words = tokens.map(({ start, end }) => source.slice(start, end));
  const marked: Marked = { text: "", names: new Map(), hasJsx: false, hasImportMeta: false, declaresExports: false };
  let copied = 0;
  const replace = (start: number, end: number, text: string): void => {
    marked.text += source.slice(copied, start) + text;
    copied = end;
  };

  for (const [index, token] of tokens.entries()) {
    const [before, word, next] = [words[index - 1], words[index], words[index + 1]];
    const kind = formatTokenType(token.type);
    if (token.isType) {
      if (/^(namespace|module)$/.test(word ?? "") && before !== "declare" && holdsValues(words, index))
        marked.beyondSucrase = "a namespace";
    } else if (kind === "string" && (before === "from" || before === "import")) {
      replace(token.start + 1, token.start + 1, STATIC_IMPORT);
      marked.names.set(source.slice(token.start + 1, token.end - 1), namesBefore(words, index));
    } else if (kind === "import" && next === "(") replace(token.start, token.end, "$importLater");
    else if (word === "import" && before !== "." && next === "." && words[index + 2] === "meta") {
      replace(token.start, tokens[index + 2]?.end ?? token.end, "$importMeta");
      marked.hasImportMeta = true;
    } else if (kind === "@") marked.beyondSucrase = "a decorator";
    else if (/^(using|accessor)$/.test(word ?? "") && /^ +[\w$#]+ *[=:;]/.test(source.slice(token.end, token.end + 80)))
      marked.beyondSucrase = `\`${word}\``;
    marked.hasJsx ||= kind === "jsxTagStart";
    marked.declaresExports ||= word === "exports" && isDeclaration(token);
  }
  return { ...marked, text: marked.text + source.slice(copied) };
}

/** For `namespace A.B { ... }`: whether anything in it exists at run time. */
function holdsValues(words: string[], start: number): boolean {
  const opening = words.indexOf("{", start);
  if (!/^[\w$]+( \. [\w$]+)*$/.test(words.slice(start + 1, opening).join(" "))) return false;
  for (let [index, depth] = [opening + 1, 1]; depth > 0 && index < words.length; index++) {
    const word = words[index] ?? "";
    if (DECLARES_VALUE.test(word) && words[index + 1] !== ":") return true;
    depth += word === "{" || word === "${" ? 1 : word === "}" ? -1 : 0;
  }
  return false;
}

/** The `a` and `b` of `{ a, b as c } from "x"`. */
function namesBefore(words: string[], specifier: number): string[] {
  if (words[specifier - 2] !== "}") return [];
  const list = words.slice(words.lastIndexOf("{", specifier), specifier - 2);
  return list.filter((_, index) => /^[{,]$/.test(list[index - 1] ?? ""));
}
