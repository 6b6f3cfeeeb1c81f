import { lstatSync } from "node:fs";
import { join } from "node:path";
import { hashFiles } from "../run/workspace/index.ts";

/** File times advance in ticks, so a file written this recently could change again and keep its time. */
const tickMs: number = 20;

export interface Seal {
  /** The files that no longer hash as they did, now that their folder is at `folder`. */
  broken(folder: string): string[];
}

/**
 * Remembers the files of a folder. Nobody can set a file's change time back, so as in git's index, a file that
 * keeps it is not read again. `hashOf` gives the hash that a file had, without reading the sealed folder.
 */
export function seal(folder: string, files: string[], hashOf: (file: string) => string | undefined): Seal {
  const settled = Date.now() - tickMs;
  const stamps = files.map((file) => stamp(join(folder, file), settled));
  return {
    broken(now: string): string[] {
      const touched = files.filter(
        (file, index) => !stamps[index] || stamps[index] !== stamp(join(now, file), Infinity),
      );
      const hashes = hashFiles(now, touched);
      return touched.filter((file) => hashes[file] !== hashOf(file));
    },
  };
}

function stamp(path: string, settled: number): string | undefined {
  try {
    const { ino, size, ctimeMs } = lstatSync(path);
    return ctimeMs < settled ? `${ino} ${size} ${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
