import { join } from "node:path";
import type { GuardrailResult } from "../../judge/types.ts";
import { excess } from "../../languages/syntax/complexity.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import { rulesIn } from "../../rewrite/select-rules.ts";
import type { Leftover } from "../../rewrite/types.ts";
import { sum, uniqueBy } from "../../run/collections.ts";
import { totalCoverage } from "../../run/coverage.ts";
import { pathWithin } from "../../run/files.ts";
import type { Manifest } from "../../run/manifest.ts";
import { defaults, mindOf } from "../../run/options.ts";
import type { AttemptRecord, FileRecord, RunRecord, StepRecord } from "../../run/record.ts";
import { count, someOf } from "../../run/words.ts";
import { originOf } from "../../run/workspace/origin.ts";
import type { Stage } from "../agent.ts";
import { tokensSpent } from "../models/tokens.ts";
import { attemptFolder, attemptsOf, type History, isDelivered } from "./history.ts";
import { projectTestCommands, savedTestCommands, toolchainsOf } from "./toolchains.ts";

export interface Outcome {
  manifest: Manifest;
  histories: History[];
  files: FileRecord[];
  guardrails: GuardrailResult[];
  hasTests: boolean;
  /** From the run of all batches together, in which a test that they share counts once. */
  projectTestsPassed?: number;
  seconds: number;
  /** Why a model stopped the run before its end. */
  outage?: string;
}

/** The first of these that any batch has is the run's. */
const precedence: History["status"][] = ["needs-human", "delivered", "unverified", "unchanged"];

export function buildRecord(outcome: Outcome, { workspace, sandbox, work }: Stage): RunRecord {
  const { manifest, histories, files, guardrails, seconds, outage } = outcome;
  const { id, startedAt, root, workDir, rules, options } = manifest;
  const status = precedence.find((each) => histories.some((history) => history.status === each)) ?? "unchanged";
  // Once code is delivered, the figures are about that code. The notes tell of the files that were left.
  const delivers = histories.some((history) => history.kept);
  const telling = histories.flatMap(
    (history) => (delivers ? history.kept : history.status !== "unchanged" && history.telling) || [],
  );
  const judgements = telling.flatMap((round) => round.judgement ?? []);
  const languages = Object.keys(manifest.hashes).map((file) => languageOf(file)?.name);
  const steps = histories.flatMap(stepsOf);
  const attempts = histories.flatMap((history) => attemptRecords(history, histories.length === 1));
  return {
    formatVersion: 1,
    id,
    workflow: "refactor",
    status: outage ? "error" : status,
    summary: outage ? summariseOutage(outage, steps) : summarise(status, histories, steps, manifest),
    startedAt,
    seconds,
    root: originOf(root),
    workDir,
    mind: mindOf(options),
    tokens: tokensSpent(work.events),
    rules: rulesIn(rules, languages).map(({ name }) => name),
    seed: options.seed ?? defaults.seed,
    sandbox: { backend: sandbox.backend, widening: sandbox.widening },
    ...toolchainsOf(workspace, Object.keys(manifest.hashes)),
    files,
    steps,
    leftovers: histories.flatMap(leftoversOf),
    attempts,
    counterexamples: histories
      .filter((history) => history.status === "needs-human")
      .flatMap((history) => attemptsOf(history).at(-1)?.judgement?.counterexamples ?? []),
    changed: totalCoverage(judgements.map((judgement) => judgement.changed)),
    gaps: judgements.flatMap((judgement) => judgement.gaps),
    inputsTried: sum(
      telling.flatMap((round) => round.findings),
      (findings) => findings.inputsTried,
    ),
    tests: {
      generated: sum(judgements, ({ passed }) => passed.generated),
      project: outcome.projectTestsPassed ?? sum(judgements, ({ passed }) => passed.project),
      setAside: uniqueBy(
        judgements.flatMap((judgement) => judgement.setAside),
        ({ id }) => id,
      ),
    },
    guardrails,
    notes: [
      ...new Set([
        ...Object.values(manifest.skipped).map((fault) => `Skipped ${fault}`),
        ...(histories.length > 1 ? histories.flatMap(troubleOf) : []),
        ...judgements.flatMap((judgement) => judgement.notes),
        // Why a written test was refused matters most where its attempt was dropped for want of it.
        ...histories.flatMap(({ rounds }) =>
          rounds.flatMap(({ findings }) => findings.flatMap(({ notes = [] }) => notes)),
        ),
        ...histories.flatMap(({ batch, remarks = [] }) => remarks.map((remark) => `${someOf(batch.files)}: ${remark}`)),
      ]),
    ],
    recheck: recheckCommands(outcome, workspace, delivers),
  };
}

function summarise(
  status: History["status"],
  histories: History[],
  steps: StepRecord[],
  { skipped }: Manifest,
): string {
  const kept = steps.filter((step) => step.outcome === "kept");
  const unreached = kept.filter((step) => !step.reached).length;
  const filesThat = (wanted: History["status"]): string[] =>
    histories.filter((history) => history.status === wanted).flatMap(({ batch }) => batch.files);
  const left = filesThat("unverified").length + Object.keys(skipped).length;
  const alsoLeft = left > 0 ? ` ${count(left, "file")} could not be verified, and stayed unchanged.` : "";
  if (status === "unchanged") {
    const idle = histories.some(({ batch }) => batch.choices?.left.length)
      ? "No step was taken"
      : "Nothing was worth changing";
    const verdict = steps.length > 0 ? "Every step was dropped" : idle;
    return `${verdict} in ${someOf(filesThat(status))}.${alsoLeft}`;
  }
  if (status === "delivered") {
    const caveat = unreached > 0 ? `, but did not fully reach ${count(unreached, "step")}` : "";
    const byModel = kept.filter(({ rule }) => rule === "model").length;
    const share = byModel > 0 ? `, ${byModel} by the model` : "";
    return `Kept ${count(kept.length, "step")} in ${someOf(filesThat(status))}${share}. Tests found no difference${caveat}.${alsoLeft}`;
  }
  const [first = ""] = histories.filter((history) => history.status === status).flatMap(troubleOf);
  const others = histories.filter((history) => history.status === status).length - 1;
  const saved = kept.length > 0 ? ` ${count(kept.length, "other step")} passed.` : "";
  return `${first}${others > 0 ? ` The notes name ${count(others, "more file")}.` : ""}${saved}`;
}

