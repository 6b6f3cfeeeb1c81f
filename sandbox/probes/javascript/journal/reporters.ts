import { began, ended, hasEnded, idOf, record } from "./record.ts";
import { VitestReporter } from "./vitest.ts";

interface JestCase {
  ancestorTitles: string[];
  title: string;
  status: string;
  failureMessages: string[];
}

interface JestFile {
  testResults: JestCase[];
  testExecError?: unknown;
  failureMessage?: string;
}

interface MochaTest {
  type: string;
  title: string;
  file?: string;
  root?: boolean;
  parent?: MochaTest;
}

class JestReporter {
  onTestCaseStart({ path }: { path: string }, { ancestorTitles, title }: JestCase): void {
    began(idOf(path, [...ancestorTitles, title]));
  }

  onTestCaseResult({ path }: { path: string }, { ancestorTitles, title, status, failureMessages }: JestCase): void {
    const outcome = status === "passed" || status === "failed" ? status : "skipped";
    // Jest rewords a failed assertion of Node's, and leaves out that it is an error.
    const errors = failureMessages.map((text) => (/^\S*Error\b/.test(text) ? text : `Error: ${text}`));
    ended(idOf(path, [...ancestorTitles, title]), outcome, errors);
  }

  /** Before version 27, Jest reports whole files only. */
  onTestResult(file: { path: string }, { testResults, testExecError, failureMessage }: JestFile): void {
    const unreported = testResults.filter((test) => !hasEnded(idOf(file.path, [...test.ancestorTitles, test.title])));
    for (const test of unreported) this.onTestCaseResult(file, test);
    if (testExecError) ended(idOf(file.path), "failed", [failureMessage ?? testExecError]);
  }

  onRunComplete(): void {
    record({ event: "finished" });
  }
}

class MochaReporter {
  constructor(runner: { on(event: string, listener: (test: MochaTest, error: unknown) => void): void }) {
    const titlesOf = (test?: MochaTest): string[] => (!test || test.root ? [] : [...titlesOf(test.parent), test.title]);
    const idIn = (test: MochaTest): string => idOf(test.file ?? test.parent?.file ?? process.cwd(), titlesOf(test));
    let running: MochaTest | undefined;
    const end = (test: MochaTest, outcome: "passed" | "failed" | "skipped", errors: unknown[] = []): void => {
      ended(idIn(test), outcome, errors);
      running = undefined;
    };
    runner.on("test", (test) => {
      running = test;
      began(idIn(test));
    });
    runner.on("pass", (test) => end(test, "passed"));
    runner.on("pending", (test) => end(test, "skipped"));
    // A hook that fails takes with it the test that has begun, or else its whole suite.
    runner.on("fail", (test, error) =>
      end(test.type === "hook" ? (running ?? test.parent ?? test) : test, "failed", [error]),
    );
    runner.on("end", () => record({ event: "finished" }));
  }
}

export const reporters = { jest: JestReporter, mocha: MochaReporter, vitest: VitestReporter };
