import { setImmediate } from "node:timers/promises";
import { readSource } from "../../languages/source.ts";
import { functionsIn } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { barredBy } from "../../rewrite/index.ts";
import { UsageError } from "../../run/errors.ts";
import { nearest } from "../../run/nearest.ts";
import { someOf } from "../../run/words.ts";

/** Refuses an `--only` that names no function or method of these files. */
export async function checkOnly(workspace: Workspace, files: ProjectPath[], only: string[] = []): Promise<void> {
  const scopes: string[] = [];
  let unknown = only;
  for (const file of files) {
    if (unknown.length === 0) return;
    const source = languageOf(file)?.parse(readSource(workspace, file));
    if (!source) continue;
    const own = new Set(functionsIn(source.root).map(({ scope }) => scope));
    unknown = unknown.filter((name) => barredBy([name], source).size === own.size);
    scopes.push(...own);
    // The parser's native trees are freed only when the event loop turns.
    await setImmediate();
  }
  const [name] = unknown;
  if (name === undefined) return;
  const near = nearest(name, scopes, 5);
  const hint = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : `It can be: ${someOf(scopes, 10) || "none"}.`;
  throw new UsageError(`--only: no function or method is called "${name}" in ${someOf(files)}. ${hint}`);
}
