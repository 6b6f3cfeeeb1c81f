import { lineEnd } from "../../languages/syntax/lines.ts";
import { fullEnd } from "../../languages/syntax/passage.ts";
import { commentsIn, isChained, only, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, fits, type Rule } from "../rule.ts";

export const mergeNestedIfs: Rule = {
  name: "merge-nested-ifs",
  family: "readability",
  languages: BOTH,
  summary: "An `if` that holds only another `if` becomes one test joined by `and`.",
  example: {
    before: `def greet(user):
    if user is not None:
        if user.active or user.admin:
            welcome(user)
`,
    after: `def greet(user):
    if user is not None and (user.active or user.admin):
        welcome(user)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || node.otherwise) return;
    const inner = only(node.body.statements);
    if (inner?.kind !== "if" || inner.otherwise) return;
    const { source, print } = site;
    // Compilers and type checkers look for these tests on their own.
    if (/\b(__debug__|TYPE_CHECKING)\b/.test(textOf(source, node.test))) return;
    // A comment on either test would seem to be about both.
    if (commentsIn(source, { start: node.start, end: lineEnd(source.text, inner.body.header.end) }).length > 0) return;
    if (fullEnd(source, inner) !== fullEnd(source, node)) return;
    const merged = print.branch(
      print.conjunction([node.test, inner.test]),
      print.contents(inner.body),
      isChained(node),
    );
    if (!fits(merged[0]?.text ?? "", node, site)) return;
    return {
      why: "Two nested tests guarded the same code, so they are now one.",
      edits: [print.replace(node, node, merged)],
    };
  },
};
