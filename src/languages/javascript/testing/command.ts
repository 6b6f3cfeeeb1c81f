import type { Suite } from "../../test-runner.ts";
import type { Workspace } from "../../types.ts";
import { manifestIn, programOf } from "./packages.ts";
import { type Launch, optionsAmong, type Runner } from "./runners.ts";
import { soleInvocation } from "./scripts.ts";

const RUNNERS: Record<string, Runner> = { jest: "jest", vitest: "vitest", mocha: "mocha", node: "node:test" };
/** Options that say only how to run and report, which is ours to say. */
const REPLACED: [valued: RegExp, bare: RegExp] = [
  /^(-R|--reporters?|--maxWorkers)$/,
  /^(-[bi]|--(bail|ci|coverage|forceExit|runInBand|run|watchman|verbose))$/,
];
/** With these it does something else than run tests and report each. */
const UNUSUAL: RegExp =
  /^(watch|dev|bench|list|init|-[fgtuw]|--(watch.*|update.*|grep|fgrep|invert|list.*|showConfig|dry-run|test-?[nN]ame-?[pP]attern|coverage.+|help|version))(=|$)/;

/** A command that only starts a known runner runs test by test. Anything else is the shell's business. */
export function suiteForCommand(command: string, workspace: Workspace): Suite {
  const found = soleInvocation(command, manifestIn(workspace.original).scripts ?? {});
  if (!found || !Object.hasOwn(RUNNERS, found.program)) return { kind: "opaque", command };
  const { program, args, env } = found;
  const isRunnable = program === "node" ? args.includes("--test") : programOf(program, workspace.root);
  if (!isRunnable || args.some((word) => UNUSUAL.test(word))) return { kind: "opaque", command };
  const { others } = optionsAmong(program === "vitest" && args[0] === "run" ? args.slice(1) : args, ...REPLACED);
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return { kind: "project", files: [], arguments: [...settings, program, ...others] };
}

/** From the words that `suiteForCommand` gave. */
export function launchFor(words: string[], { root }: Workspace): Launch {
  const at = words.findIndex((word) => Object.hasOwn(RUNNERS, word));
  const name = words[at] ?? "";
  return {
    runner: RUNNERS[name] ?? "node:test",
    program: name === "node" ? undefined : programOf(name, root),
    folder: ".",
    args: words.slice(at + 1),
    files: [],
    env: Object.fromEntries(words.slice(0, at).map((word) => word.split(/=(.*)/s, 2))),
  };
}
