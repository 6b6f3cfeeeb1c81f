import { lineEnd } from "../../languages/syntax/lines.ts";
import { commentsIn, isChained } from "../../languages/syntax/walk.ts";
import { BOTH, fits, type Rule } from "../rule.ts";
import { isEmpty, speaksToTools } from "./branches.ts";

export const invertEmptyBranch: Rule = {
  name: "invert-empty-branch",
  family: "readability",
  languages: BOTH,
  summary: "An `if` that does nothing, with an `else` that does the work, is turned round.",
  example: {
    before: `def collect(names, seen):
    for name in names:
        if name in seen:
            pass
        else:
            visit(name)
`,
    after: `def collect(names, seen):
    for name in names:
        if name not in seen:
            visit(name)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || node.otherwise?.kind !== "block" || !isEmpty(node.body)) return;
    const { source, print } = site;
    // A comment here says why nothing is done, and needs its branch.
    const end = lineEnd(source.text, node.otherwise.header.end);
    if (commentsIn(source, { start: node.start, end }).length > 0 || speaksToTools(node.test, site)) return;
    const { text, isAwkward } = print.negation(node.test);
    const branch = print.branch(text, print.contents(node.otherwise), isChained(node));
    if (isAwkward || !fits(branch[0]?.text ?? "", node, site)) return;
    return {
      why: "The first branch did nothing, so the test now asks for the case that matters.",
      edits: [print.replace(node, node, branch)],
    };
  },
};
