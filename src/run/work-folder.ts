import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { readFile, rename, rm, truncate } from "node:fs/promises";
import { join, resolve } from "node:path";
import Database from "libsql";
import { UsageError } from "./errors.ts";
import type { EventLog } from "./events.ts";
import {
  filesUnder,
  partialSuffix,
  pathWithin,
  readIfPresent,
  readJson,
  realPath,
  sha256,
  writeAtomically,
} from "./files.ts";
import { refuseNewerRun } from "./formats.ts";
import type { RunOptions } from "./options.ts";
import { ledgerPath, manifestPath, runsFolder, stateFolder } from "./runs.ts";
import { removeScratch, scratchPath } from "./scratch.ts";
import { someOf } from "./words.ts";

/** The names that a run writes. Whatever else the folder holds is left alone. */
const outputs: string[] = [
  "code",
  "tests",
  "attempts",
  "charts",
  "changes.patch",
  "restructuring-report.md",
  "report.html",
  "README.md",
  "result.json",
  "agreement.json",
  "events.jsonl",
  "xiyou-refactor-output.zip",
];

/** A run's folder, locked for as long as it is open. It keeps a ledger of its files, so as to replace only those. */
export class WorkFolder {
  /** Checkpoints, and the notes that the roles hand each other. */
  readonly state: string;
  readonly events: string;
  private readonly home: string;
  private readonly ledger: string;
  private lock: Database.Database | undefined;

  constructor(readonly path: string) {
    this.home = join(path, stateFolder);
    this.state = join(this.home, "notes");
    this.ledger = join(this.home, "written.jsonl");
    this.events = join(path, "events.jsonl");
  }

  /** Makes the folder ready for a new run of these sources, and starts its log. */
  async claim(sources: string[], events: EventLog): Promise<void> {
    const existed = existsSync(this.path);
    if (existed && !statSync(this.path).isDirectory()) this.refuse("it is a file");
    const source = sources.find((path) => this.owns(path));
    if (source) this.refuse(`the run would overwrite the source ${source}`);
    const empty = !existed || readdirSync(this.path).length === 0;
    if (existsSync(this.home)) this.open();
    const foreign = await this.foreignFiles();
    if (foreign.length > 0) this.refuse(`xiyou did not write ${someOf(foreign)}, or it was edited since`);

    // Before anything else is there, so that git sees nothing of a run that is killed now.
    if (empty) {
      mkdirSync(this.path, { recursive: true });
      writeFileSync(join(this.path, ".gitignore"), "*\n");
    }
    this.open();
    await this.mend();
    const earlier = await readJson<{ id: string; root: string; workflow: string }>(manifestPath(this.path)).catch(
      () => undefined,
    );
    if (earlier?.workflow === "skill" && existsSync(ledgerPath(this.path)))
      this.refuse("it holds the phases of a skill");
    if (earlier) await removeScratch(scratchPath(earlier.id, earlier.root));
    if (earlier && ["develop", "optimize"].includes(earlier.workflow)) await this.setAside(earlier.id, events);
    const stale = [...outputs.map((name) => join(this.path, name)), this.state, manifestPath(this.path)];
    await Promise.all(stale.map((path) => rm(path, { recursive: true, force: true })));
    mkdirSync(this.state);
    markAsMadeHere(this.path);
    if (!empty) writeFileSync(join(this.home, ".gitignore"), "*\n");
    writeFileSync(this.ledger, `${JSON.stringify(["events.jsonl"])}\n`);
    events.saveTo(this.events);
    if (existed) events.emit({ type: "notice", message: `The work folder ${this.path} exists, and is reused.` });
  }

  /** Takes the lock. SQLite's is the system's own, which a killed process cannot leave behind. */
  open(): void {
    if (this.lock) return;
    refuseNewerRun(this.path);
    mkdirSync(this.home, { recursive: true });
    // The wait is for `isLocked`, which holds it for an instant.
    const lock = new Database(join(this.home, "lock"), { timeout: 200 });
    try {
      lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    } catch (error) {
      lock.close();
      if ((error as { code?: string }).code === "SQLITE_BUSY") this.refuse("another run is using it");
      throw error;
    }
    this.lock = lock;
  }

