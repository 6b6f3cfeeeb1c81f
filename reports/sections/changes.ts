import type { StructuredPatch } from "diff";
import type { Version } from "../../src/explore/types.ts";
import { COMPLEXITY_LIMIT } from "../../src/languages/syntax/complexity.ts";
import type { ProjectPath, Sources } from "../../src/languages/types.ts";
import { groupBy, sum } from "../../src/run/collections.ts";
import type { RunRecord, StepRecord } from "../../src/run/record.ts";
import { type Block, foldedAfter, type Line, paragraph, prose, type Span, table } from "../document.ts";
import { compare } from "../patch.ts";
import { count, number, place } from "../text.ts";
import { scopeName } from "./verdict.ts";

export interface Versions {
  original: Sources;
  result: Sources;
}

/** With more files than this, each starts folded. */
const openFiles: number = 3;
/** Past this many lines of diff a page is slow to open, and nobody reads it there. */
const diffLines: number = 10_000;

export function steps(record: RunRecord): Block[] {
  const byFile = [...groupBy(record.steps, (step) => step.file)];
  const ofFile = ([file, own]: [ProjectPath, StepRecord[]]): Block => {
    const kept = own.filter((step) => step.outcome === "kept");
    const unreached = kept.filter((step) => !step.reached).length;
    const title: Span[] = [{ code: file }, ` ${number(kept.length)} of ${count(own.length, "step")} kept `];
    if (unreached > 0) title.push({ badge: `${unreached} not reached by tests`, tone: "warn" });
    const blocks = table(["Line", "Function", "Step and why", "Outcome"], own.map(stepRow));
    return { kind: "fold", title, open: byFile.length <= openFiles, blocks };
  };
  return foldedAfter(15, byFile, (some) => some.map(ofFile));
}

function stepRow(step: StepRecord): Line[] {
  const why = [{ code: step.rule }, " ", ...prose(step.why)];
  return [String(step.line), scopeName(step.scope), why, outcome(step)];
}

function outcome({ outcome, reached, droppedBecause }: StepRecord): Line {
  if (outcome === "dropped") return [{ badge: "dropped", tone: "bad" }, " ", ...prose(droppedBecause ?? "")];
  return reached ? { badge: "kept", tone: "good" } : { badge: "kept, not reached by tests", tone: "warn" };
}

export function diff(record: { workflow: string; gaps: RunRecord["gaps"] }, { original, result }: Versions): Block[] {
  // A refactor's result may hold only the files that changed. Elsewhere, a missing file was deleted.
  const paths = Object.keys(record.workflow === "refactor" ? result : { ...original, ...result });
  const changed = paths.filter((path) => original[path] !== result[path]);
  const gaps = groupBy(record.gaps, (gap) => `${gap.version} ${gap.file}`);
  const unreached = (version: Version, path: ProjectPath): Set<number> =>
    new Set(gaps.get(`${version} ${path}`)?.map((gap) => gap.line));
  let room = diffLines;
  const folds = changed.map((path): Block => {
    const patch = compare(path, original[path] ?? "", result[path] ?? "");
    const size = sum(patch.hunks, (hunk) => hunk.lines.length);
    const fits = size <= room;
    if (fits) room -= size;
    const body: Block = fits
      ? { kind: "diff", patch, unreached: { before: unreached("original", path), after: unreached("candidate", path) } }
      : paragraph(`Left out to keep this page small.${record.workflow === "verify" ? "" : " See `changes.patch`."}`);
    const title = [{ code: path }, ` +${marked(patch, "+")} −${marked(patch, "-")}`];
    return { kind: "fold", title, open: changed.length <= openFiles && size <= 400, blocks: [body] };
  });
  return foldedAfter(15, folds, (some) => some);
}

function marked({ hunks }: StructuredPatch, mark: "+" | "-"): string {
  return number(sum(hunks, ({ lines }) => lines.filter((line) => line.startsWith(mark)).length));
}

export function leftovers(record: RunRecord): Block[] {
  if (record.leftovers.length === 0) return [];
  const rows = record.leftovers
    .toSorted((a, b) => b.complexity - a.complexity)
    .map((left) => [
      { code: place(left.file, left.line) },
      scopeName(left.scope),
      number(left.complexity),
      prose(left.reason),
    ]);
  const { length } = rows;
  return [
    paragraph(
      `${count(length, "function is", "functions are")} still above a complexity of ${COMPLEXITY_LIMIT}. This is work for a person or a model: check your own edit with \`xiyou verify\`, or hand one function over with \`--agent-command CMD --only FUNCTION\`. Lines are the original's.`,
    ),
    ...table(["Where", "Function", "Complexity", "Where to start"], rows),
  ];
}
