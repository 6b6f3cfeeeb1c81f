import { diffArrays } from "diff";
import { groupBy } from "../../languages/probing/group-by.ts";
import type { Outline, Statement } from "../../languages/probing/specimen.ts";

export interface Changes {
  /** The changed statements of each version. */
  original: Set<Statement>;
  candidate: Set<Statement>;
  /** Some statement differs only in an operator or a literal. That is seldom harmless, and easy to miss. */
  isSubtle: boolean;
}

/** What changed, in both versions: statements that differ, and those that use a name whose meaning does. */
export function changesBetween(original: Outline, candidate: Outline): Changes {
  const changes: Changes = { original: new Set(), candidate: new Set(), isSubtle: false };
  const [before, after] = [original, candidate].map(({ statements }) => groupBy(statements, ({ scope }) => scope));
  for (const scope of new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])) {
    const [old = [], now = []] = [before?.get(scope), after?.get(scope)];
    const key = ({ depth, signature }: Statement): string => `${depth} ${signature}`;
    const [removed, added] = unmatched(old, now, key);
    for (const statement of removed) changes.original.add(statement);
    for (const statement of added) changes.candidate.add(statement);
    const isSameOutline =
      old.length === now.length && removed.length > 0 && removed.length <= 2 && removed.length === added.length;
    changes.isSubtle ||= isSameOutline && removed.some((one) => added.some((other) => other.skeleton === one.skeleton));
  }
  const renamed = changedNames(original, candidate);
  addUsers(original, changes.original, renamed);
  addUsers(candidate, changes.candidate, renamed);
  return changes;
}

function unmatched(
  old: Statement[],
  now: Statement[],
  key: (statement: Statement) => string,
): [Statement[], Statement[]] {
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

/** Constants, tables, patterns and imports that stand for something else now, and those that are made from them. */
function changedNames(original: Outline, candidate: Outline): Set<string> {
  const [before, after] = [original, candidate].map(({ statements }) => {
    const meanings = new Map<string, string>();
    for (const { binds } of statements)
      for (const [name, meaning] of Object.entries(binds)) meanings.set(name, `${meanings.get(name)} ${meaning}`);
    return meanings;
  });
  const names = new Set(
    [...(before?.keys() ?? []), ...(after?.keys() ?? [])].filter((name) => before?.get(name) !== after?.get(name)),
  );
  for (const { binds, reads } of [...original.statements, ...candidate.statements]) {
    if (reads.some((name) => names.has(name))) for (const name of Object.keys(binds)) names.add(name);
  }
  return names;
}

function addUsers({ statements }: Outline, changed: Set<Statement>, names: Set<string>): void {
  for (const [index, statement] of statements.entries()) {
    if (statement.reads.some((name) => names.has(name))) changed.add(statement);
    // New defaults or decorators show only when the function is called.
    const first = statements[index + 1];
    if (statement.defines && changed.has(statement) && first?.scope === statement.defines) changed.add(first);
  }
}
