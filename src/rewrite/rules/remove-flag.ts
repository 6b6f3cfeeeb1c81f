import { escapingJumps, tailExit } from "../../languages/syntax/control-flow.ts";
import { isPrivateLocal } from "../../languages/syntax/data-flow.ts";
import { indentAt, newlineOf } from "../../languages/syntax/lines.ts";
import { fullEnd, indented } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Assign, Expression, Loop, Statement } from "../../languages/syntax/tree.ts";
import { booleanValue } from "../../languages/syntax/values.ts";
import { commentsIn, contains, enclosing, only, siblings, ungrouped } from "../../languages/syntax/walk.ts";
import { BOTH, type Candidate, hasDirective, type PythonSite, type Rule, type Site } from "../rule.ts";
import { isFrameInspected, isPlainAssign, removal } from "./branches.ts";
import { initialiser } from "./pipeline.ts";

/** A boolean that is set before a loop, flipped inside it, and read by one test, which holds until it is flipped. */
interface Flag {
  name: string;
  start: Statement;
  flips: Statement[];
}

export const removeFlag: Rule = {
  name: "remove-flag",
  family: "readability",
  languages: BOTH,
  summary: "A variable that only records how a loop should end gives way to `break`, or to the loop's `else`.",
  example: {
    before: `def drain(queue):
    done = False
    while not done:
        job = queue.get()
        if job is None:
            done = True
        else:
            job.run()
`,
    after: `def drain(queue):
    while True:
        job = queue.get()
        if job is None:
            break
        else:
            job.run()
`,
  },
  propose(node, site) {
    if (node.kind !== "loop" || node.otherwise || node.form) return;
    return asBreak(node, site) ?? (site.language.name === "python" ? asElse(node, site as PythonSite) : undefined);
  },
};

function asBreak(loop: Loop, site: Site): Candidate | undefined {
  const flag = loop.target ? undefined : flagIn(loop.head, loop, site);
  const dropped = flag && removal(flag.start, flag.start, site);
  if (!flag || !dropped || !flag.flips.every((flip) => endsTurn(flip, loop))) return;
  const { print, source } = site;
  const { start, end } = loop.head;
  const gap = /[\s(]/.test(source.text.charAt(start - 1)) ? "" : " ";
  return {
    why: `\`${flag.name}\` only stopped the loop, which \`break\` does directly.`,
    edits: [
      dropped,
      { start, end, text: gap + print.truth(true) },
      ...flag.flips.map((flip) => ({ start: flip.start, end: flip.end, text: print.jump("break")[0]?.text ?? "" })),
    ],
  };
}

function asElse(loop: Loop, site: PythonSite): Candidate | undefined {
  const { source, print } = site;
  const [check] = siblings(loop).after;
  if (check?.kind !== "if" || check.otherwise || hasDirective(check.body, site)) return;
  const flag = flagIn(check.test, loop, site);
  const breaks = escapingJumps([loop.body]).filter(({ form }) => form === "break");
  if (!flag || breaks.length !== flag.flips.length) return;
  // The `else` runs just when no `break` did, so each flip must come with one.
  if (!breaks.every((jump) => flag.flips.some((flip) => siblings(flip).after[0] === jump && isDirect(flip, loop))))
    return;
  const start = fullEnd(source, loop);
  if (commentsIn(source, { start, end: check.body.header.end }).length > 0) return;
  const edits = [flag.start, ...flag.flips].map((statement) => removal(statement, statement, site));
  if (!edits.every((edit) => edit !== undefined)) return;
  const lines = indented(print.loopElse(print.contents(check.body)), indentAt(source.text, loop.start));
  const text = lines.map((line) => newlineOf(source.text) + line.text).join("");
  return {
    why: `\`${flag.name}\` only recorded that the loop broke off, which its \`else\` knows already.`,
    edits: [...edits, { start, end: fullEnd(source, check), text }],
  };
}

function flagIn(test: Expression, loop: Loop, site: Site): Flag | undefined {
  const whole = ungrouped(test);
  const read = whole.kind === "not" ? ungrouped(whole.operand) : whole;
  const variable = read.kind === "name" ? site.scopes.bindingOf(read) : undefined;
  const declarator = variable && declaratorAbove(loop, variable);
  const start = declarator ?? initialiser(loop, variable, site);
  const initial = whole.kind !== "not";
  if (!variable || !start || booleanValue(start.value) !== initial || isFrameInspected(loop, site)) return;
  const flips = variable.references.filter((name) => name !== read && name.parent !== start).map((name) => name.parent);
  const isFlip = (node: (typeof flips)[number]): node is Statement =>
    isPlainAssign(node) && booleanValue(node.value) === !initial && contains(loop.body, node);
  const statement = (declarator?.parent ?? start) as Statement;
  return flips.length > 0 && flips.every(isFlip) ? { name: variable.name, start: statement, flips } : undefined;
}

/** `let done = false`, on its own, earlier in the loop's block. */
function declaratorAbove(loop: Loop, variable: Binding): Assign | undefined {
  const declarators = siblings(loop).before.map((each) =>
    each.kind === "variables" && each.keyword === "let" ? only(each.declarators) : undefined,
  );
  return isPrivateLocal(variable)
    ? declarators.find((each) => each && each === variable.references[0]?.parent)
    : undefined;
}

function endsTurn(flip: Statement, loop: Loop): boolean {
  return tailExit(flip) === "continue" && isDirect(flip, loop);
}

/** No inner loop takes the `break`, and no cleanup can cancel it. */
function isDirect(flip: Statement, loop: Loop): boolean {
  const between = enclosing(flip).filter((node) => contains(loop.body, node));
  return (
    between.every((node) => (node.kind === "try" ? !node.cleanup : /^(if|block|handler)$/.test(node.kind))) &&
    between.every((node) => node.kind !== "handler" || !node.isGroup)
  );
}
