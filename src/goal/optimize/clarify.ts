import { useTool, writeNote } from "../../agents/tools.ts";
import { editableFiles, isEditable } from "../../agents/wukong/goal/bounds.ts";
import { versionOf } from "../../agents/wukong/goal/changes.ts";
import { inSeconds } from "../../run/duration.ts";
import { UsageError } from "../../run/errors.ts";
import { count, someOf } from "../../run/words.ts";
import { expectedOf, measuringFiles, projectTests, runBaseline } from "../acceptance/index.ts";
import { saveAgreement, savedAgreement, watchFiles } from "../agreement.ts";
import { saveOutput } from "../attempt.ts";
import { clarifyEditable, clarifyTerm } from "../clarify.ts";
import type { Clock } from "../clock.ts";
import { benchmarkFiles } from "../ruler/index.ts";
import type { OptimizeTerms } from "../types.ts";
import { measureAs, shown } from "./scores.ts";
import type { OptimizeRun, OptimizeState, Update } from "./state.ts";
import { timeForAttempts, whyStop } from "./stop.ts";

/** In milliseconds. Start-up may have spent a small budget, and the baseline still gets a moment. */
const baselineTime = { least: 3000, usual: 20 * 60_000 };

/** The ruler is fixed before anything is measured. */
export async function agreeOnRuler(run: OptimizeRun): Update {
  const text = "Which command measures it? The last number that it prints is the score.";
  const parts = clarifyTerm(run, { id: "benchmark", text });
  const maximize = isInterview(run)
    ? clarifyTerm(run, { id: "maximize", text: "Is a higher score better?", proposal: "no" })
    : (run.given.maximize ?? false);
  return { ruler: { parts, maximize } };
}

export async function takeBaseline(run: OptimizeRun, { ruler }: OptimizeState, clock: Clock): Update {
  const { master, given } = run;
  await watchFiles(run, benchmarkFiles(master.stage.workspace, ruler));
  const budget = given.budget ?? baselineTime.usual;
  const deadline = Date.now() + Math.max(budget - clock(), baselineTime.least);
  const measured = await measureAs(master, ruler, {}, { deadline });
  if (measured.interrupted)
    throw new UsageError(
      `The budget of ${inSeconds(budget)} s ran out before the benchmark had finished once on the original. Raise --budget.`,
    );
  if (measured.score === null) throw new UsageError(`The original gave no baseline. ${measured.fault}`);
  const { score, samples, seconds } = measured;
  const message = `Baseline: ${shown(score)}, the median of ${count(samples.length, "run")}.`;
  master.stage.events.emit({ type: "notice", message });
  const baseline = await writeNote(master, "baseline", await saveOutput(master, "baseline", "benchmark.log", measured));
  const original = { number: 0, version: versionOf({}), score };
  // A clear gain shows within seven turns of each version.
  const reserve = (14 * 1000 * seconds) / samples.length;
  return { baseline, original, best: original, reserve, attempts: [], versions: [], final: null, notes: [] };
}

/** With the baseline in view: the target, the editable files and the budget. */
export async function agreeOnTerms(run: OptimizeRun, { ruler, original }: OptimizeState): Update {
  const { workspace } = run.master.stage;
  const { given, manifest } = run;
  const text = `The baseline is ${shown(original.score)}, and ${ruler.maximize ? "higher" : "lower"} is better. What is the target?`;
  const target = clarifyTerm(run, { id: "target", text, proposal: "none" }) ?? undefined;
  const editable = await clarifyEditable(run, given.may_add ?? false);
  const budget = clarifyTerm(run, { id: "budget", text: "How long may the whole run take?", proposal: "20m" });
  if (budget === null) throw new UsageError("budget: optimize needs one. Give a time such as 20m.");
  const sameBehaviour = isInterview(run)
    ? clarifyTerm(run, { id: "same_behaviour", text: "Must the behaviour stay the same?", proposal: "yes" })
    : (given.same_behaviour ?? true);

  const testCommand = given.test_command ?? manifest.options.testCommand;
  const locked = [
    ...benchmarkFiles(workspace, ruler, (file) => isEditable({ editable, locked: [] }, file)),
    ...measuringFiles(workspace, testCommand),
  ];
  const bounds = { editable, locked, mayAdd: given.may_add ?? true, mayRemove: given.may_remove ?? false };
  if ((await editableFiles(bounds, workspace.original)).length === 0) {
    throw new UsageError(
      `editable: ${someOf(editable)} names only the benchmark, its data or the tests, which may not change. Name the code that they measure.`,
    );
  }
  await saveAgreement<OptimizeTerms>(run, { bounds, terms: { ruler, target, budget, testCommand, sameBehaviour } });
  return {};
}

/** Learns which tests the original passes. Every attempt must pass those. */
export async function testBaseline(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const { terms } = await savedAgreement<OptimizeTerms>(run);
  const deadline = Date.now() + timeForAttempts(terms, state, clock());
  const found = await run.master.until(deadline, (master) => passingTests({ ...run, master }, terms));
  for (const message of found?.notes ?? []) run.master.stage.events.emit({ type: "notice", message });
  return { tests: null, ...found, stop: whyStop(terms, run.manifest.options, state, clock(), !found) };
}

async function passingTests({ master }: OptimizeRun, { testCommand }: OptimizeTerms): Update {
  const testFiles = testCommand ? [] : projectTests(master.stage.workspace);
  if (!testCommand && testFiles.length === 0) return { notes: ["The project has no tests for an attempt to pass."] };
  const result = await useTool(master, "judge", [], ({ job }) => runBaseline(job, { testCommand, testFiles }));
  const { status, summary, tests, seconds, flickering = [], notes = [] } = result;
  const failing = tests.filter(({ outcome }) => outcome === "failed" || outcome === "missing").map(({ id }) => id);
  const expected = expectedOf(result).filter((id) => !failing.includes(id));
  if (testCommand && status !== "green") {
    throw new UsageError(`The original does not pass \`${testCommand}\`, so no attempt could be kept. ${summary}`);
  }
  if (status === "broken" || expected.length === 0) {
    return { notes: [`The project's tests judged nothing, as they do not pass on the original. ${summary}`] };
  }
  const setAside = [...failing, ...flickering];
  const acceptance = { testCommand, testFiles, setAside, patienceSeconds: Math.ceil(10 + 10 * seconds) };
  return {
    tests: await writeNote(master, "tests", { acceptance, expected }),
    notes: [...notes, ...(failing.length > 0 ? [`Set aside for failing on the original: ${someOf(failing)}.`] : [])],
  };
}

/** Whoever names the benchmark by a flag or a file leaves the switches at their defaults by not naming them. */
function isInterview({ manifest: { options } }: OptimizeRun): boolean {
  return options.benchmark === undefined && options.agreement === undefined;
}
