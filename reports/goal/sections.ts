import type { DevelopRecord, GoalRecord, OptimizeRecord } from "../../src/goal/types.ts";
import { type Block, foldedAfter, type Line, list, paragraph, prose, type Span, table } from "../document.ts";
import { differences } from "../sections/verdict.ts";
import { clip, count } from "../text.ts";
import { duration, isOpen, passing, score, testRows, tones } from "./facts.ts";

/** Raw output, by its path from the work folder. */
export type Logs = Record<string, string>;

const shownOutput: number = 20_000;

function badge(outcome: keyof typeof tones): Span {
  return { badge: outcome === "missing" ? "did not run" : outcome, tone: tones[outcome] };
}

export function tests(record: DevelopRecord): Block[] {
  const { versions, baseline, final } = record;
  const rows = testRows(record);
  const head = ["Baseline", "End"];
  const totals: Line[][] = [
    ["Passed", passing(rows, "before"), passing(rows, "after")],
    ["Version", { code: versions.baseline }, { code: versions.delivered }],
    ["Time", duration(baseline.seconds), duration(final.seconds)],
  ];
  return [
    ...table(
      ["Test", ...head],
      rows.map(({ id, before, after }) => [{ code: id }, badge(before), badge(after)]),
    ),
    ...table(["In all", ...head], totals),
  ];
}

export function openFailures({ final }: DevelopRecord): Block[] {
  const open = final.tests.filter(({ outcome }) => isOpen(outcome));
  return foldedAfter(5, open, (some) =>
    some.flatMap(({ id, outcome, message }): Block[] => [
      { kind: "paragraph", text: [{ code: id }, " ", badge(outcome)] },
      ...(message ? [{ kind: "code", language: "text", text: clip(message, 2000) } satisfies Block] : []),
    ]),
  );
}

export function attempts(record: GoalRecord): Block[] {
  const results =
    record.workflow === "develop"
      ? record.attempts.map(({ passed, failed }) => (passed + failed > 0 ? `${passed} of ${passed + failed}` : "none"))
      : record.attempts.map((attempt) => score(attempt.score));
  const rows = record.attempts.map((attempt, index): Line[] => [
    { link: attempt.folder },
    badge(attempt.outcome),
    results[index] ?? "",
    `${duration(attempt.seconds)}, at ${duration(attempt.atSeconds)}`.replace(/(?<!,) /g, "\u00a0"),
    attempt.version,
    prose(attempt.summary),
  ]);
  const measure = record.workflow === "develop" ? "Passed" : "Score";
  return [
    paragraph(`Stopped: ${record.stoppedBecause}`),
    ...table(["Patch and raw output", "Outcome", measure, "Time", "Version", "Why"], rows),
  ];
}

/** What Bajie held against the attempts that were turned down. */
export function behaviourChanges({ attempts }: GoalRecord): Block[] {
  const caught = attempts.filter(({ counterexamples }) => counterexamples.length > 0);
  return foldedAfter(5, caught, (some) =>
    some.map(({ number, counterexamples }) => ({
      kind: "fold",
      title: `Attempt ${number}: ${count(counterexamples.length, "difference")}`,
      open: caught.length === 1,
      blocks: differences(counterexamples),
    })),
  );
}

export function rawOutput({ baseline, final }: GoalRecord, logs: Logs): Block[] {
  return Object.entries({ "At baseline": baseline, "At the end": final }).flatMap(([when, run]): Block[] => {
    const text = run && logs[run.log];
    if (!text) return [];
    const shown = text.length > shownOutput ? `…${text.slice(-shownOutput)}` : text;
    const blocks: Block[] = [{ kind: "code", language: "text", text: shown.trimEnd() }];
    return [{ kind: "fold", title: [`${when}, in `, { code: run.log }], open: false, blocks }];
  });
}

export function agreement(record: GoalRecord): Block[] {
  const { id, goal, bounds, terms, hashes } = record.agreement;
  const rows: Line[][] = [
    ["Goal", goal],
    ["Editable", codes(bounds.editable)],
    ["Files may be added", bounds.mayAdd ? "yes" : "no"],
    ["Files may be removed", bounds.mayRemove ? "yes" : "no"],
    ...(record.workflow === "develop" ? developTerms(record) : optimizeTerms(record)),
    ...(terms.testCommand ? [["Test command", { code: terms.testCommand }]] : []),
    ["Budget", terms.budget === undefined ? "none" : duration(terms.budget / 1000)],
    ["Agreement", { code: id }],
  ];
  const locked = Object.entries(hashes).map(([file, hash]): Line => [{ code: file }, ` ${hash.slice(0, 16)}`]);
  const title = `${count(locked.length, "locked file")}, with SHA-256`;
  const fold: Block = { kind: "fold", title, open: false, blocks: list(locked) };
  return [...table(["Term", "Agreed"], rows), ...(locked.length > 0 ? [fold] : [])];
}

function developTerms({ agreement: { terms } }: DevelopRecord): Line[][] {
  return [
    ...(terms.keep.length > 0 ? [["Must stay", codes(terms.keep)]] : []),
    ...terms.testChanges.map(({ file, change }): Line[] => [`Test file ${change}`, { code: file }]),
  ];
}

function optimizeTerms({ agreement: { terms } }: OptimizeRecord): Line[][] {
  const { ruler, target, sameBehaviour } = terms;
  const benchmarks = ruler.parts.map(({ command, weight, scale }): Line[] => [
    "Benchmark",
    [{ code: command }, weight === 1 && scale === 1 ? "" : ` × ${weight} ÷ ${scale}`],
  ]);
  return [
    ...benchmarks,
    ["Better is", ruler.maximize ? "higher" : "lower"],
    ["Target", target === undefined ? "none" : String(target)],
    ["Behaviour must stay", sameBehaviour ? "yes" : "waived"],
  ];
}

function codes(texts: string[]): Line {
  return texts.flatMap((code, index): Span[] => [index > 0 ? " " : "", { code }]);
}
