import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { cachePath } from "../../../run/cache-path.ts";
import { sha256 } from "../../../run/files.ts";

interface Entry<T> {
  value: T;
  stamps: string;
}

/** An answer kept in the user's cache folder, for as long as the paths that decide it stay untouched. */
export async function remember<T>(key: unknown, decidedBy: (value: T) => string[], ask: () => Promise<T>): Promise<T> {
  const name = sha256(JSON.stringify(key)).slice(0, 32);
  const path = cachePath("python", `${name}.json`);
  try {
    const entry = JSON.parse(readFileSync(path, "utf8")) as Entry<T>;
    if (entry.stamps === stamp(decidedBy(entry.value))) return entry.value;
  } catch {
    // Never asked, or the entry is damaged.
  }
  const value = await ask();
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify({ value, stamps: stamp(decidedBy(value)) }));
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // A read-only home costs only time.
  }
  return value;
}

function stamp(paths: string[]): string {
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
}
