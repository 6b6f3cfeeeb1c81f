import { mkdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isSecretFile } from "../../sandbox/secrets.ts";
import type { ProjectPath } from "../languages/types.ts";
import { realPath } from "../run/files.ts";
import { isWithin, lineage } from "../run/workspace/paths.ts";
import { childrenOf } from "../run/workspace/walk.ts";
import type { Reader } from "./git/contents.ts";
import { changedPaths, type Version } from "./git/versions.ts";

/**
 * Turns a copy of the working tree into another version. What git ignores stays, so that built files still serve.
 * `needed` are written even if they did not change, since a copy leaves some folders out.
 */
export function restore(folder: string, disk: Version, version: Version, needed: ProjectPath[], read: Reader): void {
  const copy = realPath(folder);
  const isDirect = (path: ProjectPath): boolean => realPath(dirname(join(copy, path))) === dirname(join(copy, path));
  const paths = [...new Set([...changedPaths(disk, version), ...needed])].filter(
    (path) => version.get(path)?.kind !== "submodule" && isWithin(copy, join(copy, path)),
  );
  for (const path of paths.filter((each) => disk.has(each) && isDirect(each))) {
    rmSync(join(copy, path), { recursive: true, force: true });
    // Python would import an empty folder as a package.
    for (const parent of lineage(dirname(path)).slice(0, -1)) {
      if (childrenOf(join(copy, parent)).length > 0) break;
      mkdirSync(join(copy, parent), { recursive: true });
      rmdirSync(join(copy, parent));
    }
  }
  for (const path of paths) {
    const [kind, target] = [version.get(path)?.kind, join(copy, path)];
    if (!kind || isSecretFile(path) || !isDirect(path)) continue;
    mkdirSync(dirname(target), { recursive: true });
    rmSync(target, { recursive: true, force: true });
    const bytes = read(version, path);
    if (kind !== "link") writeFileSync(target, bytes, { mode: kind === "executable" ? 0o755 : 0o644 });
    else if (isWithin(copy, resolve(dirname(target), bytes.toString()))) symlinkSync(bytes, target);
  }
}
