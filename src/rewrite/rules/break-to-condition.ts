import { isEndless } from "../../languages/syntax/control-flow.ts";
import type { If, Statement } from "../../languages/syntax/tree.ts";
import { findAll, only, siblings, some } from "../../languages/syntax/walk.ts";
import { BOTH, fits, type Rule, type Site } from "../rule.ts";
import { isPlainAssign, removal } from "./branches.ts";

export const breakToCondition: Rule = {
  name: "break-to-condition",
  family: "readability",
  languages: BOTH,
  summary: "An endless loop that starts by testing whether to stop gets that test as its condition.",
  example: {
    before: `def drain(queue):
    while True:
        if queue.empty():
            break
        queue.get().run()
`,
    after: `def drain(queue):
    while not queue.empty():
        queue.get().run()
`,
  },
  propose(node, site) {
    // An `else` that never ran would now run at the end.
    if (node.kind !== "loop" || !isEndless(node) || node.otherwise || node.form) return;
    const [first, second] = node.body.statements as [Statement, ...Statement[]];
    const exit = [first, second].find(isExit);
    if (!exit) return;
    // Of several ways out in a row, none is the loop's condition more than the others.
    const [next] = siblings(exit).after;
    const condition = next && !isExit(next) && conditionFor(first, exit, site);
    const dropped = condition && removal(first, exit, site);
    const { text } = site.source;
    const lead = text.slice(node.start, node.head.start).replace(/(?<=\w)\s*$/, " ");
    // A variable of the body is not yet there when the condition runs.
    if (findAll(exit.test, "name").some((name) => site.scopes.bindingOf(name)?.within === node.body)) return;
    if (!dropped || !fits(lead + condition + text.slice(node.head.end, node.body.header.end), node, site)) return;
    return {
      why: "The loop began by testing whether to stop, so that test is now its condition.",
      edits: [{ start: node.start, end: node.head.end, text: lead + condition }, dropped],
    };
  },
};

function isExit(statement: Statement | undefined): statement is If {
  const jump = statement?.kind === "if" && !statement.otherwise ? only(statement.body.statements) : undefined;
  return jump?.kind === "jump" && jump.form === "break" && !jump.label;
}

function conditionFor(first: Statement, exit: If, site: Site): string | undefined {
  const { text, isAwkward } = site.print.negation(exit.test);
  if (isAwkward) return;
  if (first === exit) return text;
  if (!isPlainAssign(first) || first.targets[0].kind !== "name" || !mayBindInTests(site)) return;
  return site.print.boundTest(first.targets[0], first.value, exit.test);
}

/** A file that has an assignment expression already needs a language new enough for one more. */
function mayBindInTests({ file }: Site): boolean {
  return some(file.source.root, ({ kind }) => kind === "bind");
}
