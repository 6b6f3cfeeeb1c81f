import { posix } from "node:path";
import picomatch from "picomatch";
import { type Adapter, adapterOf, byAdapter } from "../../languages/adapter.ts";
import { suiteForCommand as javascriptSuite } from "../../languages/javascript/testing/command.ts";
import { manifestIn } from "../../languages/javascript/testing/packages.ts";
import { planProjectTests } from "../../languages/javascript/testing/project-tests.ts";
import { suiteForCommand as pytestSuite } from "../../languages/python/testing/command.ts";
import type { Suite } from "../../languages/test-runner.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { readerOf } from "./measuring-files.ts";

/** One start of one language's runner. */
export interface Plan {
  adapter: Adapter;
  suite: Suite;
  workspace: Workspace;
}

const python: Adapter = adapterOf("a.py");
const javascript: Adapter = adapterOf("a.js");
const other: Adapter = adapterOf("a");
const STARTS_PYTHON: RegExp = /^(?:PYTHONPATH=([\w./:-]+) +)?(\S*\/)?(?:python[\d.]*(?: -[Bu])*|(pytest))( .*)?$/;

export function plansForFiles(workspace: Workspace, tests: ProjectPath[]): Plan[] {
  return byAdapter(tests)
    .filter(([adapter]) => adapter === javascript || (adapter === python && workspace.python))
    .map(([adapter, files]) => ({ adapter, workspace, suite: { kind: "project", files: files.toSorted() } }));
}

/** Test by test wherever the command only starts a known runner. `files` are all of the project's. */
export function planForCommand(workspace: Workspace, command: string, files: ProjectPath[]): Plan {
  const seen = pythonPlan(workspace, command.trim(), files) ?? javascriptPlan(workspace, command.trim(), files);
  if (seen) return seen;
  const isNode = /\b(node|np[mx]|yarn|pnpm|jest|vitest|mocha|tsx)\b/.test(command);
  const adapter = isNode ? javascript : workspace.other ? other : workspace.python ? python : javascript;
  return { adapter, workspace, suite: { kind: "opaque", command } };
}

function pythonPlan(given: Workspace, command: string, files: ProjectPath[]): Plan | undefined {
  const [line, path, folder, pytest, rest = ""] = STARTS_PYTHON.exec(command) ?? [];
  if (!line || !given.python) return undefined;
  if (folder && posix.resolve(given.root, folder) !== posix.dirname(given.python.executable)) return undefined;
  const importRoots = [...new Set([...(path?.split(":").map(posix.normalize) ?? []), ...given.python.importRoots])];
  const toolchain = { ...given.python, importRoots };
  const under = (framework: "pytest" | "unittest"): Workspace => ({
    ...given,
    python: toolchain,
    testFrameworks: { ...given.testFrameworks, python: framework },
  });
  const suite = pytestSuite(`${pytest ?? "python"}${rest}`, under("pytest"));
  if (suite.kind !== "opaque") {
    return toolchain.hasPytest ? { adapter: python, suite, workspace: under("pytest") } : undefined;
  }
  const tests = pytest ? undefined : unittestFiles(rest.trim(), files, readerOf(given));
  return tests && { adapter: python, suite: { kind: "project", files: tests }, workspace: under("unittest") };
}

/** The files that unittest would load, given these arguments to `python`. */
function unittestFiles(line: string, files: ProjectPath[], read: (file: string) => string): ProjectPath[] | undefined {
  if (files.includes(line)) return /^\s*unittest\.main\((verbosity=\d)?\)/m.test(read(line)) ? [line] : undefined;
  if (!/^-m unittest( [\w ./*'"-]*)?$/.test(line)) return undefined;
  const words = line
    .replace(/["']/g, "")
    .split(/ +/)
    .slice(2)
    .filter((word) => !/^(-[vqbf]|--(verbose|quiet|buffer|failfast))$/.test(word));
  if (words.length > 0 && words[0] !== "discover") {
    const named = words.map((word) =>
      word.endsWith(".py") ? posix.normalize(word) : `${word.replaceAll(".", "/")}.py`,
    );
    return named.every((file) => files.includes(file)) ? named : undefined;
  }
  const take = (flag: string): string | undefined =>
    words.includes(flag) ? words.splice(words.indexOf(flag), 2)[1] : undefined;
  const [start, pattern] = [take("-s"), take("-p"), take("-t")];
  if (words.some((word) => word.startsWith("-"))) return undefined;
  const top = posix.join(start ?? words[1] ?? ".", ".");
  const isReached = (folder: string): boolean =>
    folder === top || (folder !== "." && files.includes(`${folder}/__init__.py`) && isReached(posix.dirname(folder)));
  const isNamed = picomatch(pattern ?? words[2] ?? "test*.py");
  return files.filter(
    (file) => file.endsWith(".py") && isNamed(posix.basename(file)) && isReached(posix.dirname(file)),
  );
}

function javascriptPlan(workspace: Workspace, command: string, files: ProjectPath[]): Plan | undefined {
  const { test, pretest, posttest } = manifestIn(workspace.original).scripts ?? {};
  const script = /^npm (run )?test( -s| --silent)?$/.test(command) && !pretest && !posttest ? test : undefined;
  const line = (script ?? command).replace(
    /(?<= )[\w./-]*\*[\w./*-]*(?= |$)/g,
    (glob) => files.filter((file) => picomatch.isMatch(file, posix.normalize(glob))).join(" ") || glob,
  );
  const suite = javascriptSuite(line, workspace);
  if (suite.kind !== "opaque") return { adapter: javascript, suite, workspace };
  const file = /^node (?:\.\/)?(\S+)$/.exec(line)?.[1];
  if (!file || !files.includes(file)) return undefined;
  const [launch] = planProjectTests(workspace, [file]).launches;
  return launch && !launch.program
    ? { adapter: javascript, suite: { kind: "project", files: [file] }, workspace }
    : undefined;
}
