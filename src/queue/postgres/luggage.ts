import { lstat, mkdir, readFile, rm } from "node:fs/promises";
import { join, relative } from "node:path";
import { filesUnder, partialSuffix, writeAtomically } from "../../run/files.ts";
import { stateFolder } from "../../run/runs.ts";
import { WorkFolder } from "../../run/work-folder.ts";
import type { Session } from "./connection.ts";
import { checkPaths, type Folders, leadsOut, toLocal, toPortable, Unfit } from "./portable.ts";

export interface StoredFile {
  name: string;
  data: Buffer;
}

/** A file's size, time and inode, by its name in the work folder. */
export type Stamps = Map<string, string>;

/** Stores what changed in the work folder since `before`, and gives the stamps to pass next time. */
export async function pack(session: Session, taskId: string, folders: Folders, before: Stamps): Promise<Stamps> {
  const stamps: Stamps = new Map();
  for (const path of await filesUnder(folders.workDir, (name) => name.endsWith(partialSuffix))) {
    const name = relative(folders.workDir, path);
    // Closing any handle on the lock file would release the lock.
    const stats = name.startsWith(`${stateFolder}/lock`) ? undefined : await lstat(path).catch(ifGone);
    if (!stats?.isFile()) continue;
    const stamp = [stats.size, stats.mtimeMs, stats.ino].join();
    if (before.get(name) !== stamp) {
      const data = await readFile(path).catch(ifGone);
      if (!data) continue;
      await session.query(
        "INSERT INTO carried_files VALUES ($1, $2, $3) ON CONFLICT (task_id, name) DO UPDATE SET data = $3",
        [taskId, name, holdsPaths(name) ? Buffer.from(toPortable(data.toString(), folders)) : data],
      );
    }
    stamps.set(name, stamp);
  }
  await session.query("DELETE FROM carried_files WHERE task_id = $1 AND name <> ALL($2)", [taskId, [...stamps.keys()]]);
  return stamps;
}

/** Replaces the work folder with these files. All are checked before any is written. */
export async function unpack(files: StoredFile[], folders: Folders): Promise<void> {
  for (const { name, data } of files) {
    if (leadsOut(name)) throw new Unfit(`it holds the file ${name}`);
    if (holdsPaths(name)) checkPaths(data.toString(), "note");
  }
  await rm(folders.workDir, { recursive: true, force: true });
  const work = new WorkFolder(folders.workDir);
  await mkdir(work.state, { recursive: true });
  const local = ({ name, data }: StoredFile): [string, string | Buffer] => [
    join(work.path, name),
    holdsPaths(name) ? toLocal(data.toString(), folders) : data,
  ];
  for (const file of files.filter(({ name }) => isState(name))) await writeAtomically(...local(file));
  // These join the folder's ledger, or a later run would take a file whose paths changed for the user's own.
  for (const file of files.filter(({ name }) => !isState(name))) await work.write(...local(file));
}

function isState(name: string): boolean {
  return name.startsWith(`${stateFolder}/`);
}

/** xiyou's own JSON. The user's code and the tests travel byte for byte. */
function holdsPaths(name: string): boolean {
  return name === "result.json" || (isState(name) && name.endsWith(".json"));
}

/** Other batches go on writing and removing files. */
function ifGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
