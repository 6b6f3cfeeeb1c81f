import type { Files } from "../moving.ts";
import type { ProjectPath } from "../types.ts";
import { entriesFor } from "./moving.ts";
import { declaresTests, isOnlyNamedAsTest } from "./testing/test-files.ts";

/** Whether package.json leads callers to a file that looks like a test or a tool, or it exports things and tests none. */
export function isOffered(file: ProjectPath, project: Files): boolean {
  if (!project.has(file)) return false;
  const entries = entriesFor(file, project);
  if (entries.some((entry) => !entry.includes("*"))) return true;
  const text = project.text(file);
  if (!/^\s*export\b|\bexports\b[\w$.]*\s*=/m.test(text)) return false;
  // `./*` also covers the tests, which `./test/*` means to offer.
  if (entries.some((entry) => /^(tests?|specs?|docs?)\//.test(entry))) return !declaresTests(text);
  return isOnlyNamedAsTest(file, text) && !/^(docs?|e2e|cypress|\.[^/]+)\//.test(file);
}
