import { existsSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Agent } from "../agents/agent.ts";
import { writeFile } from "../agents/tools.ts";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath, sha256 } from "../run/files.ts";
import type { StepOutput } from "../skills/types.ts";
import type { Entry } from "./ledger.ts";

export type Files = NonNullable<StepOutput["files"]>;

/** Writes the files of a phase's next version, and gives their paths from the work folder. */
export async function writeVersion(master: Agent, entry: Entry, files: Files): Promise<string[]> {
  const folder = `versions/${entry.name}/v${entry.versions.length + 1}`;
  const [keeper, workDir] = [master.spawn("shaseng"), master.stage.work.path];
  for (const [name, data] of Object.entries(files)) await writeFile(keeper, join(workDir, folder, name), data);
  return Object.keys(files).map((name) => `${folder}/${name}`);
}

/** Makes artifacts/ hold a phase's newest version. A file that someone has edited is first copied among the versions. */
export async function publish(master: Agent, entry: Entry): Promise<void> {
  const [keeper, workDir] = [master.spawn("shaseng"), master.stage.work.path];
  const newest = entry.versions.at(-1)?.files ?? [];
  for (const name of new Set(entry.versions.flatMap(({ files }) => files.map((file) => basename(file))))) {
    const path = inside(workDir, `artifacts/${name}`);
    if (isEdited(workDir, entry, name)) {
      const bytes = readFileSync(path);
      const kept = join(workDir, "versions", entry.name, `edited-${sha256(bytes).slice(0, 8)}`, name);
      await writeFile(keeper, kept, bytes);
      master.stage.events.emit({ type: "warning", message: `${path} was edited. That copy is now ${kept}.` });
    }
    const source = newest.find((file) => basename(file) === name);
    await (source ? writeFile(keeper, path, readFileSync(inside(workDir, source))) : rm(path, { force: true }));
  }
}

/** Whether a file of the newest version is missing from artifacts/, or an older one stands in its place. */
export function isBehind(workDir: string, entry: Entry): boolean {
  return (entry.versions.at(-1)?.files ?? []).some((file) => {
    const [name, shown] = [basename(file), bytesOf(workDir, `artifacts/${basename(file)}`)];
    return !shown?.equals(readFileSync(inside(workDir, file))) && !isEdited(workDir, entry, name);
  });
}

/** Whether a file in artifacts/ is like none of its versions. */
export function isEdited(workDir: string, entry: Entry, name: string = basename(entry.artifact)): boolean {
  const shown = bytesOf(workDir, `artifacts/${name}`);
  const saved = entry.versions.flatMap(({ files }) => files).filter((file) => basename(file) === name);
  return shown !== undefined && !saved.some((file) => bytesOf(workDir, file)?.equals(shown));
}

export function newestText(workDir: string, { versions, hash, name }: Entry): string {
  const [file = ""] = versions.at(-1)?.files ?? [];
  const bytes = bytesOf(workDir, file);
  if (bytes && sha256(bytes) === hash) return bytes.toString();
  throw new UsageError(`${join(workDir, file)} is not as phase ${name} saved it. Restore it, or use a new --work-dir.`);
}

export function bytesOf(workDir: string, file: string): Buffer | undefined {
  const path = inside(workDir, file);
  return existsSync(path) ? readFileSync(path) : undefined;
}

/** A work folder may have come with a clone, so its ledger and its links are not trusted. */
function inside(workDir: string, file: string): string {
  const path = join(workDir, file);
  if (pathWithin(workDir, realPath(path)) === undefined) throw new UsageError(`${path} leads out of the work folder.`);
  return path;
}
