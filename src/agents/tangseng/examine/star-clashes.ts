import { layoutOf } from "../../../languages/layout.ts";
import type { NewVersion } from "../../../languages/moving.ts";
import type { ProjectPath } from "../../../languages/types.ts";

/** The names that a file gains, and that a star import of it also takes from another module. One hides the other. */
export function starClashes(file: ProjectPath, old: NewVersion, { sources, text }: NewVersion): string[] {
  const { modules } = layoutOf(file);
  if (!modules || !old.has(file)) return [];
  const { starNames, starPaths, pathOf } = modules;
  const had = starNames(old.text(file));
  const gained = starNames(text(file)).filter((name) => !had.includes(name));
  if (gained.length === 0) return [];
  const others = sources.filter((each) => each !== file && layoutOf(each) === layoutOf(file));
  const rivals = others.flatMap((user) => {
    const paths = starPaths(user, text(user));
    return paths.includes(pathOf(file)) ? others.filter((each) => paths.includes(pathOf(each))) : [];
  });
  return gained.filter((name) => rivals.some((rival) => starNames(text(rival)).includes(name)));
}
