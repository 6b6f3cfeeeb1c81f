import { diffArrays } from "diff";
import { BRIDGE } from "../../languages/moving.ts";
import type { Catalog } from "../../languages/probing/inputs.ts";
import type { Outline, Probe, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import type { AttackRequest } from "../types.ts";
import { unusedAdditions } from "./additions.ts";
import { madeAtImport } from "./made-at-import.ts";
import { Meanings } from "./meanings.ts";

/** Code that reads otherwise in another file: `global`, and an import that starts from the file's folder. */
const DEPENDS_ON_ITS_FILE: RegExp = /"type":"Global"|"level":[1-9]|"value":"\.\.?\//;

export interface Changes {
  /** The changed statements of each version. */
  original: Set<Statement>;
  candidate: Set<Statement>;
  /** Added functions that old code is not seen to use. They count as changed once they run. */
  dormant: Set<Statement>;
  /** Those that moved to another file as they were. The search aims at them, but need not reach them. */
  moved: Set<Statement>;
  /** The functions in which a statement differs only in an operator or a literal. That is seldom harmless, and easy to miss. */
  subtle: Set<string>;
}

export type Setting = Pick<AttackRequest, "file" | "renames" | "mayAdd">;

/** What changed, in both versions: statements that differ, and those that use a name whose meaning does. */
export function changesBetween(first: Probe, second: Probe, catalog: Catalog, setting: Setting): Changes {
  const [original, candidate] = [first.outline, second.outline];
  const changes: Changes = {
    original: new Set(),
    candidate: new Set(),
    dormant: new Set(),
    moved: new Set(),
    subtle: new Set(),
  };
  const before = groupBy(original.statements, ({ scope }) => scope);
  const { after, added } = counterparts(before, candidate);
  for (const scope of new Set([...before.keys(), ...after.keys()])) {
    const [old = [], now = []] = [before.get(scope), after.get(scope)];
    const [removed, fresh] = unmatched(old, now);
    for (const statement of removed) changes.original.add(statement);
    for (const statement of fresh) changes.candidate.add(statement);
    const isSameOutline = old.length === now.length && removed.length <= 2 && removed.length === fresh.length;
    if (isSameOutline && removed.some((one) => fresh.some((other) => other.skeleton === one.skeleton)))
      changes.subtle.add(scope);
  }
  const [meant, means] = [original, candidate].map(
    (outline) => new Meanings(outline, setting.file, setting.renames),
  ) as [Meanings, Meanings];
  const made = [
    madeAtImport(first, changes.original),
    madeAtImport(second, new Set([...changes.candidate, ...added.flat()])),
  ];
  for (const reader of made[0]?.readers ?? []) changes.original.add(reader);
  for (const reader of made[1]?.readers ?? []) changes.candidate.add(reader);
  const isRebuilt = (name: string, scope: string): boolean =>
    made.some(({ names }) => names.has(name)) && !made.some(({ builders }) => builders.has(scope));
  const isOtherNow = (name: string, file?: string): boolean => {
    const [was, is] = [meant.of(name), means.of(name, file)];
    return file ? was !== is || means.isCopied(name) : was !== is && !Meanings.isNewFunction(was, is);
  };
  for (const [scope, statements] of before) {
    const home = after.get(scope)?.[0]?.file;
    addUsers(statements, changes.original, (name) => isOtherNow(name, home) || isRebuilt(name, scope));
  }
  for (const [scope, statements] of after) {
    const home = statements[0]?.file;
    addUsers(statements, changes.candidate, (name) => isOtherNow(name, home) || isRebuilt(name, scope));
    if (!home) continue;
    const [name = ""] = scope.split(".");
    const leadsElsewhere = ![means.of(name, home), ""].includes(means.of(name));
    const isBound = leadsElsewhere || statements.some(({ signature }) => DEPENDS_ON_ITS_FILE.test(signature));
    for (const statement of statements) (isBound ? changes.candidate : changes.moved).add(statement);
  }
  for (const header of before.get("") ?? []) {
    const home = header.defines && after.get(header.defines)?.[0]?.file;
    const there = home && candidate.statements.find(({ file, defines }) => file === home && defines === header.defines);
    if (!there) continue;
    const isAsItWas = there.signature === header.signature && !there.reads.some((name) => isOtherNow(name, home));
    if (isAsItWas) changes.original.delete(header);
    else changes.candidate.add(there);
  }
  addFirstLines(original, changes.original);
  addFirstLines(candidate, changes.candidate);

  const mayRest = added.filter(([first]) => first?.file || setting.mayAdd);
  const unused = unusedAdditions(
    mayRest,
    [...[...after.values()].flat(), ...added.filter((each) => !mayRest.includes(each)).flat()],
    { original, candidate, catalog, changed: changes.candidate },
  );
  for (const statements of added)
    for (const statement of statements) (unused.has(statements) ? changes.dormant : changes.candidate).add(statement);
  for (const statement of changes.dormant) changes.candidate.delete(statement);
  return changes;
}

/** The candidate's functions: those that stand for one of the original's, in whichever file, and those that are new. */
function counterparts(
  before: Map<string, Statement[]>,
  { statements }: Outline,
): { after: Map<string, Statement[]>; added: Statement[][] } {
  const own = statements.filter(({ file }) => !file);
  const bridges = new Set(own.flatMap(({ scope, reads }) => (reads.includes(BRIDGE) && scope) || []));
  const groups = [...groupBy(statements, ({ file, scope }) => `${file} ${scope}`).values()];
  const namesakes = groupBy(groups, ([first]) => first?.scope ?? "");
  const [after, added]: [Map<string, Statement[]>, Statement[][]] = [new Map(), []];
  for (const group of groups) {
    const { file, scope = "", wasThere } = group[0] ?? {};
    if (file ? !scope : bridges.has(scope) && !before.has(scope)) continue;
    const isOnlyOne = namesakes.get(scope)?.length === 1;
    if (file ? before.has(scope) && isOnlyOne : before.has(scope) || !scope) after.set(scope, group);
    else if (!wasThere || (before.has(scope) && !own.some((each) => each.scope === scope))) added.push(group);
  }
  return { after, added };
}

function unmatched(old: Statement[], now: Statement[]): [Statement[], Statement[]] {
  const key = ({ depth, signature }: Statement): string => `${depth} ${signature}`;
  const [removed, added]: [Statement[], Statement[]] = [[], []];
  let [oldIndex, nowIndex] = [0, 0];
  for (const part of diffArrays(old.map(key), now.map(key))) {
    if (part.removed) removed.push(...old.slice(oldIndex, oldIndex + part.count));
    if (part.added) added.push(...now.slice(nowIndex, nowIndex + part.count));
    if (!part.added) oldIndex += part.count;
    if (!part.removed) nowIndex += part.count;
  }
  return [removed, added];
}

function addUsers(statements: Statement[], changed: Set<Statement>, isOtherNow: (name: string) => boolean): void {
  for (const statement of statements) if (statement.reads.some(isOtherNow)) changed.add(statement);
}

/** New defaults or decorators show only when the function is called. */
function addFirstLines({ statements }: Outline, changed: Set<Statement>): void {
  for (const [index, statement] of statements.entries()) {
    const first = statements[index + 1];
    if (statement.defines && changed.has(statement) && first?.scope === statement.defines) changed.add(first);
  }
}
