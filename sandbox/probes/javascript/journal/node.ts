import { began, ended, hasEnded, idOf, record } from "./record.ts";

interface Context {
  name: string;
  fullName?: string;
  passed?: boolean;
  error?: Error | null;
}

const file: string = process.argv[1] ?? "";
let isFinished = false;

/** Follows a file of node:test, from inside its process. */
export function watchNodeTests(): void {
  const { afterEach, beforeEach } = process.getBuiltinModule("node:test");
  const idIn = ({ name, fullName = name }: Context): string => idOf(file, fullName.split(" > "));
  let hasTests = false;
  beforeEach((test) => {
    hasTests = true;
    began(idIn(test));
  });
  afterEach((test: Context) =>
    test.passed ? ended(idIn(test), "passed") : ended(idIn(test), "failed", [test.error?.cause ?? test.error]),
  );
  watchScript();
  // Among several files, the end of another would hide that this one never loaded, or was cut short.
  process.once("uncaughtExceptionMonitor", (error) => hasTests || ended(idOf(file), "failed", [error]));
  process.once("exit", (code) => {
    if (hasEnded(idOf(file))) return;
    const early = `the process exited early, with code ${code}`;
    if (!isFinished || (!hasTests && code !== 0))
      ended(idOf(file), "failed", [isFinished ? `it exited with ${code}` : early]);
    // To `node --test`, a file that declares no tests is one itself.
    else if (!hasTests) ended(idOf(file), "passed");
  });
}

/** A script is finished when it runs out of work, or when it or its test library says so. The code under test cannot. */
export function watchScript(): void {
  process.once("beforeExit", finish);
  const { exit } = process;
  process.exit = (code) => {
    const [, , caller = ""] = String(new Error().stack).split("\n");
    const place = decodeURI(caller.replace(/%(?![\dA-F]{2})/g, "%25"));
    if (place.includes(`${file}:`) || place.includes("/node_modules/")) finish();
    return exit.call(process, code);
  };
}

function finish(): void {
  isFinished = true;
  record({ event: "finished" });
}
