import { type Zippable, zipSync } from "fflate";

/** A file for the work folder, by its path from there. */
export interface OutputFile {
  path: string;
  bytes: Uint8Array;
}

/** Without a Unix origin, `unzip` reads names in a DOS code page and garbles Chinese ones. */
const unixFile = { os: 3, attrs: 0o100644 << 16 } as const;

export function makeZip(files: OutputFile[]): Uint8Array {
  const entries: Zippable = {};
  for (const { path, bytes } of files) entries[path] = [bytes, { ...unixFile, level: path.endsWith(".png") ? 0 : 3 }];
  return zipSync(entries);
}
