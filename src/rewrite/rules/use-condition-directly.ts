import { isLiveOnError, referencesIn } from "../../languages/syntax/data-flow.ts";
import { standsAlone } from "../../languages/syntax/passage.ts";
import type { If, Statement } from "../../languages/syntax/tree.ts";
import { booleanValue } from "../../languages/syntax/values.ts";
import { isChained, only, siblings } from "../../languages/syntax/walk.ts";
import { BOTH, fits, type Rule, type Site } from "../rule.ts";
import { type Delivery, deliveryOf, hasComments, isFrameInspected, speaksToTools } from "./branches.ts";
import { localOf } from "./shapes.ts";

export const useConditionDirectly: Rule = {
  name: "use-condition-directly",
  family: "readability",
  languages: BOTH,
  summary: "An `if` that only picks `True` or `False` becomes its condition.",
  example: {
    before: `def is_known(name, names):
    if name is not None and name in names:
        return True
    else:
        return False
`,
    after: `def is_known(name, names):
    return name is not None and name in names
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || isChained(node) || speaksToTools(node.test, site)) return;
    const taken = deliveryOf(only(node.body.statements), site);
    const sense = booleanValue(taken?.value);
    if (!taken || sense === undefined) return;
    const opposite = otherCase(node, taken, site);
    const other = deliveryOf(opposite, site);
    if (!opposite || other?.lead !== taken.lead || booleanValue(other.value) !== !sense) return;
    const [first, last] = opposite.start < node.start ? [opposite, node] : [node, node.otherwise ? node : opposite];
    if (hasComments(first, last, site)) return;
    const value = site.print.asBoolean(node.test, sense);
    if (!value || !fits(taken.lead + value, node, site)) return;
    return {
      why: "The branches only spelt out the truth of the condition.",
      edits: [site.print.replace(first, last, site.print.statement(taken.lead + value))],
    };
  },
};

/** The statement that decides when the test fails: an `else`, the next return, or a default just above. */
function otherCase(node: If, { target }: Delivery, site: Site): Statement | undefined {
  if (node.otherwise) return node.otherwise.kind === "block" ? only(node.otherwise.statements) : undefined;
  const { before, after } = siblings(node);
  const [previous, other] = [before.at(-1), target ? before.at(-1) : after[0]];
  if (!other || !standsAlone(site.source, other)) return;
  if (!target) {
    // The last of a row of like checks reads best in the shape of the others.
    const isInRow = previous?.kind === "if" && isSameVerdict(previous, node, site);
    return isInRow ? undefined : other;
  }
  const flag = localOf(target, site);
  // The default is there to be seen by the test, or by a handler if the test raises.
  if (!flag || referencesIn(node.test, flag).length > 0 || isLiveOnError(node, flag)) return;
  return isFrameInspected(node, site) ? undefined : other;
}

function isSameVerdict(one: If, other: If, site: Site): boolean {
  const [first, second] = [one, other].map(({ body }) => booleanValue(deliveryOf(only(body.statements), site)?.value));
  return first === second;
}
