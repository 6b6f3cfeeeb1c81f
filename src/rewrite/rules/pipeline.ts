import { changes, isLiveAfter, isPrivateLocal, maybeAssigned, referencesIn } from "../../languages/syntax/data-flow.ts";
import type { Stage } from "../../languages/syntax/language.ts";
import { fullEnd, standsAlone } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Assign, Expression, Loop, Node, Statement } from "../../languages/syntax/tree.ts";
import { commentsIn, contains, enclosing, only, siblings, some } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";

/** A `for` loop that only iterates and filters on the way to its innermost statements. */
export interface Pipeline {
  stages: Stage[];
  innermost: Statement[];
}

/** Sees a loop as a comprehension's clauses, if running it in a scope of its own would change nothing. */
export function asPipeline(loop: Loop, site: Site): Pipeline | undefined {
  const { source, scopes } = site;
  const { stages, innermost } = peel([loop]);
  const loops = stages.flatMap((stage) => ("loop" in stage ? stage.loop : []));
  if (loops.length === 0 || loops.length > 2 || stages.length > 3) return;
  if (stages.some((stage) => "skip" in stage && site.print.negation(stage.skip).isAwkward)) return;
  if (commentsIn(source, { start: loop.start, end: fullEnd(source, loop) }).length > 0) return;
  if (source.verbatim.some((string) => contains(loop, string))) return;

  const around = enclosing(loop);
  const home = around.at(-1);
  // A comprehension cannot see a class body's names.
  if (home?.kind !== "function" || some(home, scopes.rules.inspectsFrame)) return;
  // A handler can see a half-filled list; a comprehension builds all or nothing.
  if (around.some(({ kind }) => kind === "try" || kind === "with")) return;
  if (some(loop, needsItsFrame)) return;

  for (const each of loops) {
    const target = each.target as Expression;
    if (some(target, ({ kind }) => kind === "member" || kind === "index")) return;
    for (const variable of maybeAssigned([target], scopes)) {
      if (!isPrivateLocal(variable) || isLiveAfter(loop, variable) || ownsOutsideReads(loop, variable)) return;
      // In `for a in b: for c in c`, the second `c` would become the comprehension's own, and unbound.
      const early = referencesIn(loop, variable).filter(
        (name) => name.start < each.body.start && !contains(target, name),
      );
      if (early.some((name) => !contains(loop.head, name))) return;
    }
  }
  return { stages, innermost };
}

/** The plain assignment that gave a variable its value just before the loop, if it can move down to the loop. */
export function initialiser(loop: Loop, variable: Binding | undefined, { source }: Site): Assign | undefined {
  if (!isPrivateLocal(variable)) return;
  const { before } = siblings(loop);
  const index = before.findLastIndex((statement) => referencesIn(statement, variable).length > 0);
  const found = before[index];
  if (found?.kind !== "assign" || found.operator !== "=" || only(found.targets)?.kind !== "name") return;
  if (!standsAlone(source, found) || !before.slice(index).every(({ kind }) => kind === "assign" || kind === "evaluate"))
    return;
  // A comment on it, or above it, would be left speaking of another line.
  const from = index === before.length - 1 ? found.start : (before[index - 1]?.end ?? loop.parent?.parent?.start ?? 0);
  const comments = commentsIn(source, { start: from, end: fullEnd(source, found) });
  return comments.length === 0 ? found : undefined;
}

/** Whether the code is short enough for the formatter to set on one line between its brackets. */
export function isDigestible(code: string, loop: Loop, { source, lineLength }: Site): boolean {
  return code.length + (loop.start - source.text.lastIndexOf("\n", loop.start)) <= lineLength + 20;
}

function peel(statements: Statement[]): Pipeline {
  const [first, ...rest] = statements;
  const within = (stage: Stage, inner: Statement[]): Pipeline => {
    const { stages, innermost } = peel(inner);
    return { stages: [stage, ...stages], innermost };
  };
  if (first?.kind === "loop" && rest.length === 0 && first.target && !first.otherwise && !first.isAsync) {
    return within({ loop: first }, first.body.statements);
  }
  if (first?.kind === "if" && !first.otherwise) {
    if (rest.length === 0) return within({ keep: first.test }, first.body.statements);
    const jump = only(first.body.statements);
    if (jump?.kind === "jump" && jump.form === "continue") return within({ skip: first.test }, rest);
  }
  return { stages: [], innermost: statements };
}

function needsItsFrame(node: Node): boolean {
  if (node.kind === "keyword") return node.name === "stacklevel";
  return node.kind === "suspend" || node.kind === "bind" || (node.kind === "name" && node.name === "super");
}

/** Without the loop the name would no longer be local, and a read elsewhere would find a global. */
function ownsOutsideReads(loop: Loop, variable: Binding): boolean {
  const outside = variable.references.filter((name) => !contains(loop, name) || contains(loop.head, name));
  return outside.length > 0 && !outside.some(changes);
}
