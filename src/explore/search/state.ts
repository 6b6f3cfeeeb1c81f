import type { Probe, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { circumstancesOf } from "./circumstances.ts";

/** Something that outlasts a call, with the statements of functions that touch it. */
export interface State {
  name: string;
  /** It belongs to the module or a class, and not to one object. */
  isShared: boolean;
  /** It is a variable of a function, which a function inside that one keeps. */
  isInClosure: boolean;
  readers: Statement[];
  writers: Statement[];
}

/** One version's state. It takes a parse, so it is asked for only once some call has changed any. */
export function stateOf(
  { outline, stateUses }: Pick<Probe, "outline" | "stateUses">,
  isChanged: (statement: Statement) => boolean,
): State[] {
  const inFunctions = outline.statements.filter(({ scope, dead }) => scope && !dead);
  const atLine = groupBy(inFunctions, ({ file, line }) => `${file} ${line}`);
  const bodies = groupBy(inFunctions, ({ scope }) => scope);
  const changedNames = new Set(inFunctions.filter(isChanged).map(({ scope }) => scope.replace(/.*\./, "")));
  const followsFromChange = (writer: Statement): boolean => {
    const body = bodies.get(writer.scope) ?? [];
    const changed = body.filter(isChanged);
    const isAltered = (name: string): boolean => changedNames.has(name) || changed.some((each) => alters(each, name));
    return circumstancesOf(writer, body, () => false).some(
      ({ statement }) => isChanged(statement) || statement.reads.some(isAltered),
    );
  };
  const uses = [...new Set(outline.statements.map(({ file }) => file))].flatMap((file) =>
    stateUses(file).map((use) => {
      const [first, last] = use.lines;
      const near = Array.from({ length: last - first + 1 }, (_, index) => atLine.get(`${file} ${first + index}`) ?? []);
      const name = use.name.replace("#", "");
      const naming = near.flat().filter(({ reads, target }) => reads.includes(name) || target === name);
      const statements = naming.length > 0 ? naming : (near.findLast(({ length }) => length > 0) ?? []);
      const key = use.closure ? `${file} ${use.closure.maker} ${use.name}` : use.name;
      if (!use.closure?.isInMaker) return { ...use, key, statements };
      // Each call of the maker starts afresh: it reads nothing of an earlier one, and matters only for what it sets otherwise.
      return { ...use, key, reads: false, statements: use.writes ? statements.filter(followsFromChange) : [] };
    }),
  );
  return [...groupBy(uses, ({ key }) => key).values()].map((own) => ({
    name: own[0]?.name ?? "",
    isShared: own.some(({ isShared }) => isShared),
    isInClosure: own.some(({ closure }) => closure),
    readers: own.flatMap(({ reads, statements }) => (reads ? statements : [])),
    writers: own.flatMap(({ writes, statements }) => (writes ? statements : [])),
  }));
}

/** As `items.append(x)` and `items, rest = pair` do. */
function alters({ target, signature }: Statement, name: string): boolean {
  if (target) return target.startsWith(`${name}.`);
  return /"type":"(Assign|VariableDeclaration)"/.test(signature) && signature.includes(`"${name}"`);
}
