import { mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { layoutOf } from "../languages/layout.ts";
import type { ProjectPath } from "../languages/types.ts";
import { lineage } from "../run/workspace/paths.ts";
import { copyEntries } from "../run/workspace/snapshot.ts";

export interface Listing {
  root: string;
  files: ProjectPath[];
  folders: ProjectPath[];
  /** The project's own links. Within a linked folder they would lead past the candidate. */
  links: ProjectPath[];
}

/** Copies the snapshot, and returns the files copied. With `subjects`, other modules and folders are linked. */
export function copySnapshot(
  { root, files, folders, links }: Listing,
  to: string,
  subjects?: ProjectPath[],
): ProjectPath[] {
  const own = new Set(subjects ? [".", ...[...subjects, ...links].flatMap(lineage)] : [".", ...folders]);
  const needed = new Set([...(subjects ?? files), ...links]);
  const isLinked = (file: ProjectPath): boolean => !needed.has(file) && layoutOf(file).mayBeLinked?.(file) === true;
  const present = files.filter((file) => own.has(dirname(file)));
  const copied = present.filter((file) => !isLinked(file));
  copyEntries(root, to, copied);
  for (const folder of folders) {
    if (own.has(folder)) mkdirSync(join(to, folder), { recursive: true });
    else if (own.has(dirname(folder))) symlinkSync(join(root, folder), join(to, folder));
  }
  for (const file of present.filter(isLinked)) symlinkSync(join(root, file), join(to, file));
  return copied;
}

export function listSnapshot(snapshot: string): Listing {
  const root = realpathSync(snapshot);
  const listing: Listing = { root, files: [], folders: [], links: [] };
  const visit = (folder: ProjectPath): void => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (entry.name === "__pycache__") continue;
      const path = join(folder, entry.name);
      (entry.isDirectory() ? listing.folders : listing.files).push(path);
      if (entry.isSymbolicLink()) listing.links.push(path);
      if (entry.isDirectory()) visit(path);
    }
  };
  visit(".");
  return listing;
}
