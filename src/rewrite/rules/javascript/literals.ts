import type { Expression, Literal, Name, Source } from "../../../languages/syntax/tree.ts";
import { some, ungrouped } from "../../../languages/syntax/walk.ts";
import { remembered } from "../../../run/remember.ts";
import type { Site } from "../../rule.ts";

/** A primitive that is written out. It is never NaN, which is a name. */
export function isConstant(node: Expression | undefined): node is Literal {
  return node?.kind === "literal" && node.type !== "object" && node.children.length === 0 && !node.text.includes("\n");
}

/** The two sides of `name === constant`, whichever way round, or of another operator's test. */
export function comparison(test: Expression, operator: string): { subject: Name; constant: Literal } | undefined {
  const node = ungrouped(test);
  if (node.kind !== "compare" || node.operators.join() !== operator) return;
  const [subject, constant] = [node.operands.find((each) => each.kind === "name"), node.operands.find(isConstant)];
  return subject && constant && { subject, constant };
}

/** Whether `?.` and `??` are sure to run: TypeScript compiles them, and a file that has one needs them already. */
export function allowsNullish({ language, file: { source } }: Site): boolean {
  return language.isTyped === true || usesNullish(source);
}

const usesNullish = remembered((source: Source): boolean =>
  some(source.root, (node) =>
    node.kind === "expression" ? node.operator === "??" : "isOptional" in node && node.isOptional === true,
  ),
);
