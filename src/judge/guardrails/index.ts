import { join } from "node:path";
import { inventedModules } from "../../languages/javascript/invented-modules.ts";
import { isJavaScript } from "../../languages/javascript/toolchain.ts";
import { isTypeChecked } from "../../languages/javascript/types/is-checked.ts";
import { comments, undefinedNames } from "../../languages/questions.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import { type Hashes, hashFiles } from "../../run/workspace/index.ts";
import type { GuardrailName, GuardrailResult } from "../types.ts";
import { added, type Change } from "./change.ts";
import { hasKnownComments, lostComments, newPlaceholders } from "./comments.ts";
import { missedGoal } from "./goal.ts";
import { inventedImports } from "./invented-imports.ts";
import { newerSyntax } from "./requires-python.ts";
import { secretsIn, sensitiveWordsIn } from "./secrets.ts";

interface GuardrailRequest {
  context: JobContext;
  original: Sources;
  candidate: Sources;
  scope: ProjectPath[];
  /** Of the user's files, as the run found them. */
  originalHashes: Hashes;
  sensitiveWords: string[];
  /** In place of all of them. */
  only?: GuardrailName[];
}

type Guardrail = [
  name: GuardrailName,
  fits: (file: ProjectPath) => boolean,
  check: (changes: Change[]) => string[] | Promise<string[]>,
];

/**
 * The last checks before delivery. Each faults only what the candidate brought in.
 * Only those that fit a changed file are listed; with no change, those that fit a file of the scope.
 */
export async function checkGuardrails(request: GuardrailRequest): Promise<GuardrailResult[]> {
  const { context, original, candidate, scope, sensitiveWords } = request;
  const { workspace } = context;
  const changes = Object.entries(candidate)
    .map(([file, after]) => ({ file, before: original[file] ?? "", after }))
    .filter(({ file, after }) => original[file] !== after);
  const each = (check: (change: Change) => string[]) => (some: Change[]) => some.flatMap(check);
  const isAny = (): boolean => true;
  const hasSyntax = (file: ProjectPath): boolean => languageOf(file) !== undefined;
  const isTyped = (file: ProjectPath): boolean =>
    isJavaScript(file) &&
    isTypeChecked(workspace, file, original[file] ?? readIfPresent(join(workspace.original, file)));
  const guardrails: Guardrail[] = [
    ["originals-unchanged", isAny, () => changedOriginals(request)],
    ["scope", isAny, each(({ file }) => (scope.includes(file) ? [] : [`${file}: is outside the scope`]))],
    ["secrets", isAny, each((change) => added(change, (text) => secretsIn(text, change.before)))],
    ["sensitive-words", isAny, each((change) => added(change, (text) => sensitiveWordsIn(text, sensitiveWords)))],
    ["invented-import", hasSyntax, (some) => allInvented(request, some)],
    ["undefined-name", hasSyntax, each(newUndefinedNames)],
    ["placeholder", hasKnownComments, each(newPlaceholders)],
    ["comments", hasKnownComments, lostComments],
    ["requires-python", isPython, (some) => newerSyntax(context, some)],
    ["type-errors", isTyped, (some) => typeErrors(request, some)],
    ["goal", hasSyntax, missedGoal],
  ];
  const subjects = changes.length > 0 ? changes.map(({ file }) => file) : scope;
  const results: GuardrailResult[] = [];
  for (const [name, fits, check] of guardrails) {
    if (request.only && !request.only.includes(name)) continue;
    if (fits !== isAny && !subjects.some(fits)) continue;
    results.push({ name, violations: await check(changes.filter(({ file }) => fits(file))) });
  }
  return results;
}

function isPython(file: ProjectPath): boolean {
  return languageOf(file)?.name === "python";
}

async function allInvented({ context, candidate }: GuardrailRequest, changes: Change[]): Promise<string[]> {
  const [python, javascript] = [isPython, isJavaScript].map((fits) => changes.filter(({ file }) => fits(file))) as [
    Change[],
    Change[],
  ];
  return [
    ...(await inventedImports(context, python, candidate)),
    ...inventedModules(context.workspace, javascript, candidate),
  ];
}

async function typeErrors({ context, original, candidate }: GuardrailRequest, changes: Change[]): Promise<string[]> {
  if (changes.length === 0) return [];
  const { newTypeErrors } = await import("../../languages/javascript/types/index.ts");
  const errors = await newTypeErrors(context.workspace, original, candidate);
  const shown = errors.map(({ file, line, code, message }) => `${file}:${line}: ${message} (TS${code})`);
  return [...shown, ...changes.flatMap(newSuppressions)];
}

function newSuppressions(change: Change): string[] {
  return added(change, (source) =>
    comments(change.file, source).flatMap(({ text, line }) => {
      const key = /@ts-(ignore|nocheck|expect-error)\b/.exec(text)?.[0];
      return key ? { key, line, fault: `hides type errors with ${key}` } : [];
    }),
  );
}

function changedOriginals({ context, originalHashes }: GuardrailRequest): string[] {
  return Object.entries(hashFiles(context.workspace.root, Object.keys(originalHashes)))
    .filter(([file, hash]) => hash !== originalHashes[file])
    .map(([file]) => `${file}: changed on disk during the run`);
}

function newUndefinedNames({ file, before, after }: Change): string[] {
  const known = new Set(undefinedNames(file, before).map(({ name }) => name));
  return undefinedNames(file, after)
    .filter(({ name }) => !known.has(name))
    .map(({ name, line }) => `${file}:${line}: nothing defines ${name}`);
}
