import { join } from "node:path";
import type { Counterexample, Coverage, Findings, Gap, Tally } from "../explore/types.ts";
import { NEW_VERSION } from "../languages/probing/endings.ts";
import type { TestRunner } from "../languages/test-runner.ts";
import { sum } from "../run/collections.ts";
import { readIfPresent } from "../run/files.ts";
import { count, someOf } from "../run/words.ts";
import type { Comparison } from "./compare.ts";
import { gist } from "./results.ts";
import type { FileVerdict, Judgement, JudgeRequest, TestFailure } from "./types.ts";

interface Evidence {
  request: JudgeRequest;
  runner: TestRunner;
  generated: Comparison;
  project: Comparison;
  /** Those that are still open. */
  gaps: Gap[];
}

/** `differs` needs a failing test. `same` needs there to be no doubt at all. */
export function verdict(evidence: Evidence): Judgement {
  const { request, runner, generated, project, gaps } = evidence;
  const failures = [...generated.failures, ...project.failures];
  const failedIds = generated.failures.map(({ id }) => id);
  const counterexamples = request.findings.flatMap((each) =>
    claimsOf(each).filter(({ test }) => isAmong(failedIds, runner, each, test)),
  );
  const changed = changedCoverage(request.findings, gaps);
  const doubts = failures.length > 0 ? [] : doubtsIn(evidence, changed);
  const passed = { generated: generated.passed.length, project: project.passed.length };
  const [failure] = failures;
  return {
    status: failure ? "differs" : doubts.length > 0 ? "unverified" : "same",
    summary: failure ? difference(failure, counterexamples[0]) : (doubts[0] ?? agreement(request, passed, changed)),
    counterexamples,
    failures,
    verdicts: request.findings.map((findings) => verdictOn(findings, evidence, counterexamples)),
    setAside: [...generated.setAside, ...project.setAside],
    gaps,
    lacksOnlyReach: doubts.length === 1 && gaps.length > 0 && changed.lines.reached > 0,
    missingNames: [...generated.missingNames, ...project.missingNames],
    changed,
    notes: [...doubts.filter((doubt) => doubt !== unreached(gaps)), ...remarks(evidence)],
    passed,
    log: [generated.log, project.log].filter(Boolean).join("\n"),
  };
}

export function claimsOf({ counterexample, further = [] }: Findings): Counterexample[] {
  return counterexample ? [counterexample, ...further] : [];
}

function verdictOn(findings: Findings, evidence: Evidence, confirmed: Counterexample[]): FileVerdict {
  const { request, runner, generated, project } = evidence;
  const differences = claimsOf(findings).filter((claim) => confirmed.includes(claim));
  const gaps = findings.gaps.filter((gap) => evidence.gaps.includes(gap));
  const changed = changedCoverage([findings], gaps);
  const failedIds = generated.failures.map(({ id }) => id);
  const unclaimed = findings.testNames.filter(
    (name) => isAmong(failedIds, runner, findings, name) && !differences.some(({ test }) => test === name),
  );
  // Plain `verify` stops at a difference in any file, and so has no word on the others.
  const wasCutShort = !request.isGate && failedIds.length > 0;
  const doubts = wasCutShort
    ? differences.length > 0
      ? []
      : ["Its tests were not run: a difference was already shown."]
    : [
        ...doubtsAbout(findings, evidence, differences),
        ...unclaimed.map((name) => `The generated test ${name} fails on the candidate.`),
        ...(findings.inputsTried > 0 ? [...generated.doubts, ...project.doubts] : []),
      ];
  const status = differences.length > 0 ? "differs" : doubts.length + gaps.length > 0 ? "unverified" : "same";
  return { file: findings.file, status, differences, gaps, doubts, changed };
}

function doubtsIn(evidence: Evidence, changed: Coverage): string[] {
  const { request, generated, project, gaps } = evidence;
  const unexamined = Object.keys(request.candidate).filter(
    (file) => !request.findings.some((each) => each.file === file),
  );
  return [
    ...request.findings.flatMap((findings) => doubtsAbout(findings, evidence)),
    ...unexamined.map((file) => `${file} was changed, but not examined.`),
    ...generated.doubts,
    ...project.doubts,
    ...(gaps.length > 0 ? [unreached(gaps)] : []),
    ...(gaps.length === 0 && changed.lines.total > 0 && changed.lines.reached === 0 ? ["No changed line ran."] : []),
  ];
}

