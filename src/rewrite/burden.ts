import { complexity, excess } from "../languages/syntax/complexity.ts";
import { repeatedRuns } from "../languages/syntax/duplication.ts";
import type { Node, Source } from "../languages/syntax/tree.ts";
import { functionsIn, statementCount } from "../languages/syntax/walk.ts";

const WEIGHTS = { complexity: 20, excess: 40, statement: 20, repeatedStatement: 20, indentation: 1 } as const;

/** A change must lift this much to be worth a reviewer's time. */
export const LEAST_GAIN: number = 10;

/**
 * How hard code is to read. It does not depend on layout, so formatting cannot unsettle a plan,
 * and every step lowers it, so a pass ends.
 */
export function burden(source: Source): number {
  const scores = functionsIn(source.root).map(({ node }) => complexity(node));
  const copies = new Set(repeatedRuns(source).flatMap((runs) => runs.slice(1).flat()));
  return (
    scores.reduce((sum, score) => sum + WEIGHTS.complexity * score + WEIGHTS.excess * excess(score), 0) +
    WEIGHTS.statement * statementCount([source.root]) +
    WEIGHTS.repeatedStatement * withNested(source.root, copies, false) +
    WEIGHTS.indentation * indentation(source.root, 0)
  );
}

function withNested(node: Node, copies: Set<Node>, isInside: boolean): number {
  const counts = isInside || copies.has(node);
  const own = Number(counts && node.parent?.kind === "block");
  return node.children.reduce((sum, child) => sum + withNested(child, copies, counts), own);
}

function indentation(node: Node, depth: number): number {
  const isBlock = node.kind === "block";
  const own = isBlock ? depth * node.statements.length : 0;
  return node.children.reduce((sum, child) => sum + indentation(child, depth + Number(isBlock)), own);
}
