import { basename, join } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { realPath } from "../../run/files.ts";
import { makeTemporary, removeScratch } from "../../run/scratch.ts";
import { readSkill } from "../parse.ts";
import { scanSkill } from "../scan/index.ts";
import type { Scan, ScanFinding } from "../types.ts";
import { type Contents, hashOf, readContents, withPlainLineEnds, writeContents } from "./contents.ts";
import { type LockEntry, updateLock } from "./lock.ts";
import { approvalFault } from "./policy.ts";
import { approveCommand, type Scope } from "./scope.ts";
import { distrust, trust } from "./user-record.ts";

export interface Vetted extends Scan {
  name: string;
  contents: Contents;
  hash: string;
}

/** What adding, approving or removing came to. */
export interface Outcome {
  status: "passed" | "failed" | "needs-human";
  summary: string;
  lockFile: string;
  skills: (LockEntry & { folder: string })[];
  findings: (ScanFinding & { skill: string })[];
}

/** Scans a private copy, so that what is scanned is what gets pinned. */
export async function vet(folder: string): Promise<Vetted> {
  const contents = readContents(folder);
  const { name } = readSkill(folder);
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_. -]*$/u.test(name)) {
    throw new UsageError(`A skill cannot be called "${name}". Use letters, digits and hyphens.`);
  }
  return inScratch(async (scratch) => {
    const copy = join(scratch, basename(folder));
    writeContents(withPlainLineEnds(contents), copy);
    const { findings, links } = scanSkill(copy);
    return { findings: withLinksJudgedAt(folder, findings), links, name, contents, hash: hashOf(contents) };
  });
}

/** The copy has no neighbours, so only in the skill's own place can a link be seen to lead to another skill. */
function withLinksJudgedAt(folder: string, findings: ScanFinding[]): ScanFinding[] {
  const isLink = ({ kind }: ScanFinding): boolean => kind === "leaves-folder";
  if (!findings.some(isLink)) return findings;
  return [...findings.filter((finding) => !isLink(finding)), ...scanSkill(folder).findings.filter(isLink)];
}

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeTemporary("vetting");
  return work(folder).finally(() => removeScratch(folder));
}

export function findingsOf(skills: Vetted[]): Outcome["findings"] {
  return skills.flatMap(({ name, findings }) => findings.map((finding) => ({ skill: name, ...finding })));
}

/** The refusal of them all, if the scan blocks any. */
export function blocked(skills: Vetted[], { lockFile }: Scope): Outcome | undefined {
  const names = skills.filter(({ findings }) => findings.some(({ blocks }) => blocks)).map(({ name }) => name);
  const summary = `The scan blocks ${names.join(", ")}. Nothing was changed.`;
  return names.length > 0
    ? { status: "failed", summary, lockFile, skills: [], findings: findingsOf(skills) }
    : undefined;
}

type Origin = Pick<LockEntry, "source" | "commit" | "ref" | "path">;

/** The adder is also the approver, unless the policy says otherwise. */
export function newEntry({ name, hash, links }: Vetted, origin: Origin, person: string, scope: Scope): LockEntry {
  const now = new Date().toISOString();
  const [approvedBy, approvedAt] = approvalFault(scope.policy, person, person) ? [null, null] : [person, now];
  // Not as far as a "/": "https://host/@scope" names no user.
  const bare = links.map((link) => link.replace(/(?<=:\/\/)[^/]*@/, ""));
  return { name, ...origin, hash, addedBy: person, addedAt: now, approvedBy, approvedAt, links: bare };
}

/** Writes entries, by place, to the lock file, and those that are approved to the user's own record. */
export async function pin(entries: Record<string, LockEntry>, scope: Scope): Promise<Omit<Outcome, "findings">> {
  const skills = Object.entries(entries).map(([place, entry]) => ({ ...entry, folder: join(scope.base, place) }));
  const faults = skills.map(({ addedBy, approvedBy }) => approvalFault(scope.policy, addedBy, approvedBy));
  for (const [at, { folder, hash }] of skills.entries()) {
    await (faults[at] ? distrust(realPath(folder)) : trust(scope, realPath(folder), hash));
  }
  await updateLock(scope.lockFile, entries);
  const lines = skills.map(({ name, folder }, at) =>
    faults[at]
      ? `${name} is pinned, and does not load yet. ${faults[at]} They run: ${approveCommand(scope, realPath(folder))}`
      : `${name} is approved, in ${folder}.`,
  );
  const status = faults.some(Boolean) ? "needs-human" : "passed";
  return { status, summary: lines.join("\n"), lockFile: scope.lockFile, skills };
}
