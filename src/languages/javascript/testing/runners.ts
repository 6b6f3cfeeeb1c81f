import type { ProjectPath } from "../../types.ts";

/** A `script` is a file that tests by being run, as with tape, tap or plain assertions. */
export type Runner = "jest" | "vitest" | "mocha" | "ava" | "node:test" | "script";

/** One start of a test runner. */
export interface Launch {
  runner: Runner;
  /** The runner's own script. Absent where Node runs the tests itself. */
  program?: string;
  folder: ProjectPath;
  /** Options, and what the user named. */
  args: string[];
  /** By the paths that their tests' ids begin with. */
  files: string[];
  env: Record<string, string>;
}

interface Means {
  /** The path of a reporter that writes the journal. */
  reporter: string;
  /** Matches the full titles of the tests to run. */
  pattern?: string;
  paths: string[];
}

/** What follows the program. Each runs in one process where it can, reports to the journal, and stops at no failure. */
export function argumentsOf({ runner, args }: Launch, { reporter, pattern, paths }: Means): string[] {
  const filter = (flag: string): string[] => (pattern ? [`${flag}=${pattern}`] : []);
  switch (runner) {
    case "jest":
      return [
        ...args,
        `--reporters=${reporter}`,
        ...["--runInBand", "--ci", "--forceExit", "--coverage=false", "--watchman=false", "--bail=0"],
        ...filter("--testNamePattern"),
        ...(paths.length > 0 ? ["--passWithNoTests", "--runTestsByPath", ...paths] : []),
      ];
    case "vitest":
      return [
        "run",
        ...args,
        `--reporter=${reporter}`,
        ...["--no-file-parallelism", "--coverage.enabled=false", "--bail=0", "--allowOnly"],
        ...filter("--testNamePattern"),
        ...paths,
      ];
    case "mocha":
      return [...args, "--reporter", reporter, ...(pattern ? ["--grep", pattern] : []), ...paths];
    case "node:test":
      return [...filter("--test-name-pattern"), ...args, ...paths];
    default:
      return [...args, ...paths];
  }
}

/** The runners that say only whether a whole file passed. */
export function judgesWholeFiles(runner: Runner): boolean {
  return runner === "ava" || runner === "script";
}

/** The options among these arguments that match, each with its value. `valued` are those that take one. */
export function optionsAmong(args: string[], valued: RegExp, bare: RegExp): { found: string[]; others: string[] } {
  const [found, others]: [string[], string[]] = [[], []];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    const [name = ""] = word.split("=");
    if (valued.test(word)) found.push(word, args[++index] ?? "");
    else (valued.test(name) || bare.test(name) ? found : others).push(word);
  }
  return { found, others };
}
