import { bajie } from "../../agents/bajie/index.ts";
import { canWriteTests } from "../../agents/bajie/propose-tests.ts";
import { readNote, useTool, writeNote } from "../../agents/tools.ts";
import { editableFiles } from "../../agents/wukong/goal/bounds.ts";
import { gist } from "../../judge/results.ts";
import { UsageError } from "../../run/errors.ts";
import { measuringFiles, projectTests, runBaseline } from "../acceptance/index.ts";
import { saveAgreement, watchFiles } from "../agreement.ts";
import { saveOutput } from "../attempt.ts";
import { clarify } from "../clarify.ts";
import type { Changes, DevelopTerms, TestRun } from "../types.ts";
import type { DevelopRun, DevelopState, Review, Update } from "./types.ts";

type Proposal = Pick<Review, "testFiles" | "testChanges" | "refused" | "proposed"> & { agreed: Changes };

/** How often Bajie is sent back, unasked, to mend tests of his own that cannot run. */
const mostRounds: number = 3;
const mostRowsShown: number = 40;

/** Bajie proposes the acceptance test, unless the user gave a command, and it runs on the original. */
export async function reviewTests(run: DevelopRun, state: DevelopState): Promise<Update> {
  const { master, manifest, given } = run;
  const { round: before = 0, corrections = [] } = state.review ?? {};
  const round = before + 1;
  const testCommand = given.test_command ?? undefined;
  await watchFiles(run, measuringFiles(master.stage.workspace, testCommand));
  const { agreed, ...proposal } = testCommand
    ? { agreed: {}, testFiles: [], testChanges: [], refused: [] }
    : await propose(run, state, round, corrections);
  const acceptance = { testCommand, testFiles: proposal.testFiles, agreed, goal: manifest.options.goal };
  const result = await useTool(master, "judge", [], ({ job }) => runBaseline(job, acceptance));
  const changes = await writeNote(master, `clarify/${round}/base`, agreed);
  const tests = await writeNote(master, `clarify/${round}/tests`, result);
  return { review: { ...proposal, testCommand, round, corrections, changes, tests } };
}

/** The user accepts the tests, or corrects them for another round. */
export async function confirmTests(run: DevelopRun, { review }: DevelopState): Promise<Update> {
  const { round, testCommand, testChanges, corrections } = review;
  const result = await readNote(run.master, review.tests);
  const corrected = (wish: string): Update => ({ review: { ...review, corrections: [...corrections, wish] } });
  if (result.status === "broken") {
    if (testChanges.length > 0 && round < mostRounds) return corrected(`The tests could not run: ${result.summary}`);
    const { log } = await saveOutput(run.master, "baseline", "tests.log", result);
    throw new UsageError(
      `The tests cannot run here, so there is no baseline. ${result.summary}\nTheir output is in ${run.manifest.workDir}/${log}.`,
    );
  }
  if (testCommand) return { review: { ...review, isAccepted: true } };

  const canWrite = canWriteTests(run.master);
  const answer = clarify(run, {
    id: round === 1 ? "tests" : `tests-${round}`,
    detail: shown(review, await readNote(run.master, review.changes), result),
    text: `Are these the acceptance test? ${canWrite ? "Say yes, or what Bajie should change." : "Say yes or no."}`,
    proposal: "yes",
  });
  if (/^(y|yes|true|ok|accept)[.!]?$/i.test(answer)) return { review: { ...review, isAccepted: true } };
  if (canWrite) return corrected(answer);
  throw new UsageError(
    "Bajie needs a model to change tests. Edit them yourself and run xiyou develop again, or give --test-command or --model.",
  );
}

/** Locks and hashes all that measures, and files the baseline. */
export async function agree(run: DevelopRun, { impact, review }: DevelopState): Promise<Update> {
  const { master, given } = run;
  const { keep, ...reach } = impact;
  const { testCommand, testFiles, testChanges, changes, tests } = review;
  const agreed = await readNote(master, changes);
  const baseline = await readNote(master, tests);
  const locked = [...measuringFiles(master.stage.workspace, testCommand), ...testFiles, ...Object.keys(agreed)];
  const terms: DevelopTerms = { testCommand, testFiles, testChanges, keep, budget: given.budget ?? undefined };
  await saveAgreement(run, { bounds: { ...reach, locked }, terms }, agreed);
  await saveOutput(master, "baseline", "tests.log", baseline);
  master.stage.events.emit({ type: "notice", message: `Baseline: ${baseline.status}. ${baseline.summary}` });
  const start = { best: { changes, tests }, draft: { changes, tests }, history: [] };
  if (baseline.status === "red") return start;
  return { ...start, ending: { status: "unchanged", because: "All tests passed at baseline." } };
}

async function propose(
  { master, manifest }: DevelopRun,
  { impact, review }: DevelopState,
  round: number,
  corrections: string[],
): Promise<Proposal> {
  const { workspace } = master.stage;
  const { paths, summary } = await master.call(bajie.proposeTests, {
    files: await editableFiles({ ...impact, locked: measuringFiles(workspace) }, workspace.original),
    goal: manifest.options.goal,
    testFiles: projectTests(workspace),
    round,
    corrections,
    previous: review?.proposed,
  });
  const { changes, testFiles, testChanges, refused } = paths;
  if (testFiles.length > 0)
    return { agreed: await readNote(master, changes), proposed: changes, testFiles, testChanges, refused };
  throw new UsageError(
    canWriteTests(master)
      ? `There is no acceptance test. ${[summary, ...refused].join(" ")} Write one, or give --test-command.`
      : "The project has no tests, and Bajie needs a model to write some. Write one, or give --test-command or --model.",
  );
}

/** The proposed files in full, then each test's result, the failing ones first. */
function shown({ testChanges, refused }: Review, agreed: Changes, result: TestRun): string[] {
  const files = testChanges.flatMap(({ file, change }) => [
    `${file} (${change})`,
    ...(agreed[file]?.trimEnd().split(/\r?\n/) ?? []).map((line) => `    ${line}`),
  ]);
  const rows = result.tests
    .toSorted((one, other) => Number(one.outcome === "passed") - Number(other.outcome === "passed"))
    .map(({ id, outcome, message }) => `  ${outcome.padEnd(7)} ${id}${message ? `: ${gist(message)}` : ""}`);
  return [
    ...files,
    ...refused.map((reason) => `Left out: ${reason}`),
    "On the code as it is:",
    ...rows.slice(0, mostRowsShown),
    ...(rows.length > mostRowsShown ? [`  and ${rows.length - mostRowsShown} more`] : []),
    ...(result.status === "green" ? ["All pass already. If you accept them, nothing will change."] : []),
  ];
}
