import { complexityOf } from "../../languages/syntax/complexity.ts";
import { lineEnd, startsLine } from "../../languages/syntax/lines.ts";
import { fullEnd } from "../../languages/syntax/passage.ts";
import type { Block, FunctionNode, Node, Range, Source, Statement } from "../../languages/syntax/tree.ts";
import { commentsIn, isChained, statementCount, walk } from "../../languages/syntax/walk.ts";

const LONGEST_RUN = 14;
const FEWEST_STATEMENTS = 3;

/** Neighbouring statements that might be worth a name. */
export interface Region {
  statements: Statement[];
  block: Block;
  /** How many structures lie around it. */
  depth: number;
  /** What it adds to its function's complexity, and what it would count by itself. */
  inPlace: number;
  alone: number;
  /** The comment lines right above it. */
  heading: Range[];
  /** Whether the author drew a line there: by a block's edge, a blank line or a comment. */
  startsAtEdge: boolean;
  endsAtEdge: boolean;
  /** How many such lines it runs across. */
  crossings: number;
}

export function regionsOf(home: FunctionNode, source: Source): Region[] {
  const regions: Region[] = [];
  walk(home.body, (node) => {
    if (node.kind === "block") regions.push(...runsIn(node, depthOf(node, home), source, node === home.body));
    return node.kind !== "function" && node.kind !== "class";
  });
  return regions;
}

export function isWholeBlock({ statements, block }: Region): boolean {
  return statements.length === block.statements.length;
}

function runsIn(block: Block, depth: number, source: Source, isBody: boolean): Region[] {
  const all = block.statements.filter(
    (statement, index) =>
      !(isBody && index === 0 && statement.kind === "evaluate" && statement.value.kind === "literal"),
  );
  const gaps = all.map((statement) => gapBefore(statement, block, source));
  const isEdge = gaps.map(
    (gap, index) => index === 0 || /\n[ \t]*(\r?\n|#|\/\/)/.test(source.text.slice(gap.start, gap.end)),
  );
  const costs = all.map((statement) => ({
    inPlace: complexityOf([statement], depth),
    alone: complexityOf([statement]),
    size: statementCount([statement]),
  }));
  const regions: Region[] = [];
  for (const first of all.keys()) {
    const heading = headingIn(gaps[first] as Range, source);
    const sums = { inPlace: 0, alone: 0, size: 0, crossings: 0 };
    for (let last = first; last < all.length; last++) {
      for (const key of ["inPlace", "alone", "size"] as const) sums[key] += costs[last]?.[key] ?? 0;
      sums.crossings += Number(last > first && isEdge[last]);
      const isWhole = first === 0 && last === all.length - 1;
      if (sums.alone === 0 || sums.size < FEWEST_STATEMENTS || (isWhole ? isBody : last - first >= LONGEST_RUN))
        continue;
      const { inPlace, alone, crossings } = sums;
      const edges = { startsAtEdge: isEdge[first] ?? false, endsAtEdge: isEdge[last + 1] ?? true };
      regions.push({
        statements: all.slice(first, last + 1),
        block,
        depth,
        inPlace,
        alone,
        heading,
        crossings,
        ...edges,
      });
    }
  }
  return regions;
}

function gapBefore(statement: Statement, block: Block, source: Source): Range {
  const previous = block.statements[block.statements.indexOf(statement) - 1];
  return {
    start: Math.min(previous ? fullEnd(source, previous) : lineEnd(source.text, block.header.end), statement.start),
    end: statement.start,
  };
}

/** The comments that run right up to the end of the gap. One that a blank line sets off speaks of more. */
function headingIn(gap: Range, source: Source): Range[] {
  const heading: Range[] = [];
  for (const comment of commentsIn(source, gap).toReversed()) {
    const between = source.text.slice(comment.end, heading[0]?.start ?? gap.end);
    if (!startsLine(source.text, comment.start) || between.split("\n").length > 2) break;
    heading.unshift(comment);
  }
  return heading;
}

function depthOf(node: Node, home: FunctionNode): number {
  const { parent } = node;
  if (!parent || parent === home) return 0;
  // An `elif` is no deeper than its `if`.
  const nests =
    parent.kind === "if"
      ? !isChained(parent)
      : parent.kind === "loop" || parent.kind === "handler" || parent.kind === "match";
  return depthOf(parent, home) + Number(nests);
}
