import type { Findings } from "../explore/types.ts";
import type { Comparison } from "./compare.ts";

const WRITTEN = /[._]written[._]behaviour\./;

/** Where a model's tests for a file are saved, given the name of the search's suite. */
export function writtenSuiteName(suite: string): string {
  return suite.replace(/([._])behaviour\.(?!.*behaviour)/, "$1written$1behaviour.");
}

/** Changed lines were counted as reached on the strength of these tests, so none may be set aside. */
export function doubtsAboutWritten({ setAside }: Comparison, findings: Findings[]): string[] {
  const suites = findings.flatMap(({ tests }) => tests.map(({ path }) => path)).filter((path) => WRITTEN.test(path));
  return setAside
    .filter(({ id }) => suites.some((suite) => id.includes(suite)))
    .map(({ id, reason }) => `Bajie's test ${id} does not count: it ${reason}`);
}
