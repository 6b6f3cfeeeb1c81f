import type { Gap } from "../explore/types.ts";
import type { Suite, TestRunner } from "../languages/test-runner.ts";
import type { JobContext, ProjectPath, Sources } from "../languages/types.ts";
import { type Baseline, type Start, startBeside, takeBaseline } from "./baseline.ts";
import { type Bench, openBench } from "./bench.ts";
import { closeGaps } from "./close-gaps.ts";
import { type Comparison, compare, nothingCompared } from "./compare.ts";
import { explainFailures } from "./explain.ts";
import { judgeGenerated } from "./generated.ts";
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
  const baselineOf = rememberBaselines(bench);
  const openedAt = performance.now();

  function projectSuite(files: ProjectPath[], command: string | undefined): Suite | undefined {
    if (command) return runner.suiteForCommand(command);
    return files.length > 0 ? { kind: "project", files: files.toSorted() } : undefined;
  }

  /** The project's tests judge as they were, even when they are in scope themselves. */
  const productCode = ({ candidate }: JudgeRequest): Sources =>
    Object.fromEntries(Object.entries(candidate).filter(([file]) => !runner.isTestCode(file)));

  async function judgeByProject(
    suite: Suite,
    request: JudgeRequest,
    gaps: Gap[],
    early?: Promise<Start>,
  ): Promise<[Comparison, Gap[]]> {
    const candidate = productCode(request);
    if (Object.keys(candidate).length === 0) return [nothingCompared(), gaps];
    const start = (await early) ?? { baseline: await baselineOf(suite) };
    const { baseline } = start;
    const comparison = await compare(bench, { suite, tests: [] }, candidate, start);
    const { passed: counted, failures } = comparison;
    const mayClose = (failures.length === 0 || request.isGate) && counted.length > 0;
    if (request.isGate) comparison.failures = await explainFailures(bench, suite, failures, baseline, request.findings);
    return [comparison, mayClose ? await closeGaps(bench, { suite, candidate, counted, baseline, gaps }) : gaps];
  }

  async function judge(request: JudgeRequest): Promise<Judgement> {
    const suite = projectSuite(request.projectTests, request.testCommand);
    const open = request.findings.flatMap(({ gaps }) => gaps);
    // A gate runs them whatever Bajie found. With the network open, two runs could meet on one port.
    const mayStart = request.isGate && suite?.kind === "project" && !context.sandbox.widening.network;
    const early = mayStart
      ? startBeside(
          bench,
          { suite, tests: [] },
          productCode(request),
          baselineOf(suite),
          (performance.now() - openedAt) / 1000,
        )
      : undefined;
    early?.catch(() => {});
    const generated = await judgeGenerated(bench, request);
    const isSettled = generated.failures.length > 0 && !request.isGate;
    const [project, gaps] =
      suite && !isSettled ? await judgeByProject(suite, request, open, early) : [nothingCompared(), open];
    if (suite && isSettled) project.notes.push("The project's tests were not run: a difference was already shown.");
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
    close: bench.close,
  };
}

/** The original never changes, so each suite runs on it once. */
export function rememberBaselines(bench: Bench): (suite: Suite) => Promise<Baseline> {
  const baselines = new Map<string, Promise<Baseline>>();
  return (suite) => {
    const key = JSON.stringify(suite);
    const baseline = baselines.get(key) ?? takeBaseline(bench, { suite, tests: [] });
    baselines.set(key, baseline);
    return baseline;
  };
}
