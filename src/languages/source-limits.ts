import { UsageError } from "../run/errors.ts";
import { decodeSource } from "./source.ts";
import { mostLevels } from "./syntax/nesting.ts";
import { roughDepth } from "./syntax/rough-depth.ts";
import { languageOf } from "./syntax-of.ts";
import type { ProjectPath } from "./types.ts";

export const mostSourceBytes: number = 2 * 1024 * 1024;

/** The text of a source that is within the limits. A refusal calls it by `name`. */
export function textWithinLimits(file: ProjectPath, bytes: Uint8Array, name: string = file): string {
  if (bytes.length > mostSourceBytes) throw new UsageError(`${name} is larger than 2 MB.`);
  try {
    const [text, language] = [decodeSource(file, bytes), languageOf(file)];
    // Parsing refuses what is nested too deeply. Half of the limit is left for what the estimate misses, such as indents.
    if (language && roughDepth(text, language.name) > mostLevels / 2) language.parse(text);
    return text;
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
  }
}
