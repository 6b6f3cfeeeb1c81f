import { lstatSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { modelsFile } from "../../agents/models/user-settings.ts";
import type { SkillPolicy } from "../../run/config-file.ts";
import { realPath } from "../../run/files.ts";
import { readPolicy } from "./policy.ts";

/** Whose skills: the project's or the user's. */
export interface Scope {
  isUser: boolean;
  /** The project's root, or the home folder. */
  base: string;
  lockFile: string;
  policy: SkillPolicy;
}

export const shelves = [".agents/skills", ".xiyou/skills"] as const;

export function scopeOf(root: string, isUser: boolean): Scope {
  const [base, home] = [realPath(root), realPath(homedir())];
  return isUser || base === home
    ? { isUser: true, base: home, lockFile: join(settingsFolder(), "skills.lock"), policy: {} }
    : { isUser, base, lockFile: join(base, "xiyou-skills.lock"), policy: readPolicy(base) };
}

export function settingsFolder(): string {
  return dirname(modelsFile());
}

/** The way from the scope's base to an installed skill, given its folder's name or a path to it. */
export function placeOf({ base }: Scope, wanted: string): string | undefined {
  const places = shelves
    .filter((shelf) => lstatSync(join(base, dirname(shelf)), { throwIfNoEntry: false })?.isFile() === false)
    .filter((shelf) => statSync(join(base, shelf), { throwIfNoEntry: false })?.isDirectory())
    .flatMap((shelf) => readdirSync(join(base, shelf)).map((name) => join(shelf, name)));
  return (
    places.find((place) => basename(place) === wanted || join(base, place) === resolve(wanted)) ??
    places.find((place) => realPath(join(base, place)) === realPath(wanted))
  );
}

export function approveCommand(scope: Scope, folder: string): string {
  const name = basename(folder);
  const place = /^\w[\w.-]*$/.test(name) ? placeOf(scope, name) : undefined;
  const isEnough = place && realPath(join(scope.base, place)) === folder;
  const argument = isEnough ? name : `'${folder.replaceAll("'", "'\\''")}'`;
  return `xiyou skills approve ${argument}${scope.isUser ? " --user" : ""}`;
}
