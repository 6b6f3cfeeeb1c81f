import { layoutOf } from "../../../languages/layout.ts";
import type { NewVersion, Rename } from "../../../languages/moving.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";
import { someOf } from "../../../run/words.ts";
import { withBridges } from "./renames.ts";
import type { Change } from "./types.ts";

const ownPlace: RegExp = /\b(__file__|__dirname|__filename|import\.meta\.(url|dirname|filename))\b/;

interface Moves {
  /** The old text of each file in `files`, and of each that was renamed. */
  originals: Sources;
  renames: Rename[];
  project: NewVersion;
  /** The folders that were compared are a package, all of whose public modules outsiders may import. */
  isPackage: boolean;
}

/**
 * Lays the original out as the new version is, so that a renamed file is compared like any changed one.
 * Returns the files to search, and completes the change.
 */
export function followMoves(
  files: ProjectPath[],
  change: Change,
  { originals, renames, project, isPackage }: Moves,
): ProjectPath[] {
  const searched = new Set(files);
  const rearranged: NonNullable<Change["rearranged"]> = {};
  const before = { ...originals };
  const isOffered = (file: ProjectPath, name?: string): boolean => {
    const { isPublic, moving } = layoutOf(file).modules ?? {};
    return Boolean(isPackage ? isPublic?.(file) && !name?.startsWith("_") : moving?.isPublished(file, project, name));
  };
  for (const rename of renames) {
    const { from, to } = rename;
    const { modules } = layoutOf(from);
    if (!modules) continue;
    const text = originals[from] ?? "";
    rearranged[to] = before[to] = modules.moving.rebased(text, rename, renames, project);
    searched.add(to);
    delete before[from];
    const keepsItsName = modules.pathOf(from) === modules.pathOf(to);
    if (modules.moving.isMissed(rename, project) || (!keepsItsName && isOffered(from))) {
      searched.add(from);
      change.candidate[from] = modules.removed;
    } else {
      searched.delete(from);
      delete change.candidate[from];
      rearranged[from] = modules.moving.forwarder(text, rename, project);
    }
    if (from.replace(/[^/]*$/, "") !== to.replace(/[^/]*$/, "") && ownPlace.test(text)) {
      change.doubts.push(`${to} finds files from its own place, which was ${from}.`);
      change.unchecked?.push(to);
    }
  }
  const isGone = (file: ProjectPath): boolean => !project.has(file);
  const remaining = Object.fromEntries(
    Object.entries(change.candidate).map(([file, text]) => [file, isGone(file) ? "" : text]),
  );
  const { bridged, moves } = withBridges(
    before,
    remaining,
    project,
    (file, name) =>
      !isOffered(file, name) &&
      !(isGone(file) && layoutOf(file).modules?.moving.isMissed({ from: file, to: "" }, project)),
  );
  Object.assign(change.candidate, bridged);
  change.rearranged = rearranged;
  change.renames = Object.fromEntries(renames.map(({ from, to }) => [to, from]));
  if (renames.length > 0)
    change.notes.push(
      `Compared under the new path: ${someOf(
        renames.map(({ from, to }) => `${from} as ${to}`),
        20,
      )}.`,
    );
  if (moves.length > 0) change.notes.push(`Followed to a new home, as nothing uses the old one: ${someOf(moves, 20)}.`);
  return [...searched].sort();
}
