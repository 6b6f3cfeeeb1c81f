import { complexityOf } from "../../languages/syntax/complexity.ts";
import { alwaysLeaves, escapingJumps, tailExit } from "../../languages/syntax/control-flow.ts";
import { fullEnd, headerComments, type Passage, paragraphBreak, standsAlone } from "../../languages/syntax/passage.ts";
import type { Block, If, Statement } from "../../languages/syntax/tree.ts";
import { commentsIn, isChained, siblings, some, statementCount, textOf } from "../../languages/syntax/walk.ts";
import { BOTH, type Candidate, fits, hasDirective, type Rule, type Site } from "../rule.ts";
import { canSpill } from "./block-scope.ts";

/** A guard is taken in at a glance. */
const LONGEST_GUARD = 3;
/** The complexity of a body that is worth flattening even at some cost. */
const DEEP = 6;
const WHY = "The short case now leaves early, so the main work is one level less deep.";

export const guardClause: Rule = {
  name: "guard-clause",
  family: "readability",
  languages: BOTH,
  summary: "Deals with the short case first and leaves, so that the main work is not nested.",
  example: {
    before: `def ship(order):
    if order is not None:
        for item in order.items:
            if item.in_stock:
                pack(item)
        dispatch(order)
`,
    after: `def ship(order):
    if order is None:
        return
    for item in order.items:
        if item.in_stock:
            pack(item)
    dispatch(order)
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || isChained(node) || node.otherwise?.kind === "if") return;
    if (headerComments(site.source, node.body).length > 0) return;
    if (node.otherwise && hasDirective(node.otherwise, site)) return;
    const withoutElse = siblings(node).after.length > 0 ? fromRemainder : fromTail;
    const candidate = node.otherwise ? fromElse(node, node.otherwise, site) : withoutElse(node, site);
    // `global x` must stay above each use of `x`.
    const spills = [node.body, node.otherwise].every((block) => !block || canSpill(block, node, site));
    // The rest of the block, moved into a guard, would take its declarations along.
    const hides =
      !node.otherwise &&
      siblings(node).after.some(({ kind }) => /^(variables|function|class)$/.test(kind) && site.source.hasBraces);
    return candidate && spills && !hides && !movesDeclaration(node) ? candidate : undefined;
  },
};

/** `if ok: work` at the end of a function or loop. */
function fromTail(node: If, site: Site): Candidate | undefined {
  const exit = exitFor(node, site);
  if (!exit || !earnsAnExit(node.body)) return;
  // The last of many optional steps is not the main work, and a step added below it would be skipped.
  if (statementCount(siblings(node).before) > statementCount([node.body]) && complexityOf([node.body]) < DEEP) return;
  return inverted(node, node, exit, site);
}

/** `if ok: work; return` and then a short failure. */
function fromRemainder(node: If, site: Site): Candidate | undefined {
  const { after } = siblings(node);
  const last = after.at(-1) as Statement;
  if (!alwaysLeaves(node.body) || !alwaysLeaves(last) || !isGuardFor(after, node.body)) return;
  if (complexityOf([node.body]) === 0 || !standsAlone(site.source, last)) return;
  // A block that ends by raising is the guard already.
  if (raises(node.body.statements) && !raises(after)) return;
  // The last of a row of cases reads best in the shape of the others.
  const previous = siblings(node).before.at(-1);
  if (previous?.kind === "if" && alwaysLeaves(previous.body) && !isGuardFor(previous.body.statements, node.body))
    return;
  return inverted(node, last, site.print.following(node, last), site);
}

/** `if ok: work` with a short `else`, or the other way round. */
function fromElse(node: If, otherwise: Block, site: Site): Candidate | undefined {
  const { print } = site;
  if (isGuardFor(otherwise.statements, node.body) && alwaysLeaves(otherwise)) {
    // Two plain ways out keep their order, and only lose the `else`.
    const isPlain = alwaysLeaves(node.body) && complexityOf([node.body]) === 0 && !raises(otherwise.statements);
    if (isPlain || (raises(node.body.statements) && !raises(otherwise.statements))) return;
    return inverted(node, node, print.contents(otherwise), site);
  }
  const exit = exitFor(node, site);
  if (!exit || alwaysLeaves(node.body)) return;
  if (isGuardFor(otherwise.statements, node.body) && earnsAnExit(node.body)) {
    return inverted(node, node, [...unlessEmpty(otherwise, site), ...exit], site);
  }
  if (!isGuardFor(node.body.statements, otherwise) || !earnsAnExit(otherwise)) return;
  const test = textOf(site.source, node.test);
  if (test.includes("\n")) return;
  const guard = print.branch(test, [...unlessEmpty(node.body, site), ...exit]);
  return {
    why: WHY,
    edits: [print.replace(node, node, [...guard, ...paragraphBreak(site.source, node), ...print.contents(otherwise)])],
  };
}

function inverted(node: If, last: Statement, guard: Passage, site: Site): Candidate | undefined {
  const { print } = site;
  const { text, isAwkward } = print.negation(node.test);
  if (isTestExplained(node, site)) return;
  // `not (a < b)` costs the reader something, which only deep code repays.
  if (isAwkward && complexityOf([node.body]) < DEEP) return;
  const branch = print.branch(text, guard);
  if (!fits(branch[0]?.text ?? "", node, site)) return;
  return {
    why: WHY,
    edits: [
      print.replace(node, last, [...branch, ...paragraphBreak(site.source, node, last), ...print.contents(node.body)]),
    ],
  };
}

function exitFor(node: If, { print }: Site): Passage | undefined {
  const form = tailExit(node);
  // Under another `if` or a `try`, a reader has to search for what the jump skips.
  const owner = node.parent?.parent?.kind;
  if (!form || (owner !== "function" && owner !== "loop" && owner !== "with")) return;
  return form === "return" ? print.emptyReturn(node) : print.jump(form);
}

function isGuardFor(short: Statement[], work: Block): boolean {
  const size = statementCount(short);
  return size <= LONGEST_GUARD && complexityOf(short) === 0 && statementCount([work]) > size;
}

function earnsAnExit(work: Block): boolean {
  return complexityOf([work]) >= 2 && statementCount([work]) >= 4;
}

function unlessEmpty(block: Block, { source, print }: Site): Passage {
  const comments = commentsIn(source, { start: block.header.start, end: fullEnd(source, block) });
  return comments.length === 0 && block.statements.every(({ kind }) => kind === "pass") ? [] : print.contents(block);
}

function movesDeclaration(node: If): boolean {
  return [node, ...siblings(node).after].some((each) => some(each, ({ kind }) => kind === "declare"));
}

function raises(statements: Statement[]): boolean {
  const last = statements.at(-1);
  if (last?.kind === "jump") return last.form === "raise";
  return alwaysLeaves(last) && escapingJumps(statements).length === 0;
}

/** Above the opposite test, "# If it is cached, ..." would say the opposite of the code. */
function isTestExplained(node: If, { source }: Site): boolean {
  const start = siblings(node).before.at(-1)?.end ?? (node.parent as Block).header.end;
  return commentsIn(source, { start, end: node.start }).some((comment) =>
    /\b(if|when|unless)\b|如果|若|\?/i.test(textOf(source, comment)),
  );
}
