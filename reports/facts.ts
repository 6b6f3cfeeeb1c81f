import { join } from "node:path";
import type { Counterexample, Coverage, Gap } from "../src/explore/types.ts";
import type { GoalRecord } from "../src/goal/types.ts";
import type { Metrics, ProjectPath } from "../src/languages/types.ts";
import { groupBy, sum } from "../src/run/collections.ts";
import { totalCoverage } from "../src/run/coverage.ts";
import { pathWithin } from "../src/run/files.ts";
import type { RunRecord, Status, StepRecord } from "../src/run/record.ts";
import { change, count, number, ranges, share, shellCommand } from "./text.ts";

// What the terminal and the reports both say about a run, worked out once.

export type Tone = "good" | "warn" | "bad" | "plain";

export interface Verdict {
  title: string;
  tone: Tone;
  meaning: string;
}

const evidence: string = "This is evidence from running the code, not proof.";

export const verdicts: Record<Status, Verdict> = {
  delivered: { title: "Delivered", tone: "good", meaning: `No test found a difference in behaviour. ${evidence}` },
  same: { title: "Same", tone: "good", meaning: `No difference was found. ${evidence}` },
  passed: { title: "Passed", tone: "good", meaning: "The tests record what the code does today, right or wrong." },
  unchanged: { title: "Unchanged", tone: "plain", meaning: "The code is as it was, so there is nothing to apply." },
  unverified: { title: "Unverified", tone: "warn", meaning: "This is not a pass: the behaviour may have changed." },
  differs: { title: "Differs", tone: "bad", meaning: "A test passes on the original and fails on the candidate." },
  "needs-human": { title: "Needs a human", tone: "bad", meaning: "The goal was not met. Only verified code was kept." },
  failed: { title: "Failed", tone: "bad", meaning: "The result was judged, and is not good enough." },
  error: { title: "Error", tone: "bad", meaning: "The run could not finish. Only what had passed by then is kept." },
};

interface GapGroup {
  file: ProjectPath;
  scope: string;
  /** "lines 3-5, 9 of the original" */
  where: string;
  reason: string;
}

export function gapGroups({ gaps, workflow }: RunRecord): GapGroup[] {
  const groups = groupBy(gaps, (gap) => JSON.stringify([gap.file, gap.version, gap.scope, gap.kind, gap.reason]));
  return [...groups.values()].map((group) => {
    const [{ file, scope, version, kind, reason }] = group;
    const lines = group.map((gap: Gap) => gap.line);
    const several = new Set(lines).size > 1;
    const noun = { line: several ? "lines" : "line", branch: several ? "branches at lines" : "a branch at line" }[kind];
    const side = workflow === "pin" ? "" : ` of the ${version === "original" ? "original" : "new code"}`;
    return { file, scope, where: `${noun} ${ranges(lines)}${side}`, reason };
  });
}

/** A run that gave up is explained by its last attempt. */
export function counterexamples({ counterexamples, status, attempts }: RunRecord): Counterexample[] {
  if (counterexamples.length > 0 || status !== "needs-human") return counterexamples;
  return attempts.at(-1)?.counterexamples ?? [];
}

/** Failing tests that no counterexample explains, each with the first line of its message. */
export function failures(record: RunRecord): { id: string; message: string }[] {
  if (verdicts[record.status].tone !== "bad") return [];
  const explained = counterexamples(record).length > 0;
  return (record.failures ?? record.attempts.at(-1)?.failures ?? [])
    .filter(({ origin }) => origin === "project" || !explained)
    .map(({ id, message }) => ({ id, message: message.trim().split("\n")[0] ?? "" }));
}

/** What the names in a call stand for, where the language alone would not know them. */
export function callLegend(call: string): string | undefined {
  if (!/(?<![\w.])world\./.test(call)) return undefined;
  return "`world` stands for what surrounds the call: clock, files, environment, callbacks and stand-in objects. The saved test sets it up.";
}

export function survivors({ strength }: RunRecord): string[] {
  return (strength?.survivors ?? []).map(({ file, line, was, now }) => `${file}:${line}: \`${was}\` → \`${now}\``);
}

function keptSteps(record: RunRecord): StepRecord[] {
  return record.steps.filter((step) => step.outcome === "kept");
}