  /** Clears away what a kill or a full disk left half-written. For whoever holds the lock. */
  async mend(): Promise<void> {
    const top = readdirSync(this.path).map((name) => join(this.path, name));
    const isOwn = (path: string): boolean =>
      this.owns(path) || path.endsWith(partialSuffix) || /\/(artifacts|versions)$/.test(path);
    const files = await Promise.all(top.filter(isOwn).map((path) => filesUnder(path)));
    for (const path of files.flat().filter((each) => each.endsWith(partialSuffix))) await rm(path);
    for (const log of [this.events, this.ledger].filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile()))
      await truncate(log, (await readFile(log)).lastIndexOf("\n") + 1);
  }

  close(): void {
    this.lock?.exec("COMMIT");
    this.lock?.close();
    this.lock = undefined;
  }

  /** Whether a path is among those that a run writes. */
  owns(path: string): boolean {
    return [...outputs, stateFolder].includes(pathWithin(this.path, path)?.split("/")[0] ?? "");
  }

  async write(path: string, data: string | Uint8Array): Promise<void> {
    // The ledger comes first: after a crash it may name a file too many, but never one too few.
    appendFileSync(this.ledger, `${JSON.stringify([pathWithin(this.path, path), sha256(data)])}\n`);
    await writeAtomically(path, data);
  }

  /** A baseline is never overwritten, so the results of a goal move out of the next run's way. */
  private async setAside(id: string, events: EventLog): Promise<void> {
    const folder = join(this.path, "earlier", id.replace(/[^\w-]/g, "_"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, ".gitignore"), "*\n");
    for (const name of outputs.filter((each) => existsSync(join(this.path, each))))
      await rename(join(this.path, name), join(folder, name));
    events.emit({ type: "notice", message: `The results of run ${id} are now in ${folder}.` });
  }

  private async foreignFiles(): Promise<string[]> {
    const written = new Set(existsSync(this.ledger) ? readFileSync(this.ledger, "utf8").split("\n") : []);
    const isLitter = (name: string): boolean =>
      /^(__pycache__|\.pytest_cache|\.DS_Store)$/.test(name) || name.endsWith(partialSuffix);
    const foreign: string[] = [];
    for (const output of outputs) {
      for (const file of await filesUnder(join(this.path, output), isLitter)) {
        const name = pathWithin(this.path, file);
        if (written.has(JSON.stringify([name]))) continue;
        const hash = await readFile(file).then(sha256, () => "");
        if (!written.has(JSON.stringify([name, hash]))) foreign.push(name ?? file);
      }
    }
    return foreign;
  }

  private refuse(reason: string): never {
    throw new UsageError(`Cannot use ${this.path} as the work folder: ${reason}. Choose another with --work-dir.`);
  }
}

/** Where `--work-dir` says, else among the runs of the project at `root`. */
export function workFolderFor(
  { cwd, workDir }: Pick<RunOptions, "cwd" | "workDir">,
  root: string,
  id: string,
): WorkFolder {
  return new WorkFolder(realPath(resolve(cwd, workDir ?? join(runsFolder(root), id))));
}

export function markAsMadeHere(folder: string): void {
  writeFileSync(join(folder, stateFolder, "inode"), String(statSync(folder).ino));
}

/** False for a folder that was copied, or came with a clone. */
export function isMadeHere(folder: string): boolean {
  const stamp = join(folder, stateFolder, "inode");
  const isFile = lstatSync(stamp, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && readIfPresent(stamp) === String(statSync(folder).ino);
}

/** Whether a run has the folder open. */
export function isLocked(folder: string): boolean {
  const lock = new Database(join(folder, stateFolder, "lock"), { timeout: 0 });
  try {
    lock.exec("PRAGMA schema_version");
    return false;
  } catch (error) {
    return (error as { code?: string }).code === "SQLITE_BUSY";
  } finally {
    lock.close();
  }
}

/** Sorts by time, and differs between runs that start together. */
export function newRunId(): string {
  const time = new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
  return `${time}-${randomBytes(3).toString("hex")}`;
}
