import { wordsIn } from "../../../run/words.ts";
import type { TestResult } from "../../test-runner.ts";
import { isJavaScriptTest } from "./test-files.ts";

const MISSES_A_NAME: RegExp =
  /is not a (function|constructor)|does not (provide an export|exist)|is not (defined|iterable)|not found|\bundefined\b/;
const MEMBER: RegExp = /(?<=[.'"`{,]\s*)_[\p{ID_Continue}$]+/gu;

/** The private name that a test asked for and the change removed. */
export function removedPrivateName(failure: TestResult, change: { before: string; after: string }): string | undefined {
  const { raisedIn, message } = failure;
  // Raised anywhere else, it is the project's own code that misses the name.
  if (!raisedIn || !isJavaScriptTest(raisedIn)) return undefined;
  // A missing member is only `undefined`, so the test's own line is searched as well as the error.
  const [line = "", ...rest] = message.split("\n");
  const error = rest.find((each) => /Error\b/.test(each)) ?? "";
  if (!MISSES_A_NAME.test(rest.join("\n"))) return undefined;
  const named = /is not a (function|constructor)/.test(error) ? error : `${line}\n${error}`;
  const names = [...(named.match(MEMBER) ?? []), ...(/: (_[\p{ID_Continue}$]+) is not/u.exec(error)?.slice(1) ?? [])];
  return names.find((name) => mentions(change.before, name) && !mentions(change.after, name));
}

function mentions(source: string, name: string): boolean {
  const code = source.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g, "$1");
  return wordsIn(code).has(name);
}