export function unreachedSteps(record: RunRecord): StepRecord[] {
  return keptSteps(record).filter((step) => !step.reached);
}

export function hasPatch({ workflow, files }: RunRecord | GoalRecord): boolean {
  return workflow !== "verify" && workflow !== "pin" && files.some((file) => file.originalHash !== file.resultHash);
}

/** Set when the code ran with more rights than the default. */
export function sandboxWarning({ sandbox }: Partial<Pick<RunRecord, "sandbox">>): string | undefined {
  if (!sandbox) return undefined;
  const { backend, widening } = sandbox;
  if (backend === "none") return "No sandbox (`--no-sandbox`): the code ran with your own files and network in reach.";
  const flags = [
    ...(widening.network ? [["--allow-network"]] : []),
    ...widening.read.map((path) => ["--allow-read", path]),
    ...widening.env.map((name) => ["--env", name]),
  ];
  if (flags.length === 0) return undefined;
  return `The sandbox was widened by ${flags.map((flag) => `\`${shellCommand(flag)}\``).join(", ")}.`;
}

export type Measure = Exclude<keyof Metrics, "functions">;

export function measured({ files }: RunRecord, measure: Measure): [before: number, after: number] {
  return [
    sum(files, (file) => file.metrics?.before[measure] ?? 0),
    sum(files, (file) => file.metrics?.after[measure] ?? 0),
  ];
}

/** Over the files that were measured; undefined when none was. */
export function wholeCoverage({ files }: RunRecord, side: "before" | "after"): Coverage | undefined {
  const all = files.flatMap((file) => file.coverage?.[side] ?? []);
  return all.length === 0 ? undefined : totalCoverage(all);
}

export interface Figure {
  label: string;
  value: string;
}

/** The few numbers that sum a run up. One that would only say "nothing" is left out. */
export function figures(record: RunRecord): Figure[] {
  const pinning = record.workflow === "pin";
  const coverage = pinning ? wholeCoverage(record, "before") : record.changed;
  const reach = (kind: keyof Coverage): [string, string | false] => [
    pinning ? `${kind} run` : `changed ${kind} run`,
    !!coverage?.[kind].total && `${number(coverage[kind].reached)} of ${number(coverage[kind].total)}`,
  ];
  const trend = (measure: Measure): string | false =>
    measured(record, measure).some(Boolean) && change(...measured(record, measure));
  const { generated, project } = record.tests;
  const all: [string, string | false][] = [
    ["steps kept", record.steps.length > 0 && `${number(keptSteps(record).length)} of ${number(record.steps.length)}`],
    ["complexity", trend("complexity")],
    ["duplicated lines", trend("duplicatedLines")],
    ["left to do", record.leftovers.length > 0 && count(record.leftovers.length, "function")],
    reach("lines"),
    reach("branches"),
    ["inputs tried", record.inputsTried > 0 && number(record.inputsTried)],
    ["tests passed", generated + project > 0 && number(generated + project)],
    [
      "seeded faults caught",
      !!record.strength && share({ reached: record.strength.caught, total: record.strength.seeded }),
    ],
  ];
  return all.flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

export function subject({ files }: RunRecord): string {
  return files.length === 1 && files[0] ? files[0].path : count(files.length, "file");
}

export function applyCommand(workDir: string): string {
  return shellCommand(["xiyou", "apply", "--work-dir", workDir]);
}

const KEPT_IN: string = "tests/pinned";

/** The suites find their support package beside them, so the folder is copied whole. */
export function copyCommand(workDir: string, root: string): string {
  const into = join(root, KEPT_IN);
  return `${shellCommand(["mkdir", "-p", into])} && ${shellCommand(["cp", "-R", `${join(workDir, "tests")}/.`, into])}`;
}

/** Runs the copied tests from the project's root. No JavaScript runner finds them by itself. */
export function keptTestsCommand({ root, workDir, recheck }: RunRecord): string {
  const saved = join(pathWithin(root, workDir) ?? workDir, "tests");
  const moved = (word: string): string =>
    `${word}/`.startsWith(`${saved}/`) ? KEPT_IN + word.slice(saved.length) : word;
  return recheck.map(({ command }) => shellCommand(command.map(moved))).join(" && ");
}
