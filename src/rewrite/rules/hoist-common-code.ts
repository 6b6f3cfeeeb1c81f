import { alwaysLeaves } from "../../languages/syntax/control-flow.ts";
import { isBoundBefore, isLiveOnError, isPrivateLocal, maybeAssigned } from "../../languages/syntax/data-flow.ts";
import { indentAt, lineStart, newlineOf } from "../../languages/syntax/lines.ts";
import { cut, fullEnd, spell, standsAlone } from "../../languages/syntax/passage.ts";
import type { Block, Expression, If, Statement } from "../../languages/syntax/tree.ts";
import { isPure, knownType } from "../../languages/syntax/values.ts";
import { chain, findAll, isChained, ungrouped } from "../../languages/syntax/walk.ts";
import { BOTH, type Candidate, type Rule, type Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import { usesBlockVariable } from "./block-scope.ts";
import {
  allBranches,
  hasComments,
  isBareString,
  isIntroduced,
  isPlainAssign,
  isSame,
  removal,
  withoutElse,
} from "./branches.ts";

export const hoistCommonCode: Rule = {
  name: "hoist-common-code",
  family: "duplication",
  languages: BOTH,
  summary: "What every branch starts or ends with is written once, outside them.",
  example: {
    before: `def finish(job, log):
    if job.failed and job.retries:
        job.retry()
        log.flush()
    else:
        job.close()
        log.flush()
`,
    after: `def finish(job, log):
    if job.failed and job.retries:
        job.retry()
    else:
        job.close()
    log.flush()
`,
  },
  propose(node, site) {
    if (node.kind !== "if" || isChained(node)) return;
    const branches = allBranches(node);
    if (branches?.some(({ statements, isBare }) => statements.length === 0 || isBare)) return;
    return branches && (commonTail(node, branches, site) ?? commonHead(node, branches, site));
  },
};

function commonTail(node: If, branches: Block[], site: Site): Candidate | undefined {
  const { source } = site;
  const model = (branches.find((branch) => !alwaysLeaves(branch)) ?? node.body).statements.at(-1) as Statement;
  const sharing = branches.filter(({ statements }) => isSame(statements.at(-1), model, site));
  // A branch that leaves never reaches the code below.
  if (sharing.length < 2 || !branches.every((branch) => sharing.includes(branch) || alwaysLeaves(branch))) return;
  // Among cases that each end their own way, a shared exit is a coincidence.
  if (model.kind === "pass" || (alwaysLeaves(model) && sharing.length < branches.length)) return;
  if (sharing.some(({ statements }) => usesBlockVariable(statements.at(-1) as Statement, site))) return;
  const edits = sharing.map((branch) => {
    const last = branch.statements.at(-1) as Statement;
    if (branch !== branches.at(-1) || branch.statements.length > 1) return removal(last, last, site);
    const before = branches.at(-2) as Block;
    return hasComments(before.statements.at(-1) as Statement, branch, site)
      ? undefined
      : withoutElse(before, branch, site);
  });
  if (!edits.every((edit) => edit !== undefined) || !standsAlone(source, model)) return;
  const end = fullEnd(source, node);
  return {
    why: "The branches ended alike, so that ending is now written once, after them.",
    edits: [...edits, { start: end, end, text: newlineOf(source.text) + beside(node, model, site) }],
  };
}

function commonHead(node: If, branches: Block[], site: Site): Candidate | undefined {
  const heads = branches.map(({ statements }) => statements[0] as Statement);
  const model = heads[0] as Statement;
  if (model.kind === "pass" || isBareString(model) || !heads.every((head) => isSame(head, model, site))) return;
  if (
    heads.some((head) => usesBlockVariable(head, site)) ||
    isIntroduced(node, site) ||
    !chain(node).every(({ test }) => mayPrecede(model, test, node, site))
  )
    return;
  const edits: (Edit | undefined)[] = heads.map((head) => removal(head, head, site));
  if (!edits.every((edit) => edit !== undefined)) return;
  const { text } = site.source;
  const start = lineStart(text, node.start);
  return {
    why: "The branches began alike, so that beginning is now written once, before them.",
    edits: [{ start, end: start, text: beside(node, model, site) + newlineOf(text) }, ...edits],
  };
}

/** Whether neither of the two can tell that the statement now runs before the test. */
function mayPrecede(statement: Statement, test: Expression, node: If, { scopes }: Site): boolean {
  const written = maybeAssigned([statement], scopes);
  const read = findAll(test, "name").map((name) => scopes.bindingOf(name));
  if (read.some((variable) => variable && written.includes(variable))) return false;
  if (isPlainAssign(statement) && statement.targets[0].kind === "name" && isPure(statement.value, scopes)) {
    const isUnseen = written.every((variable) => isPrivateLocal(variable) && !isLiveOnError(node, variable));
    if (isUnseen && findAll(statement.value, "name").length === 0) return true;
  }
  // The statement could fill the list whose truth is tested.
  const inner = ungrouped(test);
  const isSteady = inner.kind === "compare" || (inner.kind === "name" && knownType(inner, scopes) === "bool");
  return isSteady && isPure(test, scopes) && read.every((each) => isPrivateLocal(each) && isBoundBefore(node, each));
}

/** A branch's statement, as deep as the `if` is. */
function beside(node: If, statement: Statement, { source }: Site): string {
  const lines = cut(source, statement, indentAt(source.text, statement.start));
  return spell(lines, indentAt(source.text, node.start), newlineOf(source.text));
}
