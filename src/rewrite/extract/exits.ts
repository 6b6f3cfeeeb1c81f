import { alwaysLeaves, escapingJumps, tailExit, targetOf } from "../../languages/syntax/control-flow.ts";
import type { Expression, Jump, Name, Node, Statement } from "../../languages/syntax/tree.ts";
import { knownType } from "../../languages/syntax/values.ts";
import { contains, enclosing, findAll, some, textOf, ungrouped } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";

/** How the caller goes on after the new function returns. */
export interface Exit {
  /**
   * - `next`: with what follows; any jump in the cut led there too
   * - `jump`: with the one jump that every path ended in
   * - `result`: by returning what the function returned
   * - `signal`: with one jump if the function says so, else with what follows
   * - `optional`: by returning what the function returned, unless that is nothing
   */
  form: "next" | "jump" | "result" | "signal" | "optional";
  /** All that leave the cut, in order. */
  jumps: Jump[];
  /** Those that the caller must repeat. They are all alike. */
  repeated: Jump[];
}

/** Undefined where the statements have more ways out than a function can tell its caller of in a way that reads well. */
export function exitOf(statements: Statement[], site: Site): Exit | undefined {
  const last = statements.at(-1) as Statement;
  const jumps = escapingJumps(statements).sort((one, other) => one.start - other.start);
  const fallsThrough = !statements.some(alwaysLeaves);
  // Code that only raises reads as if it might come back once it is behind a call.
  if (jumps.length === 0) return fallsThrough ? { form: "next", jumps, repeated: [] } : undefined;
  if (jumps.some(isInCleanup)) return undefined;

  const tail = tailExit(last);
  const isLikeTheEnd = ({ form, value, label }: Jump): boolean => form === tail && !value && !label;
  const others = jumps.filter((jump) => !isLikeTheEnd(jump));
  if (others.length === 0) return { form: "next", jumps, repeated: [] };
  const [model] = others as [Jump];
  const areAlike =
    others.every((jump) => textOf(site.source, jump) === textOf(site.source, model)) &&
    (isConstant(model.value) || others.every((jump) => canWait(jump, statements, site)));
  const isSometimes = fallsThrough || others.length < jumps.length;
  if (areAlike && !isSometimes && isConstant(model.value)) return { form: "jump", jumps, repeated: others };
  const onlyReturns = jumps.every(({ form }) => form === "return");
  if (onlyReturns && jumps.some(({ value }) => value) && (!fallsThrough || tail === "return"))
    return { form: "result", jumps, repeated: [] };
  if (areAlike && isSometimes) return { form: "signal", jumps, repeated: others };
  const givesValues = others.every(({ form, value }) => form === "return" && value && isNeverNothing(value, site));
  return givesValues ? { form: "optional", jumps, repeated: others } : undefined;
}

/** The statements after which control may resume. What is read after any of them must be handed back. */
export function landingsOf(statements: Statement[], { form, jumps }: Exit): Statement[] {
  const last = statements.at(-1) as Statement;
  const landings = jumps.flatMap((jump) => {
    const target = targetOf(jump) as Statement | undefined;
    return (jump.form === "continue" && target?.kind === "loop" ? target.body.statements.at(-1) : target) ?? [];
  });
  return form === "result" || form === "jump" ? landings : [last, ...landings];
}

/** A jump that passes through a `finally` of the cut would hand back values from before that block ran. */
function isInCleanup(jump: Node): boolean {
  return enclosing(jump).some((node) => node.kind === "try" && node.cleanup !== undefined);
}

/** Whether a return's value comes out the same if the caller works it out, once the new function is done. */
function canWait(jump: Jump, statements: Statement[], { language, scopes, source }: Site): boolean {
  const isInside = (node: Node): boolean => statements.some((statement) => contains(statement, node));
  const isSetInside = (name: Name): boolean =>
    scopes.bindingOf(name)?.references.some((each) => each.use !== "read" && isInside(each)) ?? false;
  // A handler would miss its error, and `for...of` would close its iterator first.
  const isWatched = enclosing(jump).some(
    (node) => isInside(node) && (node.kind === "try" || (node.kind === "loop" && !node.form && node.target)),
  );
  const isPlain = !textOf(source, jump).includes("\n") && !some(jump, ({ kind }) => kind === "suspend");
  return language.name === "javascript" && isPlain && !isWatched && !findAll(jump, "name").some(isSetInside);
}

function isConstant(value: Expression | undefined): boolean {
  return !value || (value.kind === "literal" && value.children.length === 0 && !value.text.includes("\n"));
}

function isNeverNothing(given: Expression, site: Site): boolean {
  const value = ungrouped(given);
  if (value.kind === "conditional")
    return value.children.slice(1).every((each) => isNeverNothing(each as Expression, site));
  const type = knownType(value, site.scopes);
  // JavaScript's nothing is `undefined`.
  return type !== undefined && (type !== "none" || (value.kind === "literal" && value.text === "null"));
}
