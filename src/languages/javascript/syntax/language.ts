import type { Language } from "../../syntax/language.ts";
import { bundledStyle } from "../format.ts";
import { scopeRules } from "./names.ts";
import { offLimits } from "./off-limits.ts";
import { parse } from "./parse.ts";
import { printer } from "./print.ts";
import { restyle } from "./restyle.ts";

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
    restyle: (before, after, style) => restyle(file, before.text, after.text, style),
    defaultStyle: bundledStyle(file),
  };
}
