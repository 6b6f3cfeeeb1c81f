import { homedir } from "node:os";
import { basename, join, relative } from "node:path";
import { shellCommand } from "../../../reports/text.ts";
import type { SkillPolicy } from "../../run/config-file.ts";
import { UsageError } from "../../run/errors.ts";
import { realPath } from "../../run/files.ts";
import { settingsFolder } from "../../run/user-settings.ts";
import { nameOf, skillFolders } from "./folders.ts";
import { readLock } from "./lock.ts";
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

/** Finds skills among the project's, or else among the user's. One whose folder is gone is found by its pin. */
export function locate(root: string, names: string[], isUser: boolean): { scope: Scope; places: string[] } {
  for (const scope of (isUser ? [true] : [false, true]).map((each) => scopeOf(root, each))) {
    // A lock file may come from anyone, so no other key of it is taken as a path.
    const pinned = Object.keys(readLock(scope.lockFile).skills).filter((place) =>
      shelves.some((shelf) => place.startsWith(`${shelf}/`) && place === relative(scope.base, join(scope.base, place))),
    );
    const places = names.flatMap((name) => placeOf(scope, name) ?? pinned.find((is) => basename(is) === name) ?? []);
    if (places.length === names.length) return { scope, places };
  }
  const where = `${shelves.join(" or ")}, of ${isUser ? "" : "the project or "}your home folder`;
  throw new UsageError(`Could not find ${names.join(" and ")} in ${where}. See: xiyou skills list`);
}

/** The way from the scope's base to an installed skill, given its name or a path to it. */
export function placeOf({ base }: Scope, wanted: string): string | undefined {
  const seen = new Set<string>();
  const folders = shelves.flatMap((shelf) => skillFolders(join(base, shelf), "/", seen));
  const folder =
    wanted.includes("/") || wanted === "."
      ? folders.find((each) => realPath(each) === realPath(wanted))
      : (folders.find((each) => basename(each) === wanted) ?? folders.find((each) => nameOf(each) === wanted));
  return folder && relative(base, folder);
}

export function approveCommand(scope: Scope, folder: string): string {
  const name = basename(folder);
  const place = /^\w[\w.-]*$/.test(name) ? placeOf(scope, name) : undefined;
  const isEnough = place && realPath(join(scope.base, place)) === folder;
  return shellCommand(["xiyou", "skills", "approve", isEnough ? name : folder, ...(scope.isUser ? ["--user"] : [])]);
}
