import { termsOf } from "../../languages/syntax/conditions.ts";
import { changes, isPrivateLocal } from "../../languages/syntax/data-flow.ts";
import { shapeNumbering } from "../../languages/syntax/duplication.ts";
import { lineEnd, lineStart } from "../../languages/syntax/lines.ts";
import { fullEnd, standsAlone } from "../../languages/syntax/passage.ts";
import type { Assign, Block, Expression, If, Name, Node, Source, Statement } from "../../languages/syntax/tree.ts";
import { chain, commentsIn, contains, enclosing, only, siblings, some, textOf } from "../../languages/syntax/walk.ts";
import { remembered } from "../../run/remember.ts";
import type { Site } from "../rule.ts";
import type { Edit } from "../types.ts";

const numberingOf = remembered((source: Source) => shapeNumbering(source));

/** Whether the two are the same code, whatever their layout. */
export function isSame(one: Node | undefined, other: Node | undefined, { source }: Site): boolean {
  if (!one || !other || one.kind !== other.kind || one.children.length !== other.children.length) return false;
  const shapeOf = numberingOf(source);
  return shapeOf(one) === shapeOf(other);
}

/** Whether a comment lies anywhere from the start of `first` to the end of `last`'s lines. */
export function hasComments(first: Node, last: Node, { source }: Site): boolean {
  return commentsIn(source, { start: first.start, end: fullEnd(source, last) }).length > 0;
}

/** Whether a comment stands between this statement and the code above it. */
export function isIntroduced(statement: Statement, { source }: Site): boolean {
  const previous = siblings(statement).before.at(-1);
  const start = previous ? fullEnd(source, previous) : ((statement.parent as Block).header?.end ?? statement.start);
  return commentsIn(source, { start, end: statement.start }).length > 0;
}

/** Every branch of a chain that ends in an `else`. */
export function allBranches(node: If): Block[] | undefined {
  const links = chain(node);
  const last = links.at(-1)?.otherwise;
  return last?.kind === "block" ? [...links.map(({ body }) => body), last] : undefined;
}

export type PlainAssign = Assign & { value: Expression; targets: [Expression] };

/** `target = value`, with one target and no annotation. */
export function isPlainAssign(node: Node | undefined): node is PlainAssign {
  return node?.kind === "assign" && node.operator === "=" && !node.annotation && !!node.value && !!only(node.targets);
}

/** A statement that hands one value on: to the caller, or to a target. */
export interface Delivery {
  /** The statement's text up to the value. */
  lead: string;
  value: Expression;
  target?: Expression;
}

export function deliveryOf(statement: Statement | undefined, site: Site): Delivery | undefined {
  const { source } = site;
  if (isPlainAssign(statement)) {
    const [target] = statement.targets;
    if (site.language.name === "javascript" && !isSteady(target, site)) return;
    return { lead: `${textOf(source, target)} = `, value: statement.value, target };
  }
  if (statement?.kind !== "jump" || statement.form !== "return" || !statement.value) return;
  return { lead: "return ", value: statement.value };
}

/** JavaScript finds the object of `a.b = value` before it runs the value, which must have no way to change it. */
function isSteady(target: Expression, { scopes }: Site): boolean {
  if (target.kind !== "member" || target.object.kind !== "name") return target.kind === "name";
  const variable = scopes.bindingOf(target.object);
  const isSetInPassing = variable?.references.some(({ parent }) => parent?.kind === "bind");
  return target.object.name === "this" || (isPrivateLocal(variable) && !isSetInPassing);
}

/** Compilers and type checkers look for these tests on their own. */
export function speaksToTools(test: Expression, { source }: Site): boolean {
  return /\b(__debug__|TYPE_CHECKING|sys\.(version_info|platform)|process\.env\.NODE_ENV|__DEV__)\b/.test(
    textOf(source, test),
  );
}

/** Whether tests can be joined by `operator` and still be taken in at a glance. */
export function joinsPlainly(tests: Expression[], operator: "and" | "or"): boolean {
  const isMixed = tests.some((test) => some(test, (node) => node.kind === "logical" && node.operator !== operator));
  return tests.flatMap(termsOf).length <= (isMixed ? 3 : 5);
}

/** Whether the function around this node may reach its variables without naming them. */
export function isFrameInspected(node: Node, { scopes }: Site): boolean {
  return some(enclosing(node).at(-1) ?? node, scopes.rules.inspectsFrame);
}

/** Whether code that never runs still shapes its function: by making it a generator, or a name local. */
export function shapesFunction(dead: Node[], { scopes }: Site): boolean {
  const isShaping = (node: Node): boolean => {
    if (node.kind === "declare" || (node.kind === "suspend" && node.form === "yield")) return true;
    if (node.kind !== "name" || node.use === "read") return false;
    // A declaration holds from the top of its scope, whether or not it runs.
    if (node.declares)
      return !dead.some((each) => scopes.bindingOf(node)?.references.every((name) => contains(each, name)));
    const rest = scopes.bindingOf(node)?.references.filter((name) => !dead.some((each) => contains(each, name))) ?? [];
    // An inner function's `nonlocal` needs the variable to be bound out here.
    const isShared = scopes.bindingOf(node)?.scope.kind === "function" && rest.some(({ use }) => use === "redirect");
    return isShared || (rest.length > 0 && !rest.some(changes));
  };
  return dead.some((node) => some(node, isShaping));
}

/** Takes out whole statements that hold no comment, unless their block would be left empty. */
export function removal(first: Statement, last: Statement, site: Site): Edit | undefined {
  const { source } = site;
  const { text } = source;
  if (!standsAlone(source, first) || !standsAlone(source, last)) return;
  if (hasComments(first, last, site) || isIntroduced(first, site)) return;
  const [previous, next] = [siblings(first).before.at(-1), siblings(last).after[0]];
  // At the top of a function, a string would become its documentation.
  if (!previous && isBareString(next)) return;
  const end = lineEnd(text, last.end);
  if (!next) return previous && { start: fullEnd(source, previous), end, text: "" };
  const opensParagraph = !previous || /\n\s*\n/.test(text.slice(previous.end, first.start));
  const following = opensParagraph ? end + text.slice(end).search(/\S/) : text.indexOf("\n", end) + 1;
  return { start: lineStart(text, first.start), end: lineStart(text, following), text: "" };
}

/** Takes out an `else` and all that it holds. */
export function withoutElse(body: Block, otherwise: Node, { source }: Site): Edit {
  return { start: fullEnd(source, body), end: fullEnd(source, otherwise), text: "" };
}

export function isBareString(statement: Statement | undefined): boolean {
  return statement?.kind === "evaluate" && statement.value.kind === "literal";
}

export function isEmpty({ statements }: Block): boolean {
  return statements.length <= 1 && statements.every(({ kind }) => kind === "pass");
}

/** `let x;` or `var x;`. */
export function isBareDeclaration({ declares, parent }: Name): boolean {
  return declares !== undefined && parent?.kind === "assign" && !parent.value;
}
