import type { ProjectPath } from "../../types.ts";
import { isJavaScript } from "../toolchain.ts";

const NAMED_AS_TEST: RegExp = /[._-](test|spec)\.\w+$|(^|\/)(tests?|test-[^/]*)\.\w+$/;
const AMONG_TESTS: RegExp = /(^|\/)(tests?|specs?|__tests__|__mocks__)\//;
const NO_TEST: RegExp = /(^|\/)_*(fixtures?|mocks|snapshots|support|helpers?|vendor)_*[/.]|\.behaviour\.[cm]js$/;
const SPECIFIER: RegExp = /\b(?:from|import|require(?:Actual)?|importActual)\s*\(?\s*(["'`])([^"'`\n]+)\1/g;
const DECLARES_TESTS: RegExp = /(?<![\w$.])(describe|it|test|suite|specify)(\.\w+)*\s*[(`]/;
const TEST_LIBRARY: RegExp = /^(node:test|(node:)?assert|tape?|tape-\w+|uvu|ava|chai|should|vows|qunit|jasmine)(\/|$)/;

/** Whether a file is a test, or sets tests up, by the names that the common runners look for. */
export function isJavaScriptTest(file: ProjectPath): boolean {
  const configures = /(^|\/)(jest|vitest)\.(config|setup)\.\w+$/.test(file);
  return isJavaScript(file) && (NAMED_AS_TEST.test(file) || AMONG_TESTS.test(file) || configures);
}

/** Like `test-utils.ts` or `ab-test.js` outside the folders of tests: only its name says that it is one. */
export function isOnlyNamedAsTest(file: ProjectPath, text: string): boolean {
  return (
    NAMED_AS_TEST.test(file) && !AMONG_TESTS.test(file) && !/\.(test|spec)\.\w+$/.test(file) && !declaresTests(text)
  );
}

/** Whether a file of test code is one to run, as opposed to a helper, a fixture or a suite of an earlier run. */
export function holdsTests(file: ProjectPath, text: string): boolean {
  if (/\.(test|spec)\.\w+$/.test(file)) return true;
  return !NO_TEST.test(file) && (declaresTests(text) || specifiersIn(text).some((name) => TEST_LIBRARY.test(name)));
}

export function declaresTests(text: string): boolean {
  return DECLARES_TESTS.test(text);
}

/** What a text imports. One in a comment is taken too, which costs a test run at most. */
export function specifiersIn(text: string): string[] {
  return [...new Set([...text.matchAll(SPECIFIER)].map(([, , specifier = ""]) => specifier))];
}
