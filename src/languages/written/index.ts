import { languageNameOf } from "../layout.ts";
import type { ProjectPath } from "../types.ts";
import { javascriptTests } from "./javascript.ts";
import { pythonTests } from "./python.ts";
import type { TestDialect } from "./types.ts";

/** How tests are written in this file's language, if xiyou can read them. */
export function testDialectOf(file: ProjectPath): TestDialect | undefined {
  return { python: pythonTests, javascript: javascriptTests, other: undefined }[languageNameOf(file)];
}
