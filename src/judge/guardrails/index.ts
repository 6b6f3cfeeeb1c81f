import { join } from "node:path";
import { isJavaScript } from "../../languages/javascript/toolchain.ts";
import { isTypeChecked } from "../../languages/javascript/types/is-checked.ts";
import { undefinedNames } from "../../languages/questions.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import { type Hashes, hashFiles } from "../../run/workspace/index.ts";
import type { GuardrailName, GuardrailResult } from "../types.ts";
import { added, type Change } from "./change.ts";
import { hasKnownComments, lostComments, newPlaceholders } from "./comments.ts";
import { missedGoal } from "./goal.ts";
import { inventedImports } from "./invented-imports.ts";
import { inventedModules } from "./invented-modules.ts";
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

type Guardrail = [
  name: GuardrailName,
  fits: (file: ProjectPath) => boolean,
  check: (changes: Change[]) => string[] | Promise<string[]>,
];

/** The last checks before delivery. Each faults only what the candidate brought in. One that fits no file is not listed. */
export async function checkGuardrails(request: GuardrailRequest): Promise<GuardrailResult[]> {
  const { context, original, candidate, scope, sensitiveWords } = request;
  const { workspace } = context;
  const changes = Object.entries(candidate)
    .map(([file, after]) => ({ file, before: original[file] ?? "", after }))
    .filter(({ file, after }) => original[file] !== after);
  const each = (check: (change: Change) => string[]) => (some: Change[]) => some.flatMap(check);
  const isAny = (): boolean => true;
  const hasSyntax = (file: ProjectPath): boolean => languageOf(file) !== undefined;
  const isPython = (file: ProjectPath): boolean => languageOf(file)?.name === "python";
  const isTyped = (file: ProjectPath): boolean =>
    isJavaScript(file) &&
    isTypeChecked(workspace, file, original[file] ?? readIfPresent(join(workspace.original, file)));
  const guardrails: Guardrail[] = [
    ["originals-unchanged", isAny, () => changedOriginals(request)],
    ["scope", isAny, each(({ file }) => (scope.includes(file) ? [] : [`${file}: is outside the scope`]))],
    ["secrets", isAny, each((change) => added(change, (text) => secretsIn(text, change.before)))],
    ["sensitive-words", isAny, each((change) => added(change, (text) => sensitiveWordsIn(text, sensitiveWords)))],
    [
      "invented-import",
      hasSyntax,
      async (some) => [
        ...(await inventedImports(
          context,
          some.filter(({ file }) => isPython(file)),
          candidate,
        )),
        ...inventedModules(
          workspace,
          some.filter(({ file }) => isJavaScript(file)),
          candidate,
        ),
      ],
    ],
    ["undefined-name", hasSyntax, each(newUndefinedNames)],
    ["placeholder", hasKnownComments, each(newPlaceholders)],
    ["comments", hasKnownComments, each(lostComments)],
    ["requires-python", isPython, (some) => newerSyntax(context, some)],
    ["type-errors", isTyped, (some) => (some.length > 0 ? typeErrors(request) : [])],
    ["goal", hasSyntax, missedGoal],
  ];
  const results: GuardrailResult[] = [];
  for (const [name, fits, check] of guardrails) {
    const fitting = changes.filter(({ file }) => fits(file));
    if (fits === isAny || fitting.length > 0 || scope.some(fits))
      results.push({ name, violations: await check(fitting) });
  }
  return results;
}

async function typeErrors({ context, original, candidate }: GuardrailRequest): Promise<string[]> {
  const { newTypeErrors } = await import("../../languages/javascript/types/index.ts");
  const errors = await newTypeErrors(context.workspace, original, candidate);
  return errors.map(({ file, line, code, message }) => `${file}:${line}: ${message} (TS${code})`);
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
