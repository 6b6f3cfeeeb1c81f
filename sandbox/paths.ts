import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { realPathIfPresent } from "../src/run/workspace/paths.ts";

/** `isWithin` for real paths, which need no normalising: each launch asks this of every pair of its rules. */
export function covers(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** The real paths of those that exist, each once. */
export function realPaths(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => realPathIfPresent(path) ?? []))];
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
