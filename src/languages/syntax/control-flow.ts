import type { Jump, Loop, Node } from "./tree.ts";
import { ungrouped, walk } from "./walk.ts";

/** Whether no path through this code reaches what follows it. */
export function alwaysLeaves(node: Node | undefined): boolean {
  switch (node?.kind) {
    case "jump":
      return true;
    case "block":
      return node.statements.some(alwaysLeaves);
    case "if":
      return alwaysLeaves(node.body) && alwaysLeaves(node.otherwise);
    case "try": {
      const succeeding = alwaysLeaves(node.body) || alwaysLeaves(node.otherwise);
      const failing = node.handlers.every(({ body, isGroup }) => !isGroup && alwaysLeaves(body));
      return alwaysLeaves(node.cleanup) || (succeeding && failing);
    }
    case "match":
      return node.cases.some(({ matchesAll }) => matchesAll) && node.cases.every(({ body }) => alwaysLeaves(body));
    case "loop":
      return (isEndless(node) || alwaysLeaves(node.otherwise)) && !breaks(node);
    default:
      // Also a `with`, whatever its body does: its manager may swallow an exception.
      return false;
  }
}

/** The jump that does just what running off this statement's end does, if it is in tail position. */
export function tailExit(node: Node): "return" | "continue" | undefined {
  const { parent } = node;
  switch (parent?.kind) {
    case "function":
      return "return";
    case "block":
      return parent.statements.at(-1) === node ? tailExit(parent) : undefined;
    case "loop":
      return parent.body === node ? "continue" : tailExit(parent);
    case "try":
      // A jump would skip the `else`, and from a `finally` it would swallow the exception.
      return parent.cleanup === node || (parent.body === node && parent.otherwise) ? undefined : tailExit(parent);
    case "handler":
      return parent.isGroup ? undefined : tailExit(parent);
    case "if":
    case "with":
    case "match":
    case "case":
      return tailExit(parent);
    default:
      return undefined;
  }
}

/** The returns, breaks and continues in this code that land outside it. */
export function escapingJumps(nodes: Node[]): Jump[] {
  const jumps: Jump[] = [];
  for (const root of nodes) {
    walk(root, (node) => {
      if (node.kind === "jump" && node.form !== "raise") jumps.push(node);
      if (node.kind !== "loop") return node.kind !== "function";
      jumps.push(...escapingJumps([node.body]).filter(({ form }) => form === "return"));
      jumps.push(...escapingJumps(node.otherwise ? [node.otherwise] : []));
      return false;
    });
  }
  return jumps;
}

export function isEndless({ target, head }: Loop): boolean {
  const test = ungrouped(head);
  return !target && test.kind === "literal" && /^(true|1)$/i.test(test.text);
}

function breaks(loop: Loop): boolean {
  return escapingJumps([loop.body]).some(({ form }) => form === "break");
}
