import { posix } from "node:path";
import type { Tripwires } from "../adapter.ts";
import { lineFinder } from "../syntax/lines.ts";
import type { Range } from "../syntax/tree.ts";
import type { ProjectPath } from "../types.ts";
import { bodyAfter, codeOf, essenceOf } from "./braces.ts";
import { inlineTests } from "./inline-tests.ts";

interface Dialect {
  /** Matches at a function's header, and captures its name. */
  header: RegExp;
  /** A statement that fails, or that compiles alike and does nothing. */
  failure(isArmed: boolean): string;
}

interface Routine extends Range {
  name: string;
  /** Where a first statement may go. */
  entry: number;
}

const typedHeader: RegExp =
  /(?<=[\w>\]*&:]\s*)(?<!\b(?:new|record|else)\s+)\b(?!(?:if|for|while|switch|catch|try|synchronized)\b)(\w+)\s*\((?=(?:[^(){};]|\([^(){};]*\))*\)\s*(?:throws[\w\s.,]+|(?:(?:const|noexcept|override)\s*)*)\{)/g;
const likeC: Dialect = { header: typedHeader, failure: (isArmed) => `if (${Number(isArmed)}) { __builtin_trap(); }` };
const dialects: Record<string, Dialect> = {
  ".go": { header: /^func\s*(?:\([^)]*\)\s*)?(\w+)/gm, failure: (isArmed) => `if ${isArmed} { panic("xiyou") };` },
  ".rs": { header: /\bfn\s+(\w+)/g, failure: (isArmed) => `if ${isArmed} { panic!("xiyou"); }` },
  ".java": { header: typedHeader, failure: (isArmed) => `if (${isArmed}) { throw new Error("xiyou"); }` },
  ".c": likeC,
  ".cc": likeC,
  ".cpp": likeC,
};

/** Versions of the new text that fail when changed code runs. Where no function can be found, one that does not parse. */
export function tripwires(file: ProjectPath, before: string, after: string): Tripwires {
  const dialect = dialects[posix.extname(file)];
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

/** The outermost functions that have a body and are no tests. */
function routinesIn(text: string, { header }: Dialect): Routine[] {
  const [code, tests] = [codeOf(text), inlineTests(text)];
  const found: Routine[] = [];
  for (const { 1: name = "", index } of code.matchAll(header)) {
    if ([...tests, ...found.slice(-1)].some(({ start, end }) => start <= index && index < end)) continue;
    const { start, end } = bodyAfter(code, index);
    if (code[start] !== "{") continue;
    // Nothing may come before a Java constructor's call of another.
    const delegates = /^\{\s*(this|super)\s*\(/.test(code.slice(start, end));
    const entry = delegates ? bodyAfter(code, start + 1).end : start + 1;
    found.push({ name, start: index, end, entry });
  }
  return found;
}

function linesOutside(text: string, routines: Routine[]): string[] {
  return routines.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text).split("\n");
}
