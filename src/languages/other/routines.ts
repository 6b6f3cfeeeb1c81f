import { posix } from "node:path";
import { lineStart } from "../syntax/lines.ts";
import type { Range } from "../syntax/tree.ts";
import type { ProjectPath } from "../types.ts";
import { bodyAfter, codeOf } from "./braces.ts";
import { inlineTests } from "./inline-tests.ts";

interface Dialect {
  /** Matches at a function's header, and captures its name. */
  header: RegExp;
  /** Matches the line of a public function's header, up to the end of its name. */
  isPublic: RegExp;
  /** A statement that fails, or that compiles alike and does nothing. */
  failure(isArmed: boolean): string;
}

export interface Routine extends Range {
  name: string;
  isPublic: boolean;
  /** Where a first statement may go. */
  entry: number;
}

const typedHeader: RegExp =
  /(?<=[\w>\]*&:]\s*)(?<!\b(?:new|record|else)\s+)\b(?!(?:if|for|while|switch|catch|try|synchronized)\b)(\w+)\s*\((?=(?:[^(){};]|\([^(){};]*\))*\)\s*(?:throws[\w\s.,]+|(?:(?:const|noexcept|override)\s*)*)\{)/g;
const likeC: Dialect = {
  header: typedHeader,
  isPublic: /^(?!.*\bstatic\b)/,
  failure: (isArmed) => `if (${Number(isArmed)}) { __builtin_trap(); }`,
};
const dialects: Record<string, Dialect> = {
  ".go": {
    header: /^func\s*(?:\([^)]*\)\s*)?(\w+)/gm,
    isPublic: /\b[A-Z]\w*$/,
    failure: (isArmed) => `if ${isArmed} { panic("xiyou") };`,
  },
  ".rs": { header: /\bfn\s+(\w+)/g, isPublic: /\bpub\s/, failure: (isArmed) => `if ${isArmed} { panic!("xiyou"); }` },
  ".java": {
    header: typedHeader,
    isPublic: /\b(public|protected)\s/,
    failure: (isArmed) => `if (${isArmed}) { throw new Error("xiyou"); }`,
  },
  ".c": likeC,
  ".cc": likeC,
  ".cpp": likeC,
};

export function dialectOf(file: ProjectPath): Dialect | undefined {
  return dialects[posix.extname(file)];
}

/** The outermost functions that have a body and are no tests. */
export function routinesIn(text: string, { header, isPublic }: Dialect): Routine[] {
  const [code, tests] = [codeOf(text), inlineTests(text)];
  const found: Routine[] = [];
  for (const { 0: matched, 1: name = "", index } of code.matchAll(header)) {
    if ([...tests, ...found.slice(-1)].some(({ start, end }) => start <= index && index < end)) continue;
    const { start, end } = bodyAfter(code, index);
    if (code[start] !== "{") continue;
    // Nothing may come before a Java constructor's call of another.
    const delegates = /^\{\s*(this|super)\s*\(/.test(code.slice(start, end));
    const entry = delegates ? bodyAfter(code, start + 1).end : start + 1;
    const lead = code.slice(lineStart(code, index), index + matched.length);
    found.push({ name, isPublic: isPublic.test(lead), start: index, end, entry });
  }
  return found;
}

/** Callers outside the project may need them, whatever its tests say. */
export function lostPublicFunctions(file: ProjectPath, before: string, after: string): string[] {
  const dialect = dialectOf(file);
  const publicIn = (text: string): string[] =>
    (dialect ? routinesIn(text, dialect) : []).filter(({ isPublic }) => isPublic).map(({ name }) => name);
  const kept = publicIn(after);
  return publicIn(before).filter((name) => !kept.includes(name));
}
