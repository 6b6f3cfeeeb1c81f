import { posix } from "node:path";
import { layoutOf } from "../../../languages/layout.ts";
import type { NewVersion, Rename } from "../../../languages/moving.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";

/** The share of their lines that two files must have in common. */
const leastLikeness: number = 0.5;

/** Pairs removed modules with added ones: by the name that imports them, or else by their lines. */
export function findRenames(removed: Sources, added: Sources): Rename[] {
  const [old, fresh] = [removed, added].map((sources) =>
    Object.entries(sources).map(([file, text]) => ({ file, lines: linesOf(text) })),
  );
  const pairs = (old ?? []).flatMap(({ file: from, lines }) =>
    (fresh ?? []).flatMap(({ file: to, lines: others }) => {
      const { modules } = layoutOf(from);
      if (!modules || layoutOf(to) !== layoutOf(from)) return [];
      if (modules.pathOf(from) === modules.pathOf(to)) return { from, to, likeness: 3 };
      const isNamesake = posix.basename(from) === posix.basename(to);
      const most = Math.max(lines.size, others.size);
      const shared = most === 0 ? Number(isNamesake) : [...lines].filter((line) => others.has(line)).length / most;
      return shared >= leastLikeness ? { from, to, likeness: shared + Number(isNamesake) / 4 } : [];
    }),
  );
  const taken = new Set<ProjectPath>();
  return pairs
    .sort((one, other) => other.likeness - one.likeness)
    .flatMap(({ from, to }) => {
      if (taken.has(from) || taken.has(to)) return [];
      taken.add(from).add(to);
      return { from, to };
    });
}

/**
 * The candidate, in which each module still offers the names that moved out of it along with all their users.
 * The search and the old tests then find them at their new homes.
 */
export function withBridges(
  originals: Sources,
  candidate: Sources,
  project: NewVersion,
  mayBeLeft: (file: ProjectPath, name: string) => boolean,
): { bridged: Sources; moves: string[] } {
  const [bridged, moves]: [Sources, string[]] = [{}, []];
  const gained = Object.entries(candidate).map(([file, text]) => {
    const rules = layoutOf(file).modules?.moving;
    const had = rules?.defined(originals[file] ?? "") ?? [];
    return { file, names: rules?.defined(text).filter((name) => !had.includes(name)) ?? [] };
  });
  for (const [file, before] of Object.entries(originals)) {
    const [rules, text = ""] = [layoutOf(file).modules?.moving, candidate[file]];
    if (!rules) continue;
    const homes = rules.defined(before).flatMap((name): [string, ProjectPath][] => {
      const [home, second] = gained.filter(
        (each) => layoutOf(each.file) === layoutOf(file) && each.names.includes(name),
      );
      if (!home || second || rules.offers(text, name)) return [];
      return mayBeLeft(file, name) && !rules.isTakenFrom(file, name, project, home.file) ? [[name, home.file]] : [];
    });
    if (homes.length === 0) continue;
    bridged[file] = text + rules.bridge(file, before, homes, project);
    moves.push(...homes.map(([name, home]) => `${name} from ${file} to ${home}`));
  }
  return { bridged, moves };
}

function linesOf(text: string): Set<string> {
  return new Set(text.split("\n").flatMap((line) => (/\w/.test(line) ? line.trim() : [])));
}
