import type { Probe, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";

/** Something that outlasts a call, with the statements of functions that touch it. */
export interface State {
  name: string;
  /** It belongs to the module or a class, and not to one object. */
  isShared: boolean;
  readers: Statement[];
  writers: Statement[];
}

/** One version's state. It takes a parse, so it is asked for only once some call has changed any. */
export function stateOf({ outline, stateUses }: Pick<Probe, "outline" | "stateUses">): State[] {
  const inFunctions = outline.statements.filter(({ scope, dead }) => scope && !dead);
  const atLine = groupBy(inFunctions, ({ file, line }) => `${file} ${line}`);
  const uses = [...new Set(outline.statements.map(({ file }) => file))].flatMap((file) =>
    stateUses(file).map((use) => {
      const [first, last] = use.lines;
      const near = Array.from({ length: last - first + 1 }, (_, index) => atLine.get(`${file} ${first + index}`) ?? []);
      const naming = near.flat().filter(({ reads }) => reads.includes(use.name.replace("#", "")));
      return { ...use, statements: naming.length > 0 ? naming : (near.findLast(({ length }) => length > 0) ?? []) };
    }),
  );
  return [...groupBy(uses, ({ name }) => name)].map(([name, own]) => ({
    name,
    isShared: own.some(({ isShared }) => isShared),
    readers: own.flatMap(({ reads, statements }) => (reads ? statements : [])),
    writers: own.flatMap(({ writes, statements }) => (writes ? statements : [])),
  }));
}
