import { alwaysLeaves } from "../../languages/syntax/control-flow.ts";
import type { If, Match } from "../../languages/syntax/tree.ts";
import { isChained, only, siblings, some } from "../../languages/syntax/walk.ts";
import { BOTH, type Candidate, fits, type Rule, type Site } from "../rule.ts";
import { hasComments, isIntroduced, isSame, joinsPlainly, speaksToTools } from "./branches.ts";

export const mergeBranches: Rule = {
  name: "merge-branches",
  family: "duplication",
  languages: BOTH,
  summary: "Neighbouring branches that do the same thing become one.",
  example: {
    before: `def route(ticket):
    if ticket.urgent:
        page(ticket)
    elif ticket.overdue:
        page(ticket)
    else:
        queue(ticket)
`,
    after: `def route(ticket):
    if ticket.urgent or ticket.overdue:
        page(ticket)
    else:
        queue(ticket)
`,
  },
  propose(node, site) {
    if (node.kind === "match") return withNextCase(node, site);
    if (node.kind !== "if" || speaksToTools(node.test, site)) return;
    return withNext(node, site) ?? withInner(node, site);
  },
};

function withNext(node: If, site: Site): Candidate | undefined {
  // Two `if`s in a row may both run, unless the first leaves.
  const isGuard = !node.otherwise && !isChained(node) && alwaysLeaves(node.body);
  const next = isGuard ? siblings(node).after[0] : node.otherwise;
  if (next?.kind !== "if" || !isSame(node.body, next.body, site) || speaksToTools(next.test, site)) return;
  // A row of guards without braces is shorter as it is.
  if (isGuard && node.body.isBare) return;
  // A comment on either case would seem to be about both.
  if (hasComments(node, next.body, site) || (isGuard && isIntroduced(node, site))) return;
  const { print } = site;
  const tests = [node.test, next.test];
  const merged = print.branch(print.disjunction(tests), print.contents(node.body), isChained(node));
  if (!joinsPlainly(tests, "or") || !fits(merged[0]?.text ?? "", node, site)) return;
  return {
    why: "Two neighbouring branches did the same thing, so they are now one.",
    edits: [print.replace(node, next.body, merged)],
  };
}

/** A case that leaves, and does what the next one does, can fall through to it. */
function withNextCase({ cases, fallsThrough }: Match, site: Site): Candidate[] {
  return (fallsThrough ? cases : []).flatMap((own, index) => {
    const next = cases[index + 1];
    if (!next || !alwaysLeaves(own.body) || !isSame(own.body, next.body, site) || hasComments(own, next, site))
      return [];
    if (own.body.isOpen && some(own.body, (each) => each.kind === "name" && each.declares !== undefined)) return [];
    const colon = site.source.text.indexOf(":", own.head[0]?.end ?? own.start);
    const edits = [{ start: colon + 1, end: own.end, text: "" }];
    return { why: "Two neighbouring cases did the same thing, so they now share it.", edits };
  });
}

/** An inner `if` whose `else` repeats the outer one. */
function withInner(node: If, site: Site): Candidate | undefined {
  const inner = only(node.body.statements);
  if (inner?.kind !== "if" || node.otherwise?.kind !== "block" || !isSame(inner.otherwise, node.otherwise, site))
    return;
  if (hasComments(node, node.body, site)) return;
  const { print } = site;
  const tests = [node.test, inner.test];
  const merged = print.branch(print.conjunction(tests), print.contents(inner.body), isChained(node));
  if (!joinsPlainly(tests, "and") || !fits(merged[0]?.text ?? "", node, site)) return;
  return {
    why: "Failing either test led to the same code, so the tests are now one.",
    edits: [print.replace(node, node.body, merged)],
  };
}
