import { complexity, excess } from "../../languages/syntax/complexity.ts";
import { lineEnd } from "../../languages/syntax/lines.ts";
import { fullEnd, type Passage } from "../../languages/syntax/passage.ts";
import type { If } from "../../languages/syntax/tree.ts";
import { commentsIn, enclosing, isChained, only, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, fits, type Rule, type Site } from "../rule.ts";
import { joinsPlainly } from "./branches.ts";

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
    if (commentsIn(source, { start: fullEnd(source, inner), end: fullEnd(source, node) }).length > 0) return;
    const merged = print.branch(
      print.conjunction([node.test, inner.test]),
      print.contents(inner.body),
      isChained(node),
    );
    const header = fits(merged[0]?.text ?? "", node, site) ? merged.slice(0, 1) : stacked(node, inner, site);
    if (!header) return;
    return {
      why: "Two nested tests guarded the same code, so they are now one.",
      edits: [print.replace(node, node, [...header, ...merged.slice(1)])],
    };
  },
};

/** Each test on a line of its own, which is worth the room only in a function that is hard to follow. */
function stacked(outer: If, inner: If, site: Site): Passage | undefined {
  const home = enclosing(outer).at(-1);
  if (!site.source.hasBraces || home?.kind !== "function" || excess(complexity(home)) === 0) return;
  const [first, second] = [outer, inner].map(({ test }) => site.print.conjunction([test]));
  const tests = site.print.branch("", [{ text: `${first} &&` }, { text: `${second}` }]).slice(1, -1);
  const isPlain = joinsPlainly([outer.test, inner.test], "and") && tests.every(({ text }) => fits(text, outer, site));
  return isPlain ? [{ text: "if (" }, ...tests, { text: ") {" }] : undefined;
}