function doubtsAbout(
  findings: Findings,
  { request, runner, generated, project }: Evidence,
  confirmed: Counterexample[] = [],
): string[] {
  const { file, loadFailure, testNames, tests } = findings;
  if (loadFailure?.startsWith(NEW_VERSION)) return [`${file}: ${loadFailure}`];
  if (loadFailure) return [`The original ${file} could not be loaded: ${gist(loadFailure)}`];
  const doubts = findings.doubts.map((doubt) => `${file}: ${doubt}`);
  for (const { call } of claimsOf(findings).filter((claim) => !confirmed.includes(claim)))
    doubts.push(`${call} seemed to differ, but its test did not confirm that.`);

  const reported = [...generated.passed, ...[...generated.setAside, ...generated.failures].map(({ id }) => id)];
  const missing = testNames.filter((name) => !isAmong(reported, runner, findings, name));
  if (missing.length > 0) doubts.push(`${count(missing.length, "generated test")} for ${file} did not run.`);
  const passes = testNames.some((name) => isAmong(generated.passed, runner, findings, name));
  // A file that held no code has no test of its own. Like an added one, it is run by the tests of its new users.
  const isNew =
    testNames.length === 0 && findings.coverage.original.lines.total === 0 && generated.firstExecuted.includes(file);
  const isShown = isNew || (passes && generated.executed.includes(file)) || project.executed.includes(file);
  const needsShowing = Object.keys(request.candidate).length === 0 || findings.changed.lines.total > 0;
  if (needsShowing && !isShown && confirmed.length === 0) doubts.push(`No passing test was seen to run ${file}.`);

  // The judge runs the tests as Bajie wrote them, so the saved ones must be those.
  const edited = tests.filter(({ path, text }) => readIfPresent(join(request.testsFolder, path)) !== text);
  return [...doubts, ...edited.map(({ path }) => `The saved ${path} is not the test that was judged.`)];
}

export function isAmong(ids: string[], runner: TestRunner, findings: Findings, name: string): boolean {
  const suites = runner.suitesAmong(findings.tests);
  return ids.some((id) => {
    const parts = id.replace(/\[.*/s, "").split("::");
    return suites.includes(parts[0] ?? "") && parts.at(-1) === name;
  });
}

export function changedCoverage(findings: Findings[], open: Gap[]): Coverage {
  const tally = (measure: keyof Coverage, kind: Gap["kind"]): Tally => {
    const whole = { reached: 0, total: 0 };
    for (const { gaps, changed } of findings) {
      const { reached, total } = changed[measure];
      const closed = gaps.filter((gap) => !open.includes(gap));
      // A gap can stand for a line and its branches together.
      const isWhole = closed.length > 0 && closed.length === gaps.length;
      whole.reached += isWhole ? total : Math.min(total, reached + closed.filter((gap) => gap.kind === kind).length);
      whole.total += total;
    }
    return whole;
  };
  return { lines: tally("lines", "line"), branches: tally("branches", "branch") };
}

function remarks({ request, runner, generated, project }: Evidence): string[] {
  const { testCommand, findings, candidate } = request;
  const isOpaque = testCommand !== undefined && runner.suiteForCommand(testCommand).kind === "opaque";
  const unseen = Object.keys(candidate).filter((file) => !project.executed.includes(file));
  const notes = findings.flatMap(({ file, masked }) =>
    masked.length > 0
      ? `Not compared in ${file}, as it varies between runs of the original: ${masked.join("; ")}.`
      : [],
  );
  if (isOpaque)
    notes.push(`xiyou cannot see into \`${testCommand}\`: only its exit code and the hashed files judged it.`);
  else if (project.passed.length > 0 && project.failures.length === 0 && unseen.length > 0) {
    notes.push(`The project's tests were not seen to run ${unseen.join(", ")}.`);
  }
  return [...notes, ...findings.flatMap((each) => each.notes ?? []), ...generated.notes, ...project.notes];
}

export function difference(failure: TestFailure, counterexample?: Counterexample): string {
  if (!counterexample)
    return `${failure.id} passes on the original and fails on the candidate: ${gist(failure.message)}`;
  const call = counterexample.call.trim().split("\n").at(-1);
  return `The versions differ in ${counterexample.aspect}, for ${call}.`;
}

function unreached(gaps: Gap[]): string {
  const places = [...new Set(gaps.map(({ file, line, version }) => `${file}:${line} (${version})`))];
  return `No difference was found, but changed code was not reached: ${someOf(places)}.`;
}

function agreement(request: JudgeRequest, passed: Judgement["passed"], { lines }: Coverage): string {
  const tests = count(passed.generated + passed.project, "test");
  if (Object.keys(request.candidate).length === 0) return `${tests} passed on the original.`;
  const inputs = count(
    sum(request.findings, ({ inputsTried }) => inputsTried),
    "input",
  );
  const reach =
    lines.total === 0
      ? "nothing that runs was changed"
      : `${lines.reached} of ${count(lines.total, "changed line")} ran`;
  return `No difference was found in ${inputs} and ${tests}; ${reach}.`;
}
