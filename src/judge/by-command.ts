import type { Gap } from "../explore/types.ts";
import { adapterOf } from "../languages/adapter.ts";
import { readSourceIfPresent } from "../languages/source.ts";
import type { Suite, TestRunner } from "../languages/test-runner.ts";
import type { JobContext, ProjectPath, Sources } from "../languages/types.ts";
import { noCoverage } from "../run/coverage.ts";
import { someOf } from "../run/words.ts";
import type { Baseline } from "./baseline.ts";
import { patienceAfter } from "./baseline.ts";
import { type Bench, openBench } from "./bench.ts";
import { compare, nothingCompared } from "./compare.ts";
import { type Judge, rememberBaselines } from "./judge.ts";
import type { Judgement, JudgeRequest } from "./types.ts";
import { difference } from "./verdict.ts";

interface Reach {
  gaps: Gap[];
  doubts: string[];
  notes: string[];
}

export function lacksCommand(files: ProjectPath[]): string {
  return `xiyou writes no tests in the language of ${someOf(files)}. Give --test-command, and your own tests will judge it.`;
}

/** For a language without a probe: the exit code of the user's command judges, once it is shown to depend on the change. */
export function createCommandJudge(context: JobContext, runner: TestRunner): Judge {
  const bench = openBench(context, runner);
  const baselineOf = rememberBaselines(bench);

  async function judge({ candidate: changed, testCommand }: JudgeRequest): Promise<Judgement> {
    const files = Object.keys(changed);
    if (files.length === 0) return judgement("unverified", "xiyou writes no tests in this language.");
    if (!testCommand) return judgement("unverified", lacksCommand(files));
    const suite = runner.suiteForCommand(testCommand);
    // The project's tests judge as they were, even when they are in scope themselves.
    const candidate = Object.fromEntries(Object.entries(changed).filter(([file]) => !runner.isTestCode(file)));
    const baseline = await baselineOf(suite);
    const { passed, failures, setAside, doubts, log } = await compare(bench, { suite, tests: [] }, candidate, {
      baseline,
    });
    const notes = [`There were no adversarial tests of ${someOf(files)}: the exit code of \`${testCommand}\` judged.`];
    const evidence = { failures, setAside, log, notes, passed: { generated: 0, project: passed.length } };
    if (failures[0]) return judgement("differs", difference(failures[0]), evidence);

    const doubt = [
      ...doubts,
      ...(passed.length > 0 ? [] : [`\`${testCommand}\` cannot judge: it ${setAside[0]?.reason ?? "did not pass"}`]),
      ...files.flatMap((file) => {
        if (!(file in candidate)) return `${file} is a test, and no test judges a change to itself.`;
        const fault = adapterOf(file).objectionTo?.(
          file,
          readSourceIfPresent(bench.workspace, file),
          candidate[file] ?? "",
        );
        return fault ? `The new ${file} ${fault}.` : [];
      }),
    ][0];
    if (doubt) return judgement("unverified", doubt, evidence);

    const reach = await measureReach(bench, suite, candidate, baseline);
    const { gaps } = reach;
    const measured = { ...evidence, gaps, notes: [...notes, ...reach.notes] };
    if (reach.doubts[0]) return judgement("unverified", reach.doubts[0], measured);
    if (gaps.length === 0) return judgement("same", `\`${testCommand}\` passes on both versions.`, measured);
    const places = someOf(gaps.map(({ file, scope }) => (scope ? `${scope} in ${file}` : file)));
    const summary = `\`${testCommand}\` passes, but it also passes with ${places} broken on purpose.`;
    return judgement("unverified", summary, { ...measured, lacksOnlyReach: true });
  }

  return {
    async baseline(_projectTests, testCommand) {
      const { passed, setAside } = testCommand
        ? await baselineOf(runner.suiteForCommand(testCommand))
        : nothingCompared();
      return { passed: passed.length, setAside };
    },
    judge,
    close: bench.close,
  };
}

/** Breaks the changed code in a copy, a piece at a time. A piece that the command does not miss was never run. */
async function measureReach(bench: Bench, suite: Suite, candidate: Sources, baseline: Baseline): Promise<Reach> {
  const patienceSeconds = patienceAfter(baseline.run);
  const reach: Reach = { gaps: [], doubts: [], notes: [] };
  for (const [file, after] of Object.entries(candidate)) {
    const passesWith = async (text: string): Promise<boolean> =>
      (await bench.run({ suite, tests: [], candidate: { ...candidate, [file]: text }, patienceSeconds })).exitCode ===
      0;
    const planted = adapterOf(file).tripwires?.(file, readSourceIfPresent(bench.workspace, file), after);
    // A compiler or a linter that rejects the wire itself would look like a test that tripped it.
    if (!planted || (planted.disarmed !== undefined && !(await passesWith(planted.disarmed)))) {
      reach.doubts.push(
        `xiyou could not show that the tests run ${file}: they fail on a harmless statement added to it. Leave linters out of --test-command.`,
      );
      continue;
    }
    const reason = "the test command still passes when this is broken on purpose";
    for (const { scope, line, text } of planted.wires) {
      if (await passesWith(text)) reach.gaps.push({ file, version: "candidate", line, kind: "line", scope, reason });
    }
    reach.notes.push(
      planted.disarmed === undefined
        ? `xiyou checked whether the command loads ${file}, but not which of its code runs.`
        : "xiyou checked whether the command enters each changed function, but not which of its lines run.",
    );
  }
  return reach;
}

function judgement(status: Judgement["status"], summary: string, evidence: Partial<Judgement> = {}): Judgement {
  return {
    status,
    summary,
    counterexamples: [],
    failures: [],
    setAside: [],
    gaps: [],
    lacksOnlyReach: false,
    missingNames: [],
    changed: noCoverage,
    notes: [],
    passed: { generated: 0, project: 0 },
    log: "",
    ...evidence,
  };
}
