import { tailExit } from "../../languages/syntax/control-flow.ts";
import type { Expression, If, Jump, Statement } from "../../languages/syntax/tree.ts";
import { booleanValue } from "../../languages/syntax/values.ts";
import { enclosing, isChained, siblings, textOf, ungrouped } from "../../languages/syntax/walk.ts";
import { BOTH, type Candidate, type Rule, type Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import { canSpill } from "./block-scope.ts";
import { hasComments, isBareString, isEmpty, removal, shapesFunction, withoutElse } from "./branches.ts";

export const removeDeadCode: Rule = {
  name: "remove-dead-code",
  family: "readability",
  languages: BOTH,
  summary: "Removes code that can never run, and a last `continue`, `return` or `else: pass` that changes nothing.",
  example: {
    before: `def first_open(tickets):
    for ticket in tickets:
        if ticket.is_open:
            return ticket
            log(ticket)
        else:
            pass
`,
    after: `def first_open(tickets):
    for ticket in tickets:
        if ticket.is_open:
            return ticket
`,
  },
  propose(node, site) {
    if ((node.kind !== "jump" && node.kind !== "if") || enclosing(node).at(-1)?.kind !== "function") return;
    if (node.kind === "jump") return unreachable(node, site) ?? idleJump(node, site);
    return constantTest(node, site) ?? emptyElse(node, site);
  },
};

function unreachable(jump: Jump, site: Site): Candidate | undefined {
  const { after } = siblings(jump);
  const [first, last] = [after[0], after.at(-1) as Statement];
  if (!first || shapesFunction(after, site)) return;
  // A type is declared for its whole block.
  if (site.language.isTyped && after.some(({ kind }) => kind === "statement")) return;
  return offer(
    `Nothing after the \`${/\w+/.exec(textOf(site.source, jump))?.[0]}\` could run.`,
    removal(first, last, site),
  );
}

function idleJump(jump: Jump, site: Site): Candidate | undefined {
  // At the end of one branch among several, a jump tells the reader that the case is closed.
  const owner = jump.parent?.parent?.kind;
  if (
    jump.value ||
    jump.label ||
    tailExit(jump) !== jump.form ||
    owner !== (jump.form === "return" ? "function" : "loop")
  )
    return;
  return offer(`The last \`${jump.form}\` did what happens anyway.`, removal(jump, jump, site));
}

function constantTest(node: If, site: Site): Candidate | undefined {
  const { print } = site;
  const truth = constantTruth(ungrouped(node.test));
  if (truth === undefined || isChained(node) || node.otherwise?.kind === "if" || hasComments(node, node, site)) return;
  const [live, dead] = truth ? [node.body, node.otherwise] : [node.otherwise, node.body];
  if ((dead && shapesFunction([dead], site)) || (live && !canSpill(live, node, site))) return;
  // At the top of a function, a string would become its documentation.
  if (isBareString(live?.statements[0])) return;
  const edit = live ? print.replace(node, node, print.contents(live)) : removal(node, node, site);
  return offer(`The test was always ${truth}.`, edit);
}

function emptyElse({ body, otherwise }: If, site: Site): Candidate | undefined {
  if (otherwise?.kind !== "block" || !isEmpty(otherwise)) return;
  if (hasComments(body.statements.at(-1) ?? body, otherwise, site)) return;
  return offer("The `else` did nothing.", withoutElse(body, otherwise, site));
}

function constantTruth(test: Expression): boolean | undefined {
  return test.kind === "literal" && /^[01]$/.test(test.text) ? test.text === "1" : booleanValue(test);
}

function offer(why: string, edit: Edit | undefined): Candidate | undefined {
  return edit && { why, edits: [edit] };
}
