import type { Probe, Statement } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { stateOf } from "./state.ts";

/**
 * The names that changed code fills while the module is imported, although the statement that binds them reads as it did:
 * a table that a changed loop, helper or decorator builds, and what is made from that. Also the functions that build them,
 * and the statements that read what such code left in a closure.
 */
export function madeAtImport(
  probe: Probe,
  changed: ReadonlySet<Statement>,
): { names: Set<string>; builders: Set<string>; readers: Statement[] } {
  const { statements, points } = probe.outline;
  const ran = new Set(probe.loaded.hits.flatMap((point) => statements[points[point]?.statement ?? -1] ?? []));
  const top = statements.filter((each) => !each.scope && !each.file && ran.has(each));
  // A special method is called by naming its class.
  const functions = groupBy(
    [...ran].filter(({ scope }) => scope),
    ({ scope }) => scope.replace(/\.(__\w+__|constructor)$/, "").replace(/.*\./, ""),
  );
  const variables = new Set(top.flatMap((each) => (isDefinition(each) ? [] : Object.keys(each.binds))));
  const names = new Set<string>();
  const helpers = new Set<Statement>();
  let around = Number.POSITIVE_INFINITY;
  for (const statement of top) {
    if (statement.depth <= around) around = Number.POSITIVE_INFINITY;
    const called = new Set(statement.reads.flatMap((name) => functions.get(name) ?? []));
    for (const { reads } of called)
      for (const name of reads) for (const each of functions.get(name) ?? []) called.add(each);
    const isAffected =
      statement.depth > around || [statement, ...called].some((each) => each.reads.some((name) => names.has(name)));
    if (!(isAffected || changed.has(statement) || [...called].some((each) => changed.has(each)))) continue;
    for (const each of called) helpers.add(each);
    if (isDefinition(statement)) continue;
    const bound = Object.keys(statement.binds);
    // Where it is the statement itself that changed, its names mean something else already.
    if (isAffected || called.size > 0) for (const name of bound) names.add(name);
    if (bound.length > 0) continue;
    around = Math.min(around, statement.depth);
    // As in `fill(TABLE)`.
    if (called.size > 0) for (const name of statement.reads) if (variables.has(name)) names.add(name);
  }
  const states = helpers.size > 0 ? stateOf(probe, (each) => changed.has(each)) : [];
  const written = states.filter(({ writers }) => writers.some((writer) => helpers.has(writer)));
  for (const { name, isInClosure } of written) if (!isInClosure) names.add(name.replace("#", ""));
  const readers = written.flatMap((state) => (state.isInClosure ? state.readers : []));
  return { names, builders: new Set([...helpers].map(({ scope }) => scope)), readers };
}

function isDefinition({ defines, signature }: Statement): boolean {
  return defines !== undefined || /"type":"(ClassDef|ClassBody|Import\w*)"/.test(signature);
}
