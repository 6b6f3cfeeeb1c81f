import { existsSync, mkdirSync, mkdtempSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { childrenOf } from "../../run/workspace/walk.ts";
import type { OtherToolchain } from "./toolchain.ts";

/** What a tool writes again in place, which it cannot do through a link to a read-only file. */
const REWRITTEN: RegExp = /\.(lck|lock)$|^(trim|testexpire)\.txt$/;

/** The folder in which toolchains write during a run. It starts as links to the user's own caches, which stay read-only. */
export function buildCaches(scratch: string, { links, texts }: OtherToolchain): string {
  const caches = join(scratch, "build-caches");
  if (existsSync(caches)) return caches;
  const draft = mkdtempSync(`${caches}-`);
  const place = (path: string): string => {
    mkdirSync(dirname(join(draft, path)), { recursive: true });
    return join(draft, path);
  };
  for (const { at, to, depth = 0 } of links) link(place(at), to, depth);
  for (const [path, text] of Object.entries(texts)) writeFileSync(place(path), text);
  renameSync(draft, caches);
  return caches;
}

function link(at: string, to: string, depth: number): void {
  if (depth === 0) {
    symlinkSync(to, at);
    return;
  }
  mkdirSync(at);
  for (const child of childrenOf(to).filter(({ name }) => !REWRITTEN.test(name))) {
    link(join(at, child.name), join(to, child.name), child.isDirectory() ? depth - 1 : 0);
  }
}
