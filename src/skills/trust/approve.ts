import { join } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { realPath } from "../../run/files.ts";
import { currentPerson } from "./git.ts";
import { type LockEntry, readLock } from "./lock.ts";
import { approvalFault, sourceFault } from "./policy.ts";
import { locate, type Scope } from "./scope.ts";
import { folderLabel } from "./source.ts";
import { blocked, findingsOf, newEntry, type Outcome, pin, type Vetted, vet } from "./vet.ts";

/** Scans installed skills as they now are, and records that this user trusts them. */
export async function approveSkills(root: string, names: string[], options: { user?: boolean } = {}): Promise<Outcome> {
  const { scope, places } = locate(root, names, options.user ?? false);
  const pinned = readLock(scope.lockFile).skills;
  const person = await currentPerson(root);
  const skills: Vetted[] = [];
  const entries: Record<string, LockEntry> = {};
  for (const place of places) {
    const folder = realPath(join(scope.base, place));
    const skill = await vet(folder);
    const earlier = pinned[place];
    // Edited contents are no longer what the source gave: whoever pins them answers for them.
    const entry =
      earlier?.hash === skill.hash
        ? countersigned(earlier, person, scope)
        : newEntry(skill, { source: folderLabel(folder, scope), commit: null }, person, scope);
    const fault = sourceFault(scope.policy, entry.source);
    if (fault) throw new UsageError(fault);
    skills.push(skill);
    entries[place] = entry;
  }
  return blocked(skills, scope) ?? { ...(await pin(entries, scope)), findings: findingsOf(skills) };
}

/** An approval that stands is kept, so that a teammate's trust changes neither the lock file nor its hash. */
function countersigned(entry: LockEntry, person: string, { policy }: Scope): LockEntry {
  if (!approvalFault(policy, entry.addedBy, entry.approvedBy)) return entry;
  const fault = approvalFault(policy, entry.addedBy, person);
  if (fault) throw new UsageError(`You (${person}) cannot approve ${entry.name}. ${fault}`);
  return { ...entry, approvedBy: person, approvedAt: new Date().toISOString() };
}
