import { lineFinder } from "../../syntax/lines.ts";
import { metricsOf } from "../../syntax/metrics.ts";
import { resolveScopes } from "../../syntax/scopes.ts";
import type { Source, Statement } from "../../syntax/tree.ts";
import { commentsIn, findAll, functionsIn, textOf } from "../../syntax/walk.ts";
import type { Metrics } from "../../types.ts";
import { scopeRules } from "./names.ts";
import { parse } from "./parse.ts";

const ELISION =
  /\b(rest|remainder|remaining|existing|other|everything else)\b.{0,40}\b(unchanged|the same|as before|omitted|here)\b|\.\.\.\s*(existing|rest|same|unchanged)\b|\b(omitted for brevity|same as (before|the original))\b|^#\s*(\.\.\.|…)\s*$|(其余|其他|剩余).{0,12}(不变|省略|相同)/i;

let latest: Source[] = [];

export function measure(text: string): Metrics {
  return metricsOf(parsed(text));
}

/** Each comment, with its `#`. */
export function comments(text: string): { text: string; line: number }[] {
  const [source, lineOf] = [parsed(text), lineFinder(text)];
  return source.comments.map((comment) => ({ text: textOf(source, comment).trimEnd(), line: lineOf(comment.start) }));
}

/** Reads of names that nothing binds. After `from x import *` none can be told. */
export function undefinedNames(text: string): { name: string; line: number }[] {
  const [scopes, lineOf] = [resolveScopes(parsed(text), scopeRules), lineFinder(text)];
  if (scopes.hasUnknownNames) return [];
  return scopes.free
    .filter(({ name, use }) => use === "read" && !scopeRules.builtins.has(name))
    .sort((a, b) => a.start - b.start)
    .map(({ name, start }) => ({ name, line: lineOf(start) }));
}

/** `level` counts leading dots. `names` is empty for `import module`. */
export function imports(text: string): { module: string; level: number; names: string[]; line: number }[] {
  const lineOf = lineFinder(text);
  return findAll(parsed(text).root, "import").flatMap(({ modules, start }) =>
    modules.map((each) => ({ ...each, line: lineOf(start) })),
  );
}

/** Functions that do nothing, or hold a comment that stands in for code. */
export function placeholders(text: string): { scope: string; line: number }[] {
  const [source, lineOf] = [parsed(text), lineFinder(text)];
  const elisions = { ...source, comments: source.comments.filter((each) => ELISION.test(textOf(source, each))) };
  const trailingComments = /[^\n]*(?:\n\s*[ \t]#[^\n]*)*/y;
  return functionsIn(source.root)
    .filter(({ node }) => {
      trailingComments.lastIndex = node.end;
      trailingComments.test(text);
      const elided = commentsIn(elisions, { start: node.start, end: trailingComments.lastIndex });
      return elided.length > 0 || node.body.statements.every((each) => isFiller(source, each));
    })
    .map(({ scope, node }) => ({ scope, line: lineOf(node.body.header.start) }));
}

/** The first and last line of each function and method, decorators included. */
export function functionSpans(text: string): { scope: string; start: number; end: number }[] {
  const lineOf = lineFinder(text);
  return functionsIn(parsed(text).root).map(({ scope, node }) => ({
    scope,
    start: lineOf(node.start),
    end: lineOf(node.end),
  }));
}

function isFiller(source: Source, statement: Statement): boolean {
  if (statement.kind === "evaluate") return statement.value.kind === "literal";
  return statement.kind === "pass" || /^raise\s+NotImplementedError\b/.test(textOf(source, statement));
}

/** Callers ask several questions of one text, or of its two versions, in a row. */
function parsed(text: string): Source {
  const source = latest.find((each) => each.text === text) ?? parse(text);
  latest = [source, ...latest.filter((each) => each !== source)].slice(0, 2);
  return source;
}
