import { projectStyle as javascriptStyle } from "./javascript/format.ts";
import { isJavaScript } from "./javascript/toolchain.ts";
import { projectStyle as pythonStyle } from "./python/format.ts";
import { typingOf } from "./python/type-check.ts";
import type { Style } from "./syntax/language.ts";
import type { JobContext, ProjectPath } from "./types.ts";

/** How the project wants new code in this file to look. `warn` hears of a check that could not be made. */
export async function styleOf(
  context: JobContext,
  file: ProjectPath,
  text: string,
  warn?: (message: string) => void,
): Promise<Style> {
  if (isJavaScript(file)) return javascriptStyle(context, file, text);
  return { ...(await pythonStyle(context)), ...typingOf(context, file, warn) };
}
