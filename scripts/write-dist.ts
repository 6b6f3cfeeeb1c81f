import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { OutputFile } from "../reports/zip.ts";

/** How long a run that began before this build may still import its old chunks. */
const graceMs: number = 60 * 60 * 1000;

/** Updates dist/ under running processes: none sees half a file, or an entry point whose chunks are missing. */
export function writeDist(files: OutputFile[]): void {
  const isTopLevel = ({ path }: OutputFile): number => Number(dirname(path) === ".");
  for (const { path, bytes } of files.toSorted((a, b) => isTopLevel(a) - isTopLevel(b))) {
    const target = join("dist", path);
    const draft = `${target}.${process.pid}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, bytes, { mode: bytes[0] === "#".charCodeAt(0) ? 0o755 : 0o644 });
    renameSync(draft, target);
  }
  for (const name of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
    // The declarations have a slower build of their own.
    if (name === "index.d.ts") continue;
    const stats = statSync(join("dist", name), { throwIfNoEntry: false });
    if (stats?.isFile() && stats.mtimeMs < Date.now() - graceMs) rmSync(join("dist", name), { force: true });
  }
}
