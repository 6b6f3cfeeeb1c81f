import { comments, placeholders, undefinedNames } from "../../languages/questions.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { type Hashes, hashFiles } from "../../run/workspace/index.ts";
import type { GuardrailResult } from "../types.ts";
import { added, type Change } from "./change.ts";
import { missedGoal } from "./goal.ts";
import { inventedImports } from "./invented-imports.ts";
import { newerSyntax } from "./requires-python.ts";
import { secretsIn, sensitiveWordsIn } from "./secrets.ts";

export interface GuardrailRequest {
  context: JobContext;
  original: Sources;
  candidate: Sources;
  scope: ProjectPath[];
  /** Of the user's files, as the run found them. */
  originalHashes: Hashes;
  sensitiveWords: string[];
}

/** The last checks before delivery. Each faults only what the candidate brought in. */
export async function checkGuardrails(request: GuardrailRequest): Promise<GuardrailResult[]> {
  const { context, original, candidate, scope, sensitiveWords } = request;
  const changes = Object.entries(candidate)
    .map(([file, after]) => ({ file, before: original[file] ?? "", after }))
    .filter(({ file, after }) => original[file] !== after);
  const each = (check: (change: Change) => string[]): string[] => changes.flatMap(check);
  return [
    { name: "originals-unchanged", violations: changedOriginals(request) },
    { name: "scope", violations: each(({ file }) => (scope.includes(file) ? [] : [`${file}: is outside the scope`])) },
    { name: "secrets", violations: each((change) => added(change, (text) => secretsIn(text, change.before))) },
    {
      name: "sensitive-words",
      violations: each((change) => added(change, (text) => sensitiveWordsIn(text, sensitiveWords))),
    },
    { name: "invented-import", violations: await inventedImports(context, changes, candidate) },
    { name: "undefined-name", violations: each(newUndefinedNames) },
    { name: "placeholder", violations: each(newPlaceholders) },
    { name: "comments", violations: each(lostComments) },
    { name: "requires-python", violations: await newerSyntax(context, changes) },
    { name: "goal", violations: missedGoal(changes) },
  ];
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

function newPlaceholders(change: Change): string[] {
  return added(change, (text) =>
    placeholders(change.file, text).map(({ scope, line }) => ({
      key: scope,
      line,
      fault: `${scope} has a placeholder for a body`,
    })),
  );
}

/** A comment may move, and two alike may become one when repeated code is merged. */
function lostComments({ file, before, after }: Change): string[] {
  const words = (text: string): string => text.replace(/#+/g, " ").trim().replace(/\s+/g, " ");
  const kept = ` ${comments(file, after)
    .map(({ text }) => words(text))
    .join(" ")} `;
  return comments(file, before)
    .filter(({ text }) => words(text) !== "" && !kept.includes(` ${words(text)} `))
    .map(({ text, line }) => `${file}:${line}: the comment "${text}" was lost`);
}
