import { lineFinder } from "./syntax/lines.ts";
import { metricsOf } from "./syntax/metrics.ts";
import { resolveScopes } from "./syntax/scopes.ts";
import type { Source, Statement } from "./syntax/tree.ts";
import { commentsIn, findAll, functionsIn, textOf } from "./syntax/walk.ts";
import { languageOf } from "./syntax-of.ts";
import type { Metrics, ProjectPath } from "./types.ts";

/** A comment that stands in for code. */
export const ELISION =
  /\b(rest|remainder|remaining|existing|other|everything else)\b.{0,40}\b(unchanged|the same|as before|omitted|here)\b|\.\.\.\s*(existing|rest|same|unchanged)\b|\b(omitted for brevity|same as (before|the original))\b|^(#|\/[/*])\s*(\.\.\.|…)\s*(\*\/)?$|(其余|其他|剩余).{0,12}(不变|省略|相同)/i;

let latest: { file: ProjectPath; source: Source }[] = [];

export function measure(file: ProjectPath, text: string): Metrics {
  return metricsOf(parsed(file, text));
}

/** Each comment, with the marks that open and close it. */
export function comments(file: ProjectPath, text: string): { text: string; line: number }[] {
  const [source, lineOf] = [parsed(file, text), lineFinder(text)];
  return source.comments.map((comment) => ({ text: textOf(source, comment).trimEnd(), line: lineOf(comment.start) }));
}

/** Reads of names that nothing binds. After `from x import *` none can be told. */
export function undefinedNames(file: ProjectPath, text: string): { name: string; line: number }[] {
  const scopeRules = languageOf(file)?.scopeRules;
  if (!scopeRules) return [];
  const [scopes, lineOf] = [resolveScopes(parsed(file, text), scopeRules), lineFinder(text)];
  if (scopes.hasUnknownNames) return [];
  return scopes.free
    .filter(({ name, use }) => (use === "read" || scopeRules.declaresNames) && !scopeRules.builtins.has(name))
    .sort((a, b) => a.start - b.start)
    .map(({ name, start }) => ({ name, line: lineOf(start) }));
}

/** `level` counts leading dots. `names` is empty for `import module`. */
export function imports(
  file: ProjectPath,
  text: string,
): { module: string; level: number; names: string[]; line: number }[] {
  const lineOf = lineFinder(text);
  return findAll(parsed(file, text).root, "import").flatMap(({ modules, start }) =>
    modules.map((each) => ({ ...each, line: lineOf(start) })),
  );
}

/** Functions that do nothing, or hold a comment that stands in for code. */
export function placeholders(file: ProjectPath, text: string): { scope: string; line: number }[] {
  const [source, lineOf] = [parsed(file, text), lineFinder(text)];
  const elisions = { ...source, comments: source.comments.filter((each) => ELISION.test(textOf(source, each))) };
  const trailingComments = /[^\n]*(?:\n\s*[ \t]#[^\n]*)*/y;
  return functionsIn(source.root)
    .filter(({ node }) => {
      trailingComments.lastIndex = node.end;
      if (!source.hasBraces) trailingComments.test(text);
      const elided = commentsIn(elisions, { start: node.start, end: trailingComments.lastIndex });
      return elided.length > 0 || node.body.statements.every((each) => isFiller(source, each));
    })
    .map(({ scope, node }) => ({ scope, line: lineOf(node.body.header.start) }));
}

function isFiller(source: Source, statement: Statement): boolean {
  if (statement.kind === "evaluate") return statement.value.kind === "literal";
  return (
    statement.kind === "pass" ||
    /^raise\s+NotImplementedError\b|^throw new Error\(\W(not (yet )?implemented|todo)/i.test(textOf(source, statement))
  );
}

/** Callers ask several questions of one text, or of its two versions, in a row. An unknown language has an empty tree. */
function parsed(file: ProjectPath, text: string): Source {
  const known = latest.find((each) => each.file === file && each.source.text === text);
  const entry = known ?? { file, source: languageOf(file)?.parse(text) ?? unparsed(text) };
  latest = [entry, ...latest.filter((each) => each !== entry)].slice(0, 2);
  return entry.source;
}

function unparsed(text: string): Source {
  const header = { start: 0, end: 0 };
  const root: Source["root"] = { kind: "block", start: 0, end: text.length, header, statements: [], children: [] };
  return { text, root, comments: [], verbatim: [], errors: [] };
}
