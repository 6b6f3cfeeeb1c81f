import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type * as Oxc from "oxc-parser";
import { mostLevels, TooDeep } from "../syntax/nesting.ts";
import { roughDepth } from "../syntax/rough-depth.ts";

/** The parser is native and recursive, so a tree much deeper than this would end the process. */
const safeDepth: number = 4 * mostLevels;

/** Ends with 0 if the text on its input gives a tree that is no deeper than that. */
const trial: string = `
const [, parser, file, options] = process.argv;
const { program } = require(parser).parseSync(file, require("fs").readFileSync(0, "utf8"), JSON.parse(options));
const isDeep = (node, level) =>
  level > ${safeDepth} || Object.values(node).flat().some((part) => part?.type && isDeep(part, level + 1));
process.exit(Number(isDeep(program, 0)));`;

/** Loads the parser on first use, which a run on Python never makes. The file's ending chooses the dialect. */
export function parseWithOxc(file: string, text: string, preserveParens: boolean): Oxc.ParseResult {
  const lang = /\.[cm]?ts$/.test(file) ? "ts" : file.endsWith(".tsx") ? "tsx" : "jsx";
  const options: Oxc.ParserOptions = { lang, preserveParens, sourceType: "unambiguous" };
  if (text.length > safeDepth && text !== lastTried && roughDepth(text, "javascript") > safeDepth)
    tryApart(file, text, { ...options, preserveParens: true });
  lastTried = text;
  oxc ??= createRequire(import.meta.url)("oxc-parser") as typeof Oxc;
  return oxc.parseSync(file, text, options);
}

let oxc: typeof Oxc | undefined;
let lastTried: string = "";

/** The estimate is also high for harmless text, such as long JSX, so a process that may die has the last word. */
function tryApart(file: string, text: string, options: Oxc.ParserOptions): void {
  const parser = createRequire(import.meta.url).resolve("oxc-parser");
  const node = [process.execPath, "-e", trial, parser, file, JSON.stringify(options)];
  const { status, error } = spawnSync("/bin/sh", ["-c", 'ulimit -c 0; exec "$@"', "sh", ...node], { input: text });
  if (error) throw error;
  if (status !== 0) throw new TooDeep();
}
