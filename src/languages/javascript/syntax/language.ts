import type { Language } from "../../syntax/language.ts";
import { scopeRules } from "./names.ts";
import { offLimits } from "./off-limits.ts";
import { parse } from "./parse.ts";
import { printer } from "./print.ts";

/** JavaScript, or the dialect of it that the file's ending names. */
export function javascript(file: string): Language {
  const parseText: Language["parse"] = (text) => parse(file, text);
  return {
    name: "javascript",
    isTyped: /\.[cm]?tsx?$/.test(file),
    parse: parseText,
    parsePiece: parseText,
    scopeRules,
    offLimits,
    printer,
    restyle: async () => [],
    defaultStyle: { quote: '"', format: async () => undefined },
  };
}
