import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeFile } from "../agents/tools.ts";
import type { ProjectPath } from "../languages/types.ts";
import { UsageError } from "../run/errors.ts";
import { pathWithin, readJson, realPath, sha256 } from "../run/files.ts";
import { saveManifest } from "../run/manifest.ts";
import { agreementPath } from "../run/runs.ts";
import { someOf } from "../run/words.ts";
import type { GoalRun } from "./run.ts";
import type { Agreement, Bounds, Changes } from "./types.ts";

/** Saves agreement.json with the hash of each locked file. `tests` holds those that Clarify wrote or removed. */
export async function saveAgreement<Terms>(
  run: GoalRun,
  { bounds, terms }: { bounds: Bounds; terms: Terms },
  tests: Changes = {},
): Promise<Agreement<Terms>> {
  const { manifest, master } = run;
  const { goal, cwd, agreement: source } = manifest.options;
  const own = source && pathWithin(manifest.root, realPath(resolve(cwd, source)));
  const locked = [...new Set([...bounds.locked, ...(own ? [own] : [])])].sort();
  const hashes = hashesOf(master.stage.workspace.original, locked, tests);
  const content = { goal, bounds: { ...bounds, locked }, terms, hashes };
  const agreement: Agreement<Terms> = { formatVersion: 1, id: idOf(content), ...content };
  if (manifest.agreed && manifest.agreed !== agreement.id) throw changed("The agreement", run);
  await writeFile(master, agreementPath(manifest.workDir), `${JSON.stringify(agreement, null, 2)}\n`);
  manifest.agreed = agreement.id;
  await watchFiles(run, locked);
  return agreement;
}

/** The saved agreement, if it and all that measures are still as they were. `tests` is what `saveAgreement` got. */
export async function checkAgreement<Terms>(run: GoalRun, tests: Changes = {}): Promise<Agreement<Terms>> {
  const agreement = await savedAgreement<Terms>(run);
  const files = Object.keys(agreement.hashes);
  const now = hashesOf(run.master.stage.workspace.original, files, tests);
  const edited = files.filter((file) => now[file] !== agreement.hashes[file]);
  if (edited.length > 0) throw changed(someOf(edited), run);
  return agreement;
}

/** agreement.json, unless it was edited. */
export async function savedAgreement<Terms>(run: Pick<GoalRun, "manifest">): Promise<Agreement<Terms>> {
  const path = agreementPath(run.manifest.workDir);
  const saved = await readJson<Agreement<Terms>>(path).catch(() => undefined);
  if (!saved || saved.id !== run.manifest.agreed || idOf(saved) !== saved.id) throw changed(path, run);
  return saved;
}

/** Once one of these has changed, the run's results no longer count. Call it before a baseline that precedes the agreement. */
export async function watchFiles({ manifest, master }: GoalRun, files: ProjectPath[]): Promise<void> {
  Object.assign(manifest.hashes, hashesOf(master.stage.workspace.original, files));
  await saveManifest(manifest);
}

/** A file that does not exist has no entry. */
function hashesOf(folder: string, files: ProjectPath[], changes: Changes = {}): Record<ProjectPath, string> {
  return Object.fromEntries(
    files.flatMap((file) => {
      const path = join(folder, file);
      const data = Object.hasOwn(changes, file) ? changes[file] : existsSync(path) ? readFileSync(path) : null;
      return data === null || data === undefined ? [] : [[file, sha256(data)]];
    }),
  );
}

export function changed(what: string, { manifest }: Pick<GoalRun, "manifest">): UsageError {
  return new UsageError(
    `${what} changed after the agreement of run ${manifest.id}. That needs a new Clarify and a new baseline: run xiyou ${manifest.workflow} again. This run's results stay as they are.`,
  );
}

function idOf({ goal, bounds, terms, hashes }: Omit<Agreement<unknown>, "id" | "formatVersion">): string {
  return sha256(JSON.stringify({ goal, bounds, terms, hashes })).slice(0, 16);
}
