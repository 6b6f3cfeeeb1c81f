import { join, posix } from "node:path";
import picomatch from "picomatch";
import { listSnapshot } from "../../judge/copy.ts";
import { manifestIn } from "../../languages/javascript/testing/packages.ts";
import { invocationsIn } from "../../languages/javascript/testing/scripts.ts";
import { holdsTests, isOnlyNamedAsTest } from "../../languages/javascript/testing/test-files.ts";
import { isSourceFile, languageNameOf, layoutOf } from "../../languages/layout.ts";
import { isTestFile } from "../../languages/python/project/related-tests.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";

type Snapshot = Pick<Workspace, "original">;

const AMONG_TESTS: RegExp = /(^|\/)(tests?|specs?|testdata|test[_-]data|__(tests|mocks|snapshots|fixtures)__)\//;
const STEERS_TESTS: RegExp[] = [
  /(^|\/)(conftest|sitecustomize|usercustomize)(\.py|\/__init__\.py)$|\.pth$|\.(dist|egg)-info\/entry_points\.txt$/,
  /(^|\/)(\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|noxfile\.py)$/,
  /^(src\/)?(_?pytest|unittest|pluggy)(\.py$|\/)|(^|\/)node_modules\//,
  /(^|\/)((jest|vitest|vite|babel|ava)\.(config|setup|workspace)\.\w+|\.(mocharc|babelrc|npmrc)[^/]*|package\.json)$/,
];
const NAMED_AS_CHECK: RegExp =
  /(^|[/_.-])(tests?|checks?|accept(ance)?|verify|specs?|smoke|expected|golden)([/_.-]|$)/i;
const IS_SHELL: RegExp = /\.(ba)?sh$|(^|\/)[^./]+$/;
const STARTS_SCRIPT: RegExp = /^(python[\d.]*|node|tsx|(ba)?sh)$/;

/** What gets locked and hashed: the tests, their configuration and data, and the scripts that the command starts. */
export function measuringFiles(workspace: Snapshot, command?: string): ProjectPath[] {
  const { files } = listSnapshot(workspace.original);
  const read = readerOf(workspace);
  const tests = files.filter((file) => steersTests(file) || belongsToTests(file, read));
  return [...new Set([...tests, ...(command ? namedBy(command, files, workspace) : [])])].sort();
}

/** The project's files that hold tests to run, as opposed to their helpers. */
export function projectTests(workspace: Snapshot): ProjectPath[] {
  const read = readerOf(workspace);
  return measuringFiles(workspace).filter((file) => {
    if (steersTests(file) || /(^|\/)\./.test(file)) return false;
    const language = languageNameOf(file);
    return language === "python" ? isTestFile(file) : language === "javascript" && holdsTests(file, read(file));
  });
}

/** Whether a runner or an interpreter would obey a file at this path, unasked. */
export function steersTests(file: ProjectPath): boolean {
  return STEERS_TESTS.some((pattern) => pattern.test(file));
}

export function readerOf({ original }: Snapshot): (file: ProjectPath) => string {
  return (file) => readIfPresent(join(original, file));
}

function belongsToTests(file: ProjectPath, read: (file: ProjectPath) => string): boolean {
  if (AMONG_TESTS.test(file)) return true;
  if (!layoutOf(file).isTestCode(file)) return false;
  // `ab_test.py` and `speed-test.js` may be the very code that is to change.
  const checks = /\bassert|\b(unit|py)test\b|\bdef test|\bexpect\(/.test(read(file));
  if (checks || /^tests?[._-]/.test(posix.basename(file))) return true;
  return languageNameOf(file) !== "python" && !isOnlyNamedAsTest(file, read(file));
}

/** Follows package scripts, makefiles and shell scripts. Source that they merely run or compile is under test. */
function namedBy(command: string, files: ProjectPath[], workspace: Snapshot): ProjectPath[] {
  const read = readerOf(workspace);
  const scripts = manifestIn(workspace.original).scripts ?? {};
  const found = new Set<ProjectPath>();
  const matching = (word: string): ProjectPath[] => {
    const path = posix.normalize(word.replace(/^[<>]|^--?[\w-]+=|^\$.*?\/|::.*/g, "") || ".");
    if (path.includes("*")) return files.filter((file) => picomatch.isMatch(file, path));
    return files.filter((file) => [path, `${path.replaceAll(".", "/")}.py`].includes(file));
  };
  const follow = (line: string, isWhole: boolean): void => {
    const invocations = invocationsIn(line, scripts);
    for (const { program, args } of invocations) {
      const named = [program, ...args, ...(program === "make" ? ["Makefile", "makefile"] : [])].flatMap(matching);
      const isSole = isWhole && invocations.length === 1;
      const isStarted = (file: ProjectPath): boolean =>
        file === named[0] && (STARTS_SCRIPT.test(posix.basename(program)) || matching(program).length > 0);
      for (const file of named.filter((each) => !found.has(each))) {
        const isDriver = isSole && isStarted(file) && !args.includes("doctest") && judges(read(file));
        if (isSourceFile(file) && !NAMED_AS_CHECK.test(file) && !isDriver && !/\.(ba)?sh$/.test(file)) continue;
        found.add(file);
        if (IS_SHELL.test(file)) for (const inner of read(file).split("\n")) follow(inner.replace(/#.*/, ""), false);
      }
    }
  };
  follow(command, true);
  return [...found];
}

/** A script that can neither fail nor use other code is the program itself. */
function judges(text: string): boolean {
  return /\b(import|require)\b/.test(text) && /\b(assert|exit|raise|throw|unittest)/.test(text);
}
