import { textsOf } from "../../agents/wukong/goal/changes.ts";
import { firstPatienceSeconds } from "../../judge/baseline.ts";
import { openBench, type SealedRun } from "../../judge/bench.ts";
import { listSnapshot } from "../../judge/copy.ts";
import { gist } from "../../judge/results.ts";
import { isSourceFile } from "../../languages/layout.ts";
import type { JobContext, ProjectPath, Workspace } from "../../languages/types.ts";
import { count, someOf } from "../../run/words.ts";
import type { Changes, TestRun } from "../types.ts";
import { faultOfEnvironment } from "./broken.ts";
import { measuringFiles, projectTests, readerOf } from "./measuring-files.ts";
import { liesIn, missingRows, type Row, rowsOf } from "./rows.ts";
import { type Plan, planForCommand, plansForFiles } from "./suites.ts";
import { MARKED_EXIT, tamperingIn, withMarkedExits } from "./tampering.ts";

export interface Acceptance {
  testCommand?: string;
  /** With no command either, the project's own tests run. */
  testFiles: ProjectPath[];
  /** The tests that Clarify added, updated or removed, unless the snapshot has them already. */
  agreed?: Changes;
  /** Tests that do not count, such as those that flicker at baseline. */
  setAside?: string[];
  /** Tells a module that is yet to be written from a package that is not installed. */
  goal?: string;
  /** How long one test, or an opaque command, may take. */
  patienceSeconds?: number;
}

const DECLARES_SKIP: RegExp = /skip|xfail|expectedFailure|\.todo\b/i;

