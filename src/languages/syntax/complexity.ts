import { remembered } from "../../run/remember.ts";
import type { FunctionNode, If, Node } from "./tree.ts";

/** A function above this is hard to follow. */
export const COMPLEXITY_LIMIT: number = 15;

/** Cognitive complexity, after SonarSource's definition. Recursion is not counted. */
export const complexity: (node: FunctionNode) => number = remembered((node) => cost(node.body, 0));

export function excess(score: number): number {
  return Math.max(0, score - COMPLEXITY_LIMIT);
}

/** What these nodes add to a function when they lie `depth` structures deep. */
export function complexityOf(nodes: Node[], depth: number = 0): number {
  let sum = 0;
  for (const node of nodes) sum += cost(node, depth);
  return sum;
}

function cost(node: Node, depth: number): number {
  switch (node.kind) {
    case "if":
      return depth + branchCost(node, depth);
    case "loop": {
      const otherwise = node.otherwise ? 1 + cost(node.otherwise, depth + 1) : 0;
      return (
        1 +
        depth +
        complexityOf([node.head, node.init ?? [], node.step ?? []].flat(), depth) +
        cost(node.body, depth + 1) +
        otherwise
      );
    }
    case "conditional":
    case "handler":
    case "match":
      return 1 + depth + complexityOf(node.children, depth + 1);
    case "clause":
    case "logical":
      return 1 + complexityOf(node.children, depth);
    case "function":
      return node.form ? 0 : complexityOf(node.children, depth + 1);
    case "lambda":
      return complexityOf(node.children, depth + 1);
    default:
      return complexityOf(node.children, depth);
  }
}

function branchCost({ test, body, otherwise }: If, depth: number): number {
  const own = 1 + cost(test, depth) + cost(body, depth + 1);
  if (!otherwise) return own;
  return own + (otherwise.kind === "if" ? branchCost(otherwise, depth) : 1 + cost(otherwise, depth + 1));
}
