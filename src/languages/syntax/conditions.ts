import type { Expression, Name, Node } from "./tree.ts";

/** Spells conditions, and the choices that they make. */
export interface ConditionPrinter {
  disjunction(tests: Expression[]): string;
  /** A real boolean: the truth of `test`, or its opposite. Undefined where that cannot be said plainly. */
  asBoolean(test: Expression, sense: boolean): string | undefined;
  choice(test: Expression, ifTrue: Expression, ifFalse: Expression): string;
  /** The same expression in a plainer spelling, which may stand wherever it stood. */
  plainer(node: Expression, isDefined: (type: Expression) => boolean): Plainer | undefined;
  /** The opposite of `stop`, a simple test of `name`, that first gives `name` this value. */
  boundTest(name: Name, value: Expression, stop: Expression): string | undefined;
}

export interface Plainer {
  text: string;
  why: string;
}

/** Whether only the truth of this expression is used, and never its value. */
export function isTested(node: Node): boolean {
  const { parent } = node;
  switch (parent?.kind) {
    case "if":
    case "not":
      return true;
    case "loop":
      return !parent.target && parent.head === node;
    case "clause":
      return !parent.target;
    case "conditional":
      return parent.children[0] === node;
    case "group":
    case "logical":
      return isTested(parent);
    default:
      return false;
  }
}

/** The simple tests that `and`, `or` and `not` join. */
export function termsOf(test: Node): Node[] {
  return test.kind === "logical" || test.kind === "group" || test.kind === "not"
    ? test.children.flatMap(termsOf)
    : [test];
}
