import { existsSync, lstatSync, statSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { realPath } from "../../run/files.ts";
import { isWithin } from "../../run/workspace/paths.ts";
import { hashAt, writeContents } from "./contents.ts";
import { nameOf, skillFolders } from "./folders.ts";
import { checkOut, currentPerson } from "./git.ts";
import { type LockEntry, readLock } from "./lock.ts";
import { sourceFault } from "./policy.ts";
import { placeOf, type Scope, scopeOf, shelves } from "./scope.ts";
import { parseSource, type Source } from "./source.ts";
import { checkRecord, checkRecordPlace } from "./user-record.ts";
import { blocked, findingsOf, inScratch, newEntry, type Outcome, pin, type Vetted, vet } from "./vet.ts";

export interface AddOptions {
  ref?: string;
  /** A folder within the source. */
  path?: string;
  /** Which of a source's many skills. */
  skill?: string[];
  all?: boolean;
  user?: boolean;
  /** Replace a skill that was edited, or came from elsewhere. */
  force?: boolean;
}

/** Copies skills from a folder or a repository, and pins them. If one is refused, none is added. */
export async function addSkills(root: string, from: string, options: AddOptions = {}): Promise<Outcome> {
  const scope = scopeOf(root, options.user ?? false);
  const source = parseSource(from, scope);
  const fault = sourceFault(scope.policy, source.label);
  if (fault) throw new UsageError(fault);
  checkRecordPlace(scope);
  const pinned = readLock(scope.lockFile).skills;
  const ref = options.ref ?? source.ref;
  const found = await inScratch((scratch) => gather(source, { ...options, ref }, scratch));
  const refusal = blocked(found, scope);
  if (refusal) return refusal;

  const person = await currentPerson(root);
  const byPlace = new Map<string, Found>();
  for (const skill of found) {
    const place = placeOf(scope, skill.folder) ?? placeOf(scope, skill.name) ?? join(shelves[0], skill.name);
    if (byPlace.has(place)) throw new UsageError(`Two skills are called "${skill.name}". Choose one with --path.`);
    const earlier = pinned[place]?.source === source.label ? pinned[place] : undefined;
    checkPlace(join(scope.base, place), skill, scope, earlier, options);
    checkRecord(realPath(join(scope.base, place)));
    byPlace.set(place, skill);
  }
  const entries: Record<string, LockEntry> = {};
  for (const [place, skill] of byPlace) {
    await install(skill, join(scope.base, place));
    const earlier = pinned[place];
    const origin = { source: source.label, ref, path: skill.path, commit: skill.commit };
    // Adding the same thing twice must not undo its approval.
    const isSame = earlier?.hash === skill.hash && earlier.source === origin.source && earlier.commit === origin.commit;
    entries[place] = isSame ? earlier : newEntry(skill, origin, person, scope);
  }
  return { ...(await pin(entries, scope)), findings: findingsOf(found) };
}

type Found = Vetted & Pick<LockEntry, "path" | "commit"> & { folder: string };

async function gather(source: Source, options: AddOptions, scratch: string): Promise<Found[]> {
  const clone = join(scratch, basename(source.label, ".git").replace(/^\W*/, "") || "skill");
  const isFetched = !source.isFolder || options.ref !== undefined;
  const top = isFetched ? clone : source.location;
  const fetch = (): Promise<string> => checkOut(source, options.ref ?? "HEAD", clone);
  // A folder needs no commit, and may be a repository that has none yet.
  const commit = isFetched ? await fetch() : existsSync(join(top, ".git")) ? await fetch().catch(() => null) : null;
  const start = realPath(join(top, options.path ?? "."));
  if (!isWithin(top, start) || !statSync(start, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${options.path ?? "The source"} is not a folder within ${source.label}.`);
  }
  const found: Found[] = [];
  for (const folder of choose(skillFolders(start, top), source, options)) {
    const [skill, path] = [await vet(folder), relative(top, folder)];
    const isCommitted = isFetched || (commit !== null && hashAt(join(clone, path)) === skill.hash);
    found.push({ ...skill, folder, path: path || undefined, commit: isCommitted ? commit : null });
  }
  return found;
}

function choose(folders: string[], { label }: Source, { skill: wanted, all }: AddOptions): string[] {
  if (folders.length === 0) throw new UsageError(`${label} holds no SKILL.md.`);
  if (all || (!wanted && folders.length === 1)) return folders;
  const names = folders.map(nameOf);
  const choices = `Choose with --skill NAME, or take --all: ${names.join(", ")}.`;
  if (!wanted) throw new UsageError(`${label} holds ${folders.length} skills. ${choices}`);
  const missing = wanted.find((name) => !names.includes(name));
  if (missing !== undefined) throw new UsageError(`${label} holds no skill called "${missing}". ${choices}`);
  return folders.filter((_, at) => wanted.includes(names[at] ?? ""));
}

/** `earlier` is the pin of what this same source put there before. */
function checkPlace(
  target: string,
  skill: Found,
  scope: Scope,
  earlier: LockEntry | undefined,
  { force }: AddOptions,
): void {
  if (!scope.isUser && !isWithin(scope.base, realPath(dirname(target)))) {
    throw new UsageError(`${dirname(target)} is a link that leaves the project. Make it a folder, or add with --user.`);
  }
  if (force || !lstatSync(target, { throwIfNoEntry: false })) return;
  const present = hashAt(target);
  if (present && (present === skill.hash || present === earlier?.hash)) return;
  throw new UsageError(`${target} was edited, or came from elsewhere. To replace it, add --force.`);
}

async function install({ contents, hash }: Found, target: string): Promise<void> {
  if (hashAt(target) === hash) return;
  await mkdir(dirname(target), { recursive: true });
  const staging = await mkdtemp(join(dirname(target), ".adding-"));
  try {
    writeContents(contents, join(staging, "new"));
    await rm(target, { recursive: true, force: true });
    await rename(join(staging, "new"), target);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
