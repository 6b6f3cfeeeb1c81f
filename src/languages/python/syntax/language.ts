import type { Language } from "../../syntax/language.ts";
import { bundledFormat } from "../format.ts";
import { scopeRules } from "./names.ts";
import { parse, parsePiece } from "./parse.ts";
import { printer } from "./print.ts";
import { restyle } from "./restyle.ts";

export const python: Language = {
  name: "python",
  parse,
  parsePiece,
  scopeRules,
  printer,
  restyle,
  defaultStyle: { quote: '"', format: async (text, lineLength) => bundledFormat(text, lineLength) },
};
