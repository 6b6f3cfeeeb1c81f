import { UsageError } from "../../run/errors.ts";
import { isStackOverflow } from "../../run/machine-faults.ts";
import type { Node, Source } from "./tree.ts";

/** Every pass over a tree is recursive, so a much deeper one would overflow the stack. */
export const mostLevels: number = 500;

export class TooDeep extends UsageError {
  constructor() {
    super(`The code is nested more than ${mostLevels} levels deep. Split its longest expression or chain of branches.`);
  }
}

/** Builds a tree and links each node to its parent. Refuses one that is too deep. */
export function linkedTree(build: () => Source): Source {
  let source: Source;
  try {
    source = build();
  } catch (error) {
    throw isStackOverflow(error) ? new TooDeep() : error;
  }
  link(source.root, 0);
  return source;
}

function link(node: Node, level: number): void {
  if (level > mostLevels) throw new TooDeep();
  for (const child of node.children) {
    child.parent = node;
    link(child, level + 1);
  }
}
