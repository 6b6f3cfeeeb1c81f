import { UsageError } from "../../run/errors.ts";
import { isStackOverflow } from "../../run/machine-faults.ts";
import type { Node, Source } from "./tree.ts";

/** Every pass over a tree is recursive, so a much deeper one would overflow the stack. */
const mostLevels: number = 500;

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

/**
 * For a native parser, whose overflow would end the process. Brackets in strings and comments count too,
 * so the bar is far above the limit.
 */
export function checkBrackets(text: string): void {
  let open = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === "(" || character === "[" || character === "{") open++;
    else if (open > 0 && (character === ")" || character === "]" || character === "}")) open--;
    if (open > 6 * mostLevels) throw new TooDeep();
  }
}
