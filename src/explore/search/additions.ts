import type { Catalog } from "../../languages/probing/inputs.ts";
import type { Outline, Statement } from "../../languages/probing/specimen.ts";
import { wordsIn } from "../../run/words.ts";
import { importOf } from "./meanings.ts";

/** What the language, or a base class, calls without naming it. */
const IMPLICIT: RegExp = /^(__\w+__|constructor|toString|toJSON|valueOf|then|next|function at line \d+)$|^\[/;
const DISPATCHED: RegExp = /^_|^(visit|do|on|handle)[_A-Z]/;
const HARMLESS_DECORATORS: RegExp =
  /^(property|setter|staticmethod|classmethod|overload|functools|typing|cached_property|lru_cache|cache|contextlib|(async)?contextmanager)$/;
const EXPORTS: RegExp = /^ ?\{"type":"Export(Named|All)Declaration"|"name":"exports"|"id":"__all__"/;

interface Versions {
  original: Outline;
  candidate: Outline;
  catalog: Catalog;
  changed: ReadonlySet<Statement>;
}

/** Those of the added functions that nothing in `old`, the code that callers could run before, may lead to. */
export function unusedAdditions(added: Statement[][], old: Statement[], versions: Versions): Set<Statement[]> {
  const unused = new Set(added);
  if (added.length === 0) return unused;
  const { original, candidate, changed } = versions;
  const top = candidate.statements.filter(({ scope }) => !scope);
  const oldNames = new Set(original.statements.flatMap(({ scope, binds }) => [scope, ...Object.keys(binds)]));
  const [names, methods] = [new Set<string>(), new Set<string>()];
  const use = (statement: Statement, isNew: boolean): void => {
    // `items.get(key)` in a line that was there before is no call of a new method `get`.
    if (isNew && !statement.signature.includes('"ClassBody"')) for (const name of statement.reads) methods.add(name);
    for (const name of statement.reads) names.add(name);
  };
  for (const statement of old)
    if (statement.scope || servesOldCode(statement, oldNames)) use(statement, changed.has(statement));
  for (let size = -1; size < names.size + methods.size - unused.size + added.length; ) {
    size = names.size + methods.size - unused.size + added.length;
    for (const statement of top)
      for (const name of Object.keys(statement.binds).filter((each) => names.has(each))) {
        use(statement, changed.has(statement));
        names.add(importOf(statement, name)?.[1] ?? name);
      }
    for (const statements of unused) {
      if (!mayRun(statements, { names, methods, oldNames, top }, versions)) continue;
      unused.delete(statements);
      for (const statement of statements) use(statement, true);
    }
  }
  return unused;
}

/** Whether a statement outside functions does more than declare or export something new. */
function servesOldCode({ signature, binds, defines }: Statement, oldNames: Set<string>): boolean {
  const bound = [...Object.keys(binds), ...(defines ? [defines] : [])];
  if (EXPORTS.test(signature)) return false;
  return bound.length > 0 ? bound.some((name) => oldNames.has(name)) : /"type":"(Call|New)/.test(signature);
}

interface Uses {
  names: Set<string>;
  methods: Set<string>;
  oldNames: Set<string>;
  top: Statement[];
}

function mayRun([first]: Statement[], { names, methods, oldNames, top }: Uses, { catalog }: Versions): boolean {
  const { scope = "", file } = first ?? {};
  const [name = "", ...owners] = scope.split(".").reverse();
  const owner = owners.at(-1);
  const inFile = top.filter((each) => each.file === file);
  const isOwnerInUse = !owner || names.has(owner) || [...oldNames].some((each) => each.split(".")[0] === owner);
  // A decorator may enter it in a table that old code reads.
  const { signature = "", reads = [] } = inFile.find(({ defines }) => defines === scope) ?? {};
  const decorators = wordsIn(/"decorator_list":\[(.*)/s.exec(signature)?.[1] ?? "");
  const isRegistered = reads.some(
    (read) => decorators.has(read) && !HARMLESS_DECORATORS.test(read) && (oldNames.has(read) || read === "register"),
  );
  const isSpelt = catalog.literals.some(
    ({ value, scope: user }) =>
      user !== "" &&
      oldNames.has(user) &&
      typeof value === "string" &&
      /^\p{ID_Continue}+_$/u.test(value) &&
      name.startsWith(value),
  );
  if (isRegistered || isSpelt || (IMPLICIT.test(name) && isOwnerInUse)) return true;
  if (!owner) return names.has(name) || oldNames.has(name);
  if (!isOwnerInUse) return false;

  const header = inFile.find(
    (each) =>
      /"type":"Class(Def|Declaration|Expression)"/.test(each.signature) &&
      (owner in each.binds || each.reads.includes(owner)),
  );
  // Not a class: old code may look a table's entries up by any key.
  if (!header && !catalog.makers.has(`class:${owner}`)) return true;
  const base = /"(?:bases":\[|superClass":)\{(.*)/s.exec(header?.binds[owner] ?? header?.signature ?? "")?.[1];
  const hasUnseenBase =
    base !== undefined &&
    (/"id":"(dict|list|set|str|tuple|int)"/.test(base) ||
      (!header?.binds[owner] && !/^[^}]*"name":"(\w*Error|EventEmitter)"/.test(base)));
  const isInherited = catalog.actions.some(
    ({ label, on }) => label === name && (on?.endsWith(`:${owner}`) || !oldNames.has(owner)),
  );
  return methods.has(name) || isInherited || hasUnseenBase || (base !== undefined && DISPATCHED.test(name));
}
