import type { Tripwires } from "../adapter.ts";
import { lineFinder } from "../syntax/lines.ts";
import type { ProjectPath } from "../types.ts";
import { codeOf, essenceOf } from "./braces.ts";
import { dialectOf, type Routine, routinesIn } from "./routines.ts";

/** Versions of the new text that fail when changed code runs. Where no function can be found, one that does not parse. */
export function tripwires(file: ProjectPath, before: string, after: string): Tripwires {
  const dialect = dialectOf(file);
  const routines = dialect ? routinesIn(after, dialect) : [];
  if (!dialect || routines.length === 0) return { wires: [{ scope: "", line: 1, text: `)]} <?php )]}\n${after}` }] };

  const planted = (chosen: Routine[], isArmed: boolean): string =>
    chosen.reduceRight(
      (text, { entry }) => `${text.slice(0, entry)} ${dialect.failure(isArmed)}${text.slice(entry)}`,
      after,
    );
  const oldRoutines = routinesIn(before, dialect);
  const old = new Set(oldRoutines.map(({ start, end }) => essenceOf(before.slice(start, end))));
  const changed = routines.filter(({ start, end }) => !old.has(essenceOf(after.slice(start, end))));
  const oldLines = new Set(linesOutside(before, oldRoutines).map(essenceOf));
  // A changed constant is reached when a function that names it runs.
  const readers = linesOutside(after, routines)
    .filter((line) => !oldLines.has(essenceOf(line)))
    .flatMap((line) => /(\w+)\s*(?::[^=]*)?=/.exec(codeOf(line))?.[1] ?? [])
    .map((name) => routines.filter(({ start, end }) => new RegExp(`\\b${name}\\b`).test(after.slice(start, end))))
    .filter((group) => group.length > 0 && !group.some((routine) => changed.includes(routine)));
  const groups = [...changed.map((routine) => [routine]), ...readers];
  const lineOf = lineFinder(after);
  return {
    disarmed: planted(routines, false),
    wires: (groups.length > 0 ? groups : [routines]).map((group) => ({
      scope: group[0]?.name ?? "",
      line: lineOf(group[0]?.start ?? 0),
      text: planted(group, true),
    })),
  };
}

function linesOutside(text: string, routines: Routine[]): string[] {
  return routines.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text).split("\n");
}
