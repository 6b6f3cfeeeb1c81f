import { only } from "../../languages/syntax/walk.ts";
import { BOTH, hasDirective, type Rule } from "../rule.ts";

export const elseIfToElif: Rule = {
  name: "else-if-to-elif",
  family: "readability",
  languages: BOTH,
  summary: "An `else` that holds only an `if` becomes an `elif`.",
  example: {
    before: `def report(job):
    if job.failed:
        alert(job)
    else:
        if job.slow:
            warn(job)
    archive(job)
`,
    after: `def report(job):
    if job.failed:
        alert(job)
    elif job.slow:
        warn(job)
    archive(job)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || node.otherwise?.kind !== "block") return;
    const inner = only(node.otherwise.statements);
    if (inner?.kind !== "if" || hasDirective(node.otherwise, site)) return;
    // Two branches that each ask a second question are a table, and would become lopsided.
    const twin = only(node.body.statements);
    if (twin?.kind === "if" && twin.otherwise && inner.otherwise) return;
    const edit = site.print.chain(node.otherwise);
    return edit && { why: "The `else` held only another `if`, so the two are now one chain.", edits: [edit] };
  },
};
