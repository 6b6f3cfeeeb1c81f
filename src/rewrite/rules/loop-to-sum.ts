import { textOf } from "../../languages/syntax/walk.ts";
import type { PythonRule } from "../rule.ts";
import { accumulation } from "./accumulation.ts";
import { provenType } from "./shapes.ts";

export const loopToSum: PythonRule = {
  name: "loop-to-sum",
  family: "readability",
  summary: "A loop that only counts, or adds up integers, becomes `sum`.",
  example: {
    before: `def count_active(users):
    count = 0
    for user in users:
        if user.active:
            count += 1
    return count
`,
    after: `def count_active(users):
    return sum(1 for user in users if user.active)
`,
  },
  propose(node, site) {
    const total = node.kind === "loop" && accumulation(node, site);
    if (!total || textOf(site.source, total.start) !== "0" || !site.scopes.isBuiltin("sum", node)) return;
    // From Python 3.12, `sum` rounds floats more carefully than `+=` does.
    if (provenType(total.piece, site) !== "int") return;
    const edits = total.become(site.print.count(total.piece, total.stages));
    return edits && { why: `The loop only added up \`${total.name}\`, which \`sum\` says directly.`, edits };
  },
};
