import { createRequire } from "node:module";
import type * as Oxc from "oxc-parser";

/** Loads the parser on first use, which a run on Python never makes. The file's ending chooses the dialect. */
export function parseWithOxc(file: string, text: string, preserveParens: boolean): Oxc.ParseResult {
  oxc ??= createRequire(import.meta.url)("oxc-parser") as typeof Oxc;
  const lang = /\.[cm]?ts$/.test(file) ? "ts" : file.endsWith(".tsx") ? "tsx" : "jsx";
  return oxc.parseSync(file, text, { lang, preserveParens, sourceType: "unambiguous" });
}

let oxc: typeof Oxc | undefined;
