import type { Gap } from "../../explore/types.ts";
import { layoutOf } from "../../languages/layout.ts";
import type { Range } from "../../languages/syntax/tree.ts";
import type { Sources } from "../../languages/types.ts";
import type { Step } from "../../rewrite/types.ts";

/** Where one edit lies before its step, and after it. */
interface Move {
  from: Range;
  to: Range;
}

/**
 * The steps, by id, whose own code holds a gap. A gap in a statement that no step wrote or replaced
 * counts against every step in its function.
 */
export function unreachedSteps(steps: Step[], gaps: Gap[], texts: Record<Gap["version"], Sources>): string[] {
  const unreached = new Set<Step>();
  for (const file of new Set(gaps.map((gap) => gap.file))) {
    const own = steps.filter((step) => step.file === file);
    const moves = own.map(movesOf);
    for (const version of ["original", "candidate"] as const) {
      const lines = layoutOf(file).logicalLines(texts[version][file] ?? "");
      const extents = own.map((_, index) =>
        extentAfter(version === "candidate" ? moves.slice(index) : undone(moves.slice(0, index + 1))),
      );
      for (const gap of gaps.filter((each) => each.file === file && each.version === version)) {
        const line = lines[gap.line - 1];
        const owners = own.filter((_, index) => line && extents[index]?.some((range) => meets(range, line)));
        for (const step of owners.length > 0 ? owners : own.filter((each) => touches(each, gap.scope)))
          unreached.add(step);
      }
    }
  }
  return steps.filter((step) => unreached.has(step)).map(({ id }) => id);
}

export function touches(step: Step, scope: string): boolean {
  return [step.scope, ...step.touches].some((name) => scope === name || (name !== "" && scope.startsWith(`${name}.`)));
}

function movesOf({ edits }: Step): Move[] {
  let grown = 0;
  return edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map(({ start, end, text }) => {
      const to = { start: start + grown, end: start + grown + text.length };
      grown = to.end - end;
      return { from: { start, end }, to };
    });
}

function undone(steps: Move[][]): Move[][] {
  return steps.toReversed().map((moves) => moves.map(({ from, to }) => ({ from: to, to: from })));
}

/** Where the first step's text is after the others. One that edits it may have moved it to anywhere that it wrote. */
function extentAfter([first = [], ...later]: Move[][]): Range[] {
  let extent = first.map(({ to }) => to);
  for (const moves of later) {
    const isEdited = extent.some(({ start, end }) => moves.some(({ from }) => from.start < end && start < from.end));
    const carried = extent.map((range) => carry(range, moves));
    extent = isEdited ? [...carried, ...moves.map(({ to }) => to)] : carried;
  }
  return extent;
}

/** What is inserted at either end of the range stays outside it. */
function carry({ start, end }: Range, moves: Move[]): Range {
  const past = (offset: number, last: Move | undefined): number =>
    last ? last.to.end + Math.max(0, offset - last.from.end) : offset;
  const beforeStart = moves.findLast(({ from }) => from.start < start || from.end <= start);
  const beforeEnd = moves.findLast(({ from }) => from.start < end);
  return { start: past(start, beforeStart), end: past(end, beforeEnd) };
}

/** An empty range stands for the character after it. */
function meets(one: Range, other: Range): boolean {
  return one.start < Math.max(other.end, other.start + 1) && other.start < Math.max(one.end, one.start + 1);
}
