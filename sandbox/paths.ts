import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";

/** Whether `path` is `folder` or lies beneath it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** The real paths of those that exist, each once. */
export function realPaths(paths: string[]): string[] {
  const real = paths.flatMap((path) => {
    try {
      return existsSync(path) ? [realpathSync.native(path)] : [];
    } catch {
      return []; // Removed this very moment.
    }
  });
  return [...new Set(real)];
}

/** Each symbolic link that is followed on the way to an existing path, with its target. */
export function linksOnTheWay(path: string): [link: string, target: string][] {
  if (!existsSync(path)) return [];
  const links: [string, string][] = [];
  const remaining = resolve(path).split("/");
  let reached = "/";
  for (let part = remaining.shift(); part !== undefined; part = remaining.shift()) {
    reached = join(reached, part);
    if (!lstatSync(reached).isSymbolicLink()) continue;
    const target = readlinkSync(reached);
    links.push([reached, target]);
    remaining.unshift(...target.split("/"));
    reached = isAbsolute(target) ? "/" : dirname(reached);
  }
  return links;
}
