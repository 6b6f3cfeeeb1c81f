import { basename, join, relative } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { makeTemporary, removeScratchSync } from "../../run/scratch.ts";
import { realPathIfPresent } from "../../run/workspace/paths.ts";
import { readSkill } from "../parse.ts";
import type { Skill } from "../types.ts";
import { type Contents, hashOf, readContents, withPlainLineEnds, writeContents } from "./contents.ts";
import { readLock } from "./lock.ts";
import { approvalFault, readPolicy, sourceFault } from "./policy.ts";
import { approveCommand, scopeOf } from "./scope.ts";
import { isTrusted, lockVariable } from "./user-record.ts";

/** Why a skill may not load, and the command that would let it. */
export function refusalToLoad(skill: Skill, root: string): string | undefined {
  try {
    if (skill.origin !== "package") approvedContents(skill, root);
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

const copies: Map<string, string> = new Map();
let copiesFolder: string | undefined;

/**
 * The skill, in a private folder that holds the very bytes that passed the check, so that a later edit reaches no agent.
 * The folder lasts as long as this process. Throws the refusal if the skill may not load.
 */
export function checkedCopy(skill: Skill, root: string): Skill {
  if (skill.origin === "package" || [...copies.values()].includes(skill.folder)) return skill;
  const contents = approvedContents(skill, root);
  const key = join(hashOf(contents).replace(":", "-"), basename(skill.folder));
  copiesFolder ??= makeCopiesFolder();
  const folder = join(copiesFolder, key);
  if (!copies.has(key)) writeContents(withPlainLineEnds(contents), folder);
  copies.set(key, folder);
  // The front matter holds the skill's rights, and was read before the check.
  return { ...readSkill(folder, skill.origin), name: skill.name };
}

function makeCopiesFolder(): string {
  const folder = makeTemporary("skills");
  process.once("exit", () => removeScratchSync(folder));
  return folder;
}

function approvedContents(skill: Skill, root: string): Contents {
  const refuse = (reason: string): never => {
    throw new UsageError(`The skill "${skill.name}" ${reason}`);
  };
  if (skill.origin === "user" && readPolicy(root).user_skills === false) {
    refuse("is your own, and this project's xiyou.yaml sets skills.user_skills to false.");
  }
  const scope = scopeOf(root, skill.origin === "user");
  const lock = readLock(scope.lockFile);
  const advice = (): string => `Read it, then run: ${approveCommand(scope, skill.folder)}`;
  const entry =
    lock.skills[relative(scope.base, skill.folder)] ??
    Object.entries(lock.skills).find(([place]) => realPathIfPresent(join(scope.base, place)) === skill.folder)?.[1];
  if (!entry) return refuse(`is not approved. ${advice()}`);
  const contents = readContents(skill.folder);
  if (hashOf(contents) !== entry.hash) refuse(`has changed since it was pinned. ${advice()}`);
  const outside = sourceFault(scope.policy, entry.source);
  if (outside) refuse(`may not load. ${outside}`);
  const unapproved = approvalFault(scope.policy, entry.addedBy, entry.approvedBy);
  if (unapproved) refuse(`is not approved. ${unapproved} ${advice()}`);
  if (isTrusted(scope, skill.folder, entry.hash) || process.env[lockVariable]?.trim() === lock.digest) return contents;
  const stale = process.env[lockVariable] ? `${lockVariable} is not this lock file's hash. ` : "";
  return refuse(`is approved in the lock file, but not by you on this machine. ${stale}${advice()}`);
}
