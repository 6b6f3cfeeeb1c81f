import { isAbsolute, join } from "node:path";
import picomatch from "picomatch";
import type { Purpose } from "../../sandbox/types.ts";
import type { RoleName } from "../run/events.ts";
import { pathWithin, realPath } from "../run/files.ts";

export const placeNames = ["original", "scope", "scratch", "work", "state", "toolchain", "skill"] as const;

/** The real paths that each `{place}` of a matrix stands for in one run. */
export type Places = Record<Exclude<(typeof placeNames)[number], "skill">, string[]> & { skill?: string[] };

export interface Rights {
  read: string[];
  /** What may be written may be read. */
  write: string[];
  exec: Purpose[];
  calls: string[];
}

export interface Role {
  name: RoleName;
  own: Rights;
  /** Rights that the role holds only to hand on to the subagents that it spawns. */
  delegates: Rights;
  prompt: string;
}

export interface Access {
  kind: keyof Rights;
  /** A path, a purpose or a callee's name. */
  target: string;
}

/**
 * Why the last role of a lineage may not do this, or undefined when it may.
 * What a matrix does not list is denied, and so is what any ancestor lacks.
 */
export function refusalOf(access: Access, lineage: Role[], places: Places): string | undefined {
  const isPath = access.kind === "read" || access.kind === "write";
  const real = isPath ? { ...access, target: realPath(access.target) } : access;
  const actor = lineage.at(-1);
  const action = `${{ read: "read", write: "write", exec: "run", calls: "call" }[real.kind]} ${real.target}`;
  if (!actor) return `Nobody may ${action}.`;
  if (isPath && climbsOutOfLink(access.target))
    return `${actor.name} may not use ${access.target}, which has ".." after a link. Name the file without "..".`;
  if (!allows(actor.own, real, places)) {
    return `${actor.name} may not ${action}. Allowed: ${actor.own[real.kind].join(", ") || "nothing"}.`;
  }
  const lacking = lineage.find((role) => !allows(role.own, real, places) && !allows(role.delegates, real, places));
  return lacking && `${actor.name} may not ${action}, because ${lacking.name}, who spawned it, may not.`;
}

/** The system takes `link/..` for the folder above the link's target, and `path.resolve` for the one that holds the link. */
function climbsOutOfLink(path: string): boolean {
  const names = path.split("/");
  if (!names.includes("..")) return false;
  return names.reduce((folder, name) => realPath(join(folder, name)), isAbsolute(path) ? "/" : ".") !== realPath(path);
}

function allows(rights: Rights, { kind, target }: Access, places: Places): boolean {
  if (kind === "exec" || kind === "calls") return isListed(rights[kind], target);
  const patterns = kind === "read" ? [...rights.read, ...rights.write] : rights.write;
  return patterns.some((pattern) => matches(pattern, target, places));
}

/** A name that ends in `*` stands for all that start with it, such as the tools of an MCP server. */
export function isListed(names: string[], target: string): boolean {
  const wanted = target.toLowerCase();
  return names
    .map((name) => name.toLowerCase())
    .some((name) => (name.endsWith("*") ? wanted.startsWith(name.slice(0, -1)) : name === wanted));
}

/** The place is compared as a path, never as a glob: a project's folder may be called `[draft]`. */
function matches(pattern: string, path: string, places: Places): boolean {
  const [, place, glob = ""] = /^\{(\w+)\}\/?(.*)$/.exec(pattern) ?? [];
  return (places[place as keyof Places] ?? []).some((folder) => {
    const way = pathWithin(folder, path);
    if (way === undefined) return false;
    if (glob === "**") return true;
    return glob === "" ? way === "" : matcherOf(glob)(way);
  });
}

const matchers: Map<string, picomatch.Matcher> = new Map();

function matcherOf(glob: string): picomatch.Matcher {
  const matcher = matchers.get(glob) ?? picomatch(glob, { dot: true });
  matchers.set(glob, matcher);
  return matcher;
}
