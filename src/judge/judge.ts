import type { Suite, TestRunner } from "../languages/test-runner.ts";
import type { JobContext, ProjectPath } from "../languages/types.ts";
import { type Baseline, takeBaseline } from "./baseline.ts";
import { openBench } from "./bench.ts";
import { closeGaps } from "./close-gaps.ts";
import { type Comparison, compare, nothingCompared } from "./compare.ts";
import type { Judgement, JudgeRequest, SetAside } from "./types.ts";
import { verdict } from "./verdict.ts";

export interface Judge {
  /** Runs the project's tests on the original, ahead of need. `judge` reuses the result, and meets any error in it. */
  baseline(projectTests: ProjectPath[], testCommand?: string): Promise<{ passed: number; setAside: SetAside[] }>;
  judge(request: JudgeRequest): Promise<Judgement>;
  close(): Promise<void>;
}

export function createJudge(context: JobContext, runner: TestRunner): Judge {
  const bench = openBench(context, runner);
  const baselines = new Map<string, Promise<Baseline>>();

  function projectSuite(files: ProjectPath[], command: string | undefined): Suite | undefined {
    if (command) return runner.suiteForCommand(command);
    return files.length > 0 ? { kind: "project", files: files.toSorted() } : undefined;
  }

  function baselineOf(suite: Suite): Promise<Baseline> {
    const key = JSON.stringify(suite);
    const baseline = baselines.get(key) ?? takeBaseline(bench, { suite, tests: [] });
    baselines.set(key, baseline);
    return baseline;
  }

  async function judgeGenerated({ findings, candidate }: JudgeRequest): Promise<Comparison> {
    const tests = [...new Map(findings.flatMap((each) => each.tests).map((file) => [file.path, file])).values()];
    const files = runner.suitesAmong(tests);
    if (files.length === 0) return nothingCompared();
    const trial = { suite: { kind: "generated", files } as const, tests };
    return compare(bench, trial, candidate, takeBaseline(bench, trial));
  }

  async function judge(request: JudgeRequest): Promise<Judgement> {
    const { candidate, findings } = request;
    const suite =
      Object.keys(candidate).length > 0 ? projectSuite(request.projectTests, request.testCommand) : undefined;
    const generated = await judgeGenerated(request);
    const isSettled = generated.failures.length > 0;
    const project =
      suite && !isSettled
        ? await compare(bench, { suite, tests: [] }, candidate, baselineOf(suite))
        : nothingCompared();
    if (suite && isSettled) project.notes.push("The project's tests were not run: a difference was already shown.");

    const open = findings.flatMap(({ gaps }) => gaps);
    const mayClose = suite && project.failures.length === 0 && project.passed.length > 0;
    const { passed: counted, skip } = project;
    const gaps = mayClose ? await closeGaps(bench, { suite, candidate, counted, skip, gaps: open }) : open;
    return verdict({ request, runner, generated, project, gaps });
  }

  return {
    baseline(projectTests, testCommand) {
      const suite = projectSuite(projectTests, testCommand);
      if (!suite) return Promise.resolve({ passed: 0, setAside: [] });
      const summary = baselineOf(suite).then(({ passed, setAside }) => ({ passed: passed.length, setAside }));
      // A caller that only wants the head start need not wait for it.
      summary.catch(() => {});
      return summary;
    },
    judge,
    close: () => runner.close(),
  };
}
