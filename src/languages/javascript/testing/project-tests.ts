import { join, posix } from "node:path";
import { groupBy } from "../../../run/collections.ts";
import { readIfPresent } from "../../../run/files.ts";
import type { TestRun } from "../../test-runner.ts";
import type { ProjectPath, Workspace } from "../../types.ts";
import { manifestIn, packageOf, programOf, runnerAround, testInvocations } from "./packages.ts";
import { judgesWholeFiles, type Launch, optionsAmong, type Runner } from "./runners.ts";
import { commandOf } from "./saved-suites.ts";
import { declaresTests, specifiersIn } from "./test-files.ts";

const WITH_GLOBALS = ["vitest", "jest", "mocha"] as const;
const BY_IMPORT: [RegExp, Runner][] = [
  [/^node:test$/, "node:test"],
  [/^vitest$/, "vitest"],
  [/^@jest\/globals$/, "jest"],
  [/^ava$/, "ava"],
  [/^(tape?|tape-\w+|uvu)$/, "script"],
];
const NEVER: RegExp = /^$/;
const LOADS: RegExp = /^(-r|--require|--import|--(experimental-)?loader|--conditions)$/;
const NODE_FLAGS: RegExp = /^--(experimental-(?!test-coverage).*|expose[-_]gc|no-warnings|harmony.*)$/;
/** The options in a project's test script that its tests cannot do without: those with a value, and those with none. */
const NEEDED: Record<Runner, [valued: RegExp, bare: RegExp]> = {
  jest: [/^(-c|--config|--rootDir|--env|--testEnvironment|--testTimeout|--preset)$/, NEVER],
  vitest: [/^(-c|--config|-r|--root|--dir|--environment|--pool|--testTimeout)$/, /^--(globals|dom)$/],
  mocha: [
    /^(-[rut]|--(require|ui|timeout|compilers|file|config|opts|globals|import|loader))$/,
    /^--(check-leaks|exit|expose[-_]gc)$/,
  ],
  ava: [/^--config$/, NEVER],
  "node:test": [LOADS, NODE_FLAGS],
  script: [LOADS, NODE_FLAGS],
};

/** How to run these test files: each with the runner that it was written for, as the project's scripts start it. */
export function planProjectTests(
  workspace: Workspace,
  files: ProjectPath[],
): { launches: Launch[]; notRun: TestRun["notRun"] } {
  const plans = files.map((file) => ({ file, plan: planOf(workspace, file) }));
  const notRun = plans.flatMap(({ file, plan }) =>
    typeof plan === "string" ? { id: file, reason: `not run, as ${plan}. Name your command with --test-command` } : [],
  );
  const single = plans.flatMap(({ plan }) => (typeof plan === "string" ? [] : plan));
  const groups = groupBy(single, ({ runner, folder, files }) =>
    judgesWholeFiles(runner) || runner === "node:test" ? files.join() : `${runner} ${folder}`,
  );
  const launches = [...groups.values()].map((group) => ({
    ...(group[0] as Launch),
    files: group.flatMap(({ files }) => files),
  }));
  return { launches, notRun };
}

/** The command that runs these tests from the project's root. It goes through the shell if one start will not do. */
export function rerunProject(workspace: Workspace, files: ProjectPath[]): string[] {
  const starts = planProjectTests(workspace, files).launches.map(({ runner, program, folder, args, files, env }) => {
    const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const command = program ? commandOf(runner, join(workspace.root, folder)) : [process.execPath];
    const paths = files.map((file) => posix.relative(folder, file));
    return { folder, words: [...(settings.length > 0 ? ["env", ...settings] : []), ...command, ...args, ...paths] };
  });
  if (starts.length === 0) return ["npm", "test"];
  if (starts.length === 1 && starts[0]?.folder === ".") return starts[0].words;
  const lines = starts.map(({ folder, words }) =>
    folder === "." ? shellLine(words) : `(${shellLine(["cd", folder])} && ${shellLine(words)})`,
  );
  return ["sh", "-c", lines.join(" && ")];
}

/** A string says why there is none. */
function planOf({ root, original }: Workspace, file: ProjectPath): Launch | string {
  const start = posix.dirname(file);
  const runner = runnerOf(original, file);
  if (!runner) return "xiyou does not know its test runner";
  const isNode = runner === "script" || runner === "node:test";
  const folder = (!isNode && runnerAround(original, start, [runner])?.folder) || packageOf(original, file);
  const program = isNode ? undefined : programOf(runner, join(root, start));
  if (!isNode && !program) return `${runner} is not installed`;
  const starts = (name: string): boolean => (isNode ? /^(node|tsx|tape?|uvu)$/.test(name) : name === runner);
  const script = testInvocations(manifestIn(join(original, folder))).find(({ program }) => starts(program));
  const args = optionsAmong(script?.args ?? [], ...NEEDED[runner]).found;
  if (script?.program === "tsx") args.push("--import", "tsx");
  return { runner, program, folder, args, files: [file], env: script?.env ?? {} };
}

function runnerOf(original: string, file: ProjectPath): Runner | undefined {
  const text = readIfPresent(join(original, file));
  const imports = specifiersIn(text);
  const imported = BY_IMPORT.find(([name]) => imports.some((each) => name.test(each)))?.[1];
  if (imported) return imported;
  const around = runnerAround(original, posix.dirname(file), WITH_GLOBALS)?.name;
  if (around && (declaresTests(text) || /\.(test|spec)\./.test(file))) return around;
  // A file that defines `test` itself, or takes it from a helper, needs no runner. Exported tests would never be called.
  const hasOwnTest = /\b(function|var|let|const|import)\s[^;=()]*\b(test|it|describe)\b/.test(text);
  const needsRunner = declaresTests(text) ? !hasOwnTest : /\bexports\b|\bQUnit\b/.test(text);
  return needsRunner ? around : "script";
}

function shellLine(words: string[]): string {
  return words.map((word) => (/^[\w@./:=-]+$/.test(word) ? word : `"${word.replace(/["$`\\]/g, "\\$&")}"`)).join(" ");
}