function summariseOutage(outage: string, steps: StepRecord[]): string {
  const kept = steps.filter((step) => step.outcome === "kept").length;
  const saved = kept > 0 ? `Kept ${count(kept, "step")} that had passed` : "No step had passed";
  return `${saved} when the run stopped. ${outage.replaceAll("\n", " ")}`;
}

function troubleOf(history: History): string[] {
  const { status, fault, batch } = history;
  const attempts = attemptsOf(history);
  const reason = fault ?? attempts.at(-1)?.summary ?? "";
  if (batch.obstacle) return [`Nothing was rewritten: ${batch.obstacle}`];
  if (status === "unverified") return [`The rewrite of ${someOf(batch.files)} could not be verified. ${reason}`];
  if (status !== "needs-human") return [];
  return [`Gave up on ${someOf(batch.files)} after ${count(attempts.length, "attempt")}. ${reason}`];
}

/** The steps that were kept, and those of any round that were not. */
function stepsOf({ rounds, kept, fault, modelFault }: History): StepRecord[] {
  const records = new Map<string, StepRecord>();
  const lastAttempt = rounds.findLast((round) => !round.byModel)?.attempt;
  for (const round of rounds) {
    for (const step of round.steps) {
      const { edits: _, ...described } = step;
      const reached = round.judgement !== undefined && !round.unreached.includes(step.id);
      const isBlamed = round.blamed.includes(step.id);
      if (round === kept) records.set(step.id, { ...described, outcome: "kept", reached });
      else if (round.byModel) {
        const isWithdrawn = round.outcome === "kept" && !kept?.steps.some(({ id }) => id === step.id);
        const droppedBecause =
          round.outcome === "unverified"
            ? `No test reached all of it. ${round.summary}`
            : isBlamed
              ? round.summary
              : (fault ?? modelFault);
        if (isBlamed || isWithdrawn)
          records.set(step.id, {
            ...described,
            outcome: "dropped",
            reached: reached && round.outcome !== "unverified",
            droppedBecause,
          });
      }
      // A step of an earlier attempt that was not at fault has been planned again, or has been overtaken.
      else if (isBlamed || round.attempt === lastAttempt) {
        const droppedBecause =
          isBlamed && round.outcome === "unverified" ? "No test reached all of it." : (fault ?? round.summary);
        records.set(step.id, { ...described, outcome: "dropped", reached, droppedBecause });
      }
    }
  }
  return [...records.values()];
}

/** Wukong's list is about his own draft. Where that was not delivered, all the original's work is still to do. */
function leftoversOf({ kept, rounds, measurements }: History): Leftover[] {
  const last = kept ?? rounds.at(-1);
  if (last && (kept || last.outcome === "unchanged")) return last.leftovers;
  const reason = "This file stays as it was, because no rewrite of it passed the checks.";
  return Object.entries(measurements).flatMap(([file, { functions }]) =>
    functions
      .filter(({ complexity }) => excess(complexity) > 0)
      .map(({ name: scope, line, complexity }) => ({ file, scope, line, complexity, reason })),
  );
}

function attemptRecords(history: History, isOnlyBatch: boolean): AttemptRecord[] {
  return attemptsOf(history).map((round) => ({
    number: round.attempt,
    outcome: isDelivered(history, round) ? "kept" : round.outcome === "invalid" ? "invalid" : "rejected",
    summary: `${isOnlyBatch ? "" : `${someOf(history.batch.files)}: `}${(round.outcome === "kept" && !isDelivered(history, round) && (history.fault ?? history.modelFault)) || round.summary}`,
    counterexamples: round.judgement?.counterexamples ?? [],
    failures: round.judgement?.failures ?? [],
    folder: isDelivered(history, round) ? undefined : attemptFolder(history, round, isOnlyBatch),
  }));
}

function recheckCommands(outcome: Outcome, workspace: Stage["workspace"], delivers: boolean): RunRecord["recheck"] {
  const { root, workDir, options } = outcome.manifest;
  const inWorkDir = (name: string): string => join(pathWithin(root, workDir) ?? workDir, name);
  const { histories, hasTests } = outcome;
  const projectTests = [...new Set(histories.flatMap(({ batch }) => batch.projectTests))];
  const findings = histories.flatMap(({ telling, learnt }) => telling?.findings ?? learnt);
  const commands: [string, string[][]][] = [
    ["The patch fits the sources", delivers ? [["git", "apply", "--check", inWorkDir("changes.patch")]] : []],
    [
      "The saved tests pass, before the patch and after it",
      hasTests ? savedTestCommands(workspace, inWorkDir("tests"), findings) : [],
    ],
    ["The project's own tests, before the patch and after it", projectTestCommands(workspace, projectTests)],
    ["The project's test command", options.testCommand === undefined ? [] : [["sh", "-c", options.testCommand]]],
  ];
  return commands.flatMap(([purpose, all]) => all.map((command) => ({ purpose, command })));
}
