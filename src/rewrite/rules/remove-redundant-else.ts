import { complexityOf } from "../../languages/syntax/complexity.ts";
import { alwaysLeaves } from "../../languages/syntax/control-flow.ts";
import { paragraphBreak } from "../../languages/syntax/passage.ts";
import { chain, isChained } from "../../languages/syntax/walk.ts";
import { BOTH, hasDirective, type Rule } from "../rule.ts";
import { canSpill } from "./block-scope.ts";

export const removeRedundantElse: Rule = {
  name: "remove-redundant-else",
  family: "readability",
  languages: BOTH,
  summary: "Drops an `else` that follows a branch which always leaves.",
  example: {
    before: `def send(messages):
    if not messages:
        return
    else:
        for message in messages:
            post(message)
`,
    after: `def send(messages):
    if not messages:
        return
    for message in messages:
        post(message)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || isChained(node)) return;
    const links = chain(node);
    const otherwise = links.at(-1)?.otherwise;
    if (otherwise?.kind !== "block" || hasDirective(otherwise, site)) return;
    if (!links.every(({ body }) => alwaysLeaves(body)) || !canSpill(otherwise, node, site)) return;
    // The plain last case of a chain reads best beside the others.
    if (links.length > 1 && complexityOf([otherwise]) === 0) return;
    return {
      why: "The code before the `else` always leaves, so what followed needs no nesting.",
      edits: [
        site.print.replaceElse(otherwise, [...paragraphBreak(site.source, node), ...site.print.contents(otherwise)]),
      ],
    };
  },
};