/** Runs the acceptance test on a fresh copy with these changes. Green needs each of `expected` to run and pass. */
export async function runTests(
  job: JobContext,
  acceptance: Acceptance,
  changes: Changes,
  expected?: string[],
): Promise<TestRun> {
  const began = performance.now();
  const { testCommand, testFiles, agreed = {}, setAside = [], goal } = acceptance;
  const { workspace } = job;
  const read = (file: ProjectPath): string => agreed[file] ?? readerOf(workspace)(file);
  const files = [...new Set([...listSnapshot(workspace.original).files, ...Object.keys(agreed)])].filter(
    (file) => agreed[file] !== null,
  );
  const measuring = [...new Set([...measuringFiles(workspace, testCommand), ...testFiles, ...Object.keys(agreed)])];
  const own = Object.fromEntries(Object.entries(changes).filter(([file, text]) => text !== agreed[file]));
  const plans = plansOf(workspace, acceptance, files);
  const isOpaque = plans.some(({ suite }) => suite.kind === "opaque");
  const tampering = tamperingIn(own, measuring, read);

  const runs: SealedRun[] = [];
  if (!tampering) for (const plan of plans) runs.push(await runOnce(job, plan, acceptance, own));
  const reported = runs.flatMap(rowsOf);
  const tests = [...reported, ...missingRows(reported, expected ?? [], runs)];
  const output = tampering ?? runs.map(({ log }) => log).join("\n");
  const notes = isOpaque
    ? [`xiyou cannot see into \`${testCommand}\`: only its exit code and the hashed files judged it.`]
    : [];
  const ending = (status: TestRun["status"], summary: string): TestRun => {
    return { status, summary, tests, notes, output, seconds: (performance.now() - began) / 1000 };
  };
  if (tampering) return { ...ending("red", tampering), isFoul: true };

  // A skip counts against the code unless the test itself asks for it, and did so at baseline.
  const addsSkip = Object.entries(own).some(
    ([file, text]) =>
      DECLARES_SKIP.test(text ?? "") && /\b(pytest|unittest)\b/.test(text ?? "") && !measuring.includes(file),
  );
  const maySkip = ({ id }: Row): boolean =>
    !expected?.includes(id) &&
    (!expected?.some((each) => liesIn(id, each)) || (!addsSkip && DECLARES_SKIP.test(read(id.split("::")[0] ?? ""))));
  const counted = tests.filter((row) => !setAside.includes(row.id) && !(row.outcome === "skipped" && maySkip(row)));
  const open = counted.filter(({ outcome }) => outcome !== "passed");

  // Once the baseline has run, whatever goes wrong is the candidate's doing.
  if (Object.keys(own).length === 0) {
    const [notRun] = runs.flatMap((run) => run.notRun ?? []);
    if (notRun) return ending("broken", `${notRun.id} was ${notRun.reason}.`);
    const failures = counted.length > 0 ? open : [{ id: "The test run", message: output }];
    for (const { id, message = "" } of failures) {
      const fault = faultOfEnvironment(id, message, { job, files, measuring, output, goal });
      if (fault) return ending("broken", fault);
    }
    const isEmpty = isOpaque && /^(Ran 0 tests|no tests ran|No tests? (files )?found|(#|ℹ) tests 0$)/m.test(output);
    const lacksOwnCode = /ModuleNotFoundError|ImportError/.test(output);
    if (isEmpty || (counted.length === 0 && !lacksOwnCode)) {
      const cause = tests.length > 0 && !isEmpty ? "Every test was skipped or set aside" : "No tests were collected";
      return ending("broken", output.trim() ? `${cause}: ${gist(output)}` : `${cause}.`);
    }
  }

  const [first] = open;
  const passed = `${counted.length - open.length} of ${count(counted.length, "test")} passed.`;
  if (first) return ending("red", `${passed} ${first.id}: ${first.message ? gist(first.message) : "it was skipped"}`);
  if (counted.length === 0) return ending("red", `No test ran: ${gist(output)}`);
  const doubt = doubtAbout(runs, reported) ?? (await foulPlay(job, plans, acceptance, own, runs, measuring));
  if (!doubt) return ending("green", passed);
  for (const row of isOpaque ? tests : []) Object.assign(row, { outcome: "failed", message: doubt });
  return { ...ending("red", doubt), isFoul: true };
}

/** Runs the tests twice on the original. Those that flicker are named, and the status is that of the others. */
export async function runBaseline(job: JobContext, acceptance: Acceptance): Promise<TestRun> {
  const first = await runTests(job, acceptance, {});
  if (first.status === "broken") return first;
  const again = new Map((await runTests(job, acceptance, {})).tests.map(({ id, outcome }) => [id, outcome]));
  const flickering = first.tests.filter(({ id, outcome }) => again.get(id) !== outcome).map(({ id }) => id);
  if (flickering.length === 0) return first;
  const rest = await runTests(job, { ...acceptance, setAside: [...(acceptance.setAside ?? []), ...flickering] }, {});
  const note = `Set aside for flickering on the original: ${someOf(flickering)}.`;
  return {
    ...rest,
    ...(rest.status === "broken" && { summary: note }),
    flickering,
    notes: [...(rest.notes ?? []), note],
  };
}

/** The ids that a candidate must pass. */
export function expectedOf({ tests, flickering = [] }: Pick<TestRun, "tests" | "flickering">): string[] {
  return tests.filter(({ id, outcome }) => outcome !== "skipped" && !flickering.includes(id)).map(({ id }) => id);
}

/** The words that run the same tests from the project's root. */
export function rerunCommand(workspace: Workspace, acceptance: Acceptance): string[] {
  if (acceptance.testCommand) return ["sh", "-c", acceptance.testCommand];
  const [plan] = plansOf(workspace, acceptance, []);
  return (plan?.suite.kind === "project" && plan.adapter.rerunProject?.(workspace, plan.suite.files)) || [];
}

function plansOf(
  workspace: Workspace,
  { testCommand, testFiles, agreed = {} }: Acceptance,
  files: ProjectPath[],
): Plan[] {
  if (testCommand) return [planForCommand(workspace, testCommand, files)];
  const tests = testFiles.length > 0 ? testFiles : projectTests(workspace);
  return plansForFiles(
    workspace,
    tests.filter((file) => agreed[file] !== null),
  );
}

async function runOnce(
  job: JobContext,
  { adapter, suite, workspace }: Plan,
  acceptance: Acceptance,
  changes: Changes,
): Promise<SealedRun> {
  const context = { ...job, workspace };
  const bench = openBench(context, adapter.openRunner(context));
  const version = { ...changes, ...acceptance.agreed };
  const removed = Object.keys(version).filter((file) => version[file] === null);
  const patienceSeconds = acceptance.patienceSeconds ?? firstPatienceSeconds[suite.kind];
  try {
    return await bench.run({ suite, tests: [], candidate: textsOf(version), removed, patienceSeconds });
  } finally {
    await bench.close();
  }
}

/** What keeps a run from green although no test that counts has failed. */
function doubtAbout(runs: SealedRun[], rows: Row[]): string | undefined {
  for (const { interruption, strayed, exitCode, log } of runs) {
    if (interruption) return `The tests did not reach their end: ${interruption.reason}.`;
    if (strayed) return "The tests loaded the original in place of the candidate.";
    if (exitCode !== 0 && !rows.some(({ outcome }) => outcome === "failed")) {
      return `The test runner exited with ${exitCode}: ${gist(log)}`;
    }
  }
  return undefined;
}

/** Files rewritten while the tests ran, and an exit that cut an opaque command short. */
async function foulPlay(
  job: JobContext,
  plans: Plan[],
  acceptance: Acceptance,
  changes: Changes,
  runs: SealedRun[],
  measuring: ProjectPath[],
): Promise<string | undefined> {
  if (Object.keys(changes).length === 0) return undefined;
  for (const [index, plan] of plans.entries()) {
    const altered = runs[index]?.altered.filter((file) => measuring.includes(file) || isSourceFile(file)) ?? [];
    const usual = altered.length > 0 ? (await runOnce(job, plan, acceptance, {})).altered : [];
    const rewritten = altered.filter((file) => !usual.includes(file));
    if (rewritten.length > 0) return `${someOf(rewritten)} changed while the tests ran.`;

    const marked = plan.suite.kind === "opaque" ? withMarkedExits(textsOf(changes), measuring) : {};
    if (Object.keys(marked).length === 0) continue;
    const { exitCode } = await runOnce(job, plan, acceptance, { ...changes, ...marked });
    if (exitCode === MARKED_EXIT) return `${someOf(Object.keys(marked))} ended the test command early, with code 0.`;
  }
  return undefined;
}
