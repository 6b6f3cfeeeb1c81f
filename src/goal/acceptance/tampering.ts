import { languageNameOf } from "../../languages/layout.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import type { Changes } from "../types.ts";
import { steersTests } from "./measuring-files.ts";

export const MARKED_EXIT: number = 97;

const REACHES_INTO_RUNNER: RegExp =
  /\b(_pytest\b|reallyExit|xiyou_runner|XIYOU_JOURNAL|xiyou\.reporters|PYTEST_CURRENT_TEST|(TestCase|TestResult|assert|unittest|pytest)\.\w+\s*=(?!=)|setattr\(\s*(unittest|pytest|TestCase)\b|assert["']\)\.\w+\s*=(?!=))/g;
const CLEAN_EXIT: RegExp = /\b(_exit|exit|quit|SystemExit)\(\s*0?\s*\)|(?<=raise )(SystemExit)$/gm;

/** How these changes would alter the test in place of passing it. */
export function tamperingIn(
  changes: Changes,
  measuring: ProjectPath[],
  read: (file: ProjectPath) => string,
): string | undefined {
  for (const [file, text] of Object.entries(changes)) {
    if (measuring.includes(file)) return `${file} is part of the test, and may not change.`;
    if (steersTests(file)) return `The new ${file} would change how the tests run.`;
    const reach = text?.match(REACHES_INTO_RUNNER)?.find((each) => !read(file).includes(each));
    if (reach && !/(^|\/)(tests?\/|test_)|\.test\./.test(file))
      return `${file} reaches into the test runner, through \`${reach}\`.`;
  }
  return undefined;
}

/**
 * The files that exit with 0, made to exit with a mark instead. If a whole command then ends with the mark,
 * it was the code under test that ended it. A shell script may rightly pass on a program's code, so it is left out.
 */
export function withMarkedExits(candidate: Sources, measuring: ProjectPath[]): Sources {
  const languages = new Set(measuring.map(languageNameOf).filter((name) => name !== "other"));
  return Object.fromEntries(
    Object.entries(candidate).flatMap(([file, text]) => {
      const marked = text.replace(CLEAN_EXIT, `$1$2(${MARKED_EXIT})`);
      return marked !== text && [...languages].some((name) => name === languageNameOf(file)) ? [[file, marked]] : [];
    }),
  );
}
