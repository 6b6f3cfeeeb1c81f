import { crc32, deflateRawSync } from "node:zlib";
import { Zip, type ZipInputFile } from "fflate";

/** A file for the work folder, by its path from there. */
export interface OutputFile {
  path: string;
  bytes: Uint8Array;
}

const deflate: number = 8;
/** Without a Unix origin, `unzip` reads names in a DOS code page and garbles Chinese ones. */
const unixFile = { os: 3, attrs: 0o100644 << 16 } as const;

/** fflate lays the archive out and zlib compresses: fflate's own compressor is slow until the JIT has seen it. */
export function makeZip(files: OutputFile[]): Uint8Array {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { path, bytes } of files) {
    const entry: ZipInputFile = {
      ...unixFile,
      filename: path,
      size: bytes.length,
      crc: crc32(bytes),
      compression: deflate,
    };
    zip.add(entry);
    entry.ondata?.(null, deflateRawSync(bytes), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}
