import type { Expression } from "../../languages/syntax/tree.ts";
import { isChained, only, ungrouped } from "../../languages/syntax/walk.ts";
import { fits, type PythonRule } from "../rule.ts";
import { argumentOf, assigned, isBare, isSpeltAlike, isSteady, localOf, provenType } from "./shapes.ts";

export const ifToMinMax: PythonRule = {
  name: "if-to-min-max",
  family: "readability",
  summary: "A test that only keeps the larger or smaller of two values becomes `max` or `min`.",
  example: {
    before: `def widest(rows, limit):
    for row in rows:
        width = row.width()
        if width > limit:
            limit = width
    return limit
`,
    after: `def widest(rows, limit):
    for row in rows:
        width = row.width()
        limit = max(limit, width)
    return limit
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || node.otherwise || isChained(node)) return;
    const [test, given] = [ungrouped(node.test), assigned(only(node.body.statements))];
    const kept = localOf(given?.target, site);
    if (test.kind !== "compare" || !given || !kept || !/^[<>]=?$/.test(test.operators.join())) return;
    const { target, value } = given;
    const measured = argumentOf("len", value, site);
    const isSized = measured && isSteady(measured, site) && provenType(measured, site);
    if (!isSized && !isSteady(value, site)) return;

    const [left, right] = test.operands as [Expression, Expression];
    const operator = test.operators.join();
    const isDirect = isSpeltAlike(left, value, site) && isSpeltAlike(right, target, site);
    if (!isDirect && !(isSpeltAlike(left, target, site) && isSpeltAlike(right, value, site))) return;
    // `max(a, b)` asks exactly `b > a`. Any other question differs on ties, or in the error for mixed types.
    const isExact = isDirect && !operator.endsWith("=");
    if (!isExact && !test.operands.every((operand) => provenType(operand, site) === "int")) return;
    const which = operator.startsWith(">") === isDirect ? "max" : "min";
    const code = `${kept.name} = ${site.print.extreme(which, target, value)}`;
    if (!site.scopes.isBuiltin(which, node) || !isBare(node, node, site) || !fits(code, node, site)) return;
    return {
      why: `The test only bounded \`${kept.name}\`, which \`${which}\` says directly.`,
      edits: [site.print.replace(node, node, [{ text: code }])],
    };
  },
};
