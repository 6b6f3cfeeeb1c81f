import { javascript } from "./javascript/syntax/language.ts";
import { isJavaScript } from "./javascript/toolchain.ts";
import { python } from "./python/syntax/language.ts";
import type { Language } from "./syntax/language.ts";
import type { ProjectPath } from "./types.ts";

/** Undefined for a language that xiyou cannot parse. */
export function languageOf(file: ProjectPath): Language | undefined {
  return file.endsWith(".py") ? python : isJavaScript(file) ? javascript(file) : undefined;
}
