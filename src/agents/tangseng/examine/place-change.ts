import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withoutProbe } from "../../../languages/adapter.ts";
import { layoutOf } from "../../../languages/layout.ts";
import { encodeSource } from "../../../languages/source.ts";
import { pathWithin } from "../../../run/files.ts";
import type { Change } from "./types.ts";

/** Readies the snapshot, before any code runs in it, so that either version can be loaded from there. */
export function placeChange(
  root: string,
  snapshot: string,
  { candidate, addedData, location, rearranged = {} }: Change,
  files: string[],
): void {
  const copy = pathWithin(root, location);
  const holdsOriginals = files.some((file) => pathWithin(location, join(root, file)) !== undefined);
  // A compiler takes every source in a folder, and would find each name twice.
  const isInTheWay = statSync(location).isDirectory() || withoutProbe(files).length > 0;
  if (copy && !holdsOriginals && isInTheWay) {
    rmSync(join(snapshot, copy), { recursive: true, force: true });
  }
  const vacancy = (file: string): string | undefined => {
    const path = join(snapshot, file);
    mkdirSync(dirname(path), { recursive: true });
    return existsSync(path) ? undefined : path;
  };
  for (const [file, text] of Object.entries(rearranged)) {
    rmSync(join(snapshot, file), { force: true });
    const path = text === null ? undefined : vacancy(file);
    if (path) writeFileSync(path, encodeSource(file, text ?? "", new Uint8Array()));
  }
  // An import finds a module by its file. The added text is served in its place, to the candidate alone.
  const modules = Object.keys(candidate).filter((file) => layoutOf(file).modules);
  for (const path of modules.map(vacancy)) if (path) writeFileSync(path, "");
  for (const [file, from] of Object.entries(addedData)) {
    const path = vacancy(file);
    if (path) copyFileSync(from, path);
  }
}
