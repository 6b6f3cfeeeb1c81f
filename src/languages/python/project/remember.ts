import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

interface Entry<T> {
  value: T;
  stamps: string;
}

/** An answer kept in the user's cache folder, for as long as the paths that decide it stay untouched. */
export async function remember<T>(key: unknown, decidedBy: (value: T) => string[], ask: () => Promise<T>): Promise<T> {
  const name = createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 32);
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

export function cachePath(...parts: string[]): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "xiyou", ...parts);
}

function stamp(paths: string[]): string {
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
}
