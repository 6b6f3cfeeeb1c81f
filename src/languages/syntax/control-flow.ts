import { remembered } from "../../run/remember.ts";
import type { Jump, Loop, Node } from "./tree.ts";
import { ungrouped } from "./walk.ts";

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
    case "match": {
      if (!node.cases.some(({ matchesAll }) => matchesAll)) return false;
      if (!node.fallsThrough) return node.cases.every(({ body }) => alwaysLeaves(body));
      return !breaks(node.cases) && alwaysLeaves(node.cases.at(-1)?.body);
    }
    case "loop":
      return (isEndless(node) || alwaysLeaves(node.otherwise)) && !breaks([node.body]);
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
      // A hoisted function does not run where it stands.
      return parent.statements.findLast((each) => each.kind !== "function" || !each.form) === node
        ? tailExit(parent)
        : undefined;
    case "loop":
      return parent.body === node ? "continue" : tailExit(parent);
    case "try":
      // A jump would skip the `else`, and from a `finally` it would swallow the exception.
      return parent.cleanup === node || (parent.body === node && parent.otherwise) ? undefined : tailExit(parent);
    case "handler":
      return parent.isGroup ? undefined : tailExit(parent);
    case "match":
      return parent.fallsThrough && parent.cases.at(-1) !== node ? undefined : tailExit(parent);
    case "if":
    case "with":
    case "case":
      return tailExit(parent);
    default:
      return undefined;
  }
}

/** The returns, breaks and continues in this code that land outside it. */
export function escapingJumps(nodes: Node[]): Jump[] {
  return nodes.flatMap((node) => (node.parent?.kind === "block" ? leavingStatement(node) : leaving(node)));
}

function leaving(node: Node): Jump[] {
  if (node.kind === "jump") return node.form === "raise" ? [] : [node];
  if (!/^(block|if|loop|try|handler|with|match|case|class)$/.test(node.kind)) return [];
  return node.children.flatMap((child) => escapingJumps([child]).filter((jump) => !takes(node, child, jump)));
}

const leavingStatement = remembered(leaving);

/** The loop, `switch` or labelled statement that a `break` or `continue` belongs to. */
export function targetOf(jump: Jump): Node | undefined {
  for (let node: Node = jump; node.parent; node = node.parent) if (takes(node.parent, node, jump)) return node.parent;
  return undefined;
}

/** Whether a jump that leaves this child goes no further than its parent. */
function takes(parent: Node, child: Node, { form, label }: Jump): boolean {
  if (label) return "label" in parent && parent.kind !== "jump" && parent.label === label;
  if (parent.kind === "match") return form === "break" && parent.fallsThrough === true;
  return parent.kind === "loop" && child === parent.body && form !== "return";
}

export function isEndless({ target, head }: Loop): boolean {
  const test = ungrouped(head);
  return !target && test.kind === "literal" && /^(true|1)$/i.test(test.text);
}

export function breaks(nodes: Node[]): boolean {
  return escapingJumps(nodes).some(({ form }) => form === "break");
}
