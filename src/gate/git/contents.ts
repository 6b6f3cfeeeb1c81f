import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { UsageError } from "../../run/errors.ts";
import { gitBytes, type Repository } from "./repository.ts";
import { blobId, changedPaths, isRegular, isSameEntry, type Version } from "./versions.ts";

/** A file's bytes in one version, or a link's target. Empty where there is neither. */
export type Reader = (version: Version, path: ProjectPath) => Buffer;

/** Reads these versions: from the working tree where it has the same content, and else from git, in one go. */
export async function openReader(repository: Repository, disk: Version, versions: Version[]): Promise<Reader> {
  const changed = new Set(versions.flatMap((version) => changedPaths(versions[0] ?? disk, version)));
  const isOnDisk = (version: Version, path: ProjectPath): boolean =>
    isSameEntry(version.get(path), disk.get(path)) &&
    (version.get(path)?.kind === "link" || existsSync(join(repository.root, path)));
  const wanted = versions.flatMap((version) =>
    [...changed, ...changedPaths(disk, version)].flatMap((path) => {
      const entry = version.get(path);
      return entry && entry.kind !== "submodule" && !isOnDisk(version, path) ? entry.id : [];
    }),
  );
  const blobs = await readBlobs(repository, wanted);

  /** Whether git gave the file CRLF when it checked it out, as it then would any other version of it. */
  function isCheckedOutWithCrlf(path: ProjectPath): boolean {
    const entry = disk.get(path);
    if (!entry || !isRegular(entry) || !isOnDisk(disk, path)) return false;
    const bytes = readFileSync(join(repository.root, path));
    return bytes.includes("\r\n") && !bytes.includes(0) && blobId(bytes, entry.id) !== entry.id;
  }

  return (version, path) => {
    const [entry, full] = [version.get(path), join(repository.root, path)];
    if (!entry || entry.kind === "submodule") return Buffer.alloc(0);
    if (isOnDisk(version, path)) return entry.kind === "link" ? readlinkSync(full, "buffer") : readFileSync(full);
    const blob = blobs.get(entry.id) ?? Buffer.alloc(0);
    return isCheckedOutWithCrlf(path) ? Buffer.from(blob.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1") : blob;
  };
}

export async function readBlobs(repository: Repository, wanted: string[]): Promise<Map<string, Buffer>> {
  const ids = [...new Set(wanted)];
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const batch = await gitBytes(repository, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  let at = 0;
  for (const id of ids) {
    const start = batch.indexOf("\n", at) + 1;
    const size = Number(batch.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size))
      throw new UsageError(`The clone lacks git's object ${id}. Run \`git fetch\`, and try again.`);
    blobs.set(id, batch.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}
