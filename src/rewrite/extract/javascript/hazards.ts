import { tailExit } from "../../../languages/syntax/control-flow.ts";
import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { FunctionNode, Name, Node, Range, Statement } from "../../../languages/syntax/tree.ts";
import { ancestors, contains, enclosing, findAll, some, walk } from "../../../languages/syntax/walk.ts";
import { remembered } from "../../../run/remember.ts";
import { isBareDeclaration } from "../../rules/branches.ts";
import type { Cut } from "../cut.ts";
import type { Exit } from "../exits.ts";

/** Whether the statements need something that only their own function or block has. */
export function isTiedDown(statements: Statement[], home: FunctionNode, assigned: Binding[]): boolean {
  if (ownNames(statements).some((name) => name !== "this")) return true;
  // A function is hoisted above the cut, and a `using` lasts beyond it.
  if (statements.some((each) => each.kind === "function" || (each.kind === "variables" && each.keyword === "using")))
    return true;
  if (statements.some((each) => belongsToItsFunction(each) || redeclaresError(each))) return true;
  // A closure may mention `this` before `super()` has made it, but the call would need it at once.
  const { end } = statements.at(-1) as Statement;
  if (ownNames(statements).includes("this") && superCalls(home).some(({ start }) => start > end)) return true;
  // Outside strict mode, `arguments[0]` follows the first parameter.
  const setsParameter = assigned.some(({ references }) => references.some(({ declares }) => declares === "parameter"));
  return setsParameter && ownNames(home.body.statements).includes("arguments");
}

/** A directive such as "use strict" speaks of its function, and React allows a hook only in a component or another hook. */
const belongsToItsFunction = remembered(
  (statement: Statement): boolean =>
    (statement.kind === "evaluate" && statement.value.kind === "literal") ||
    findAll(statement, "call").some(({ callee }) => "name" in callee && /^use[A-Z]/.test(`${callee.name}`)),
);

/** In `catch (e) { var e = 1 }` the value goes to the handler's `e`, and the declaration to the function's. */
const redeclaresError = remembered((statement: Statement): boolean =>
  findAll(statement, "name").some(
    (name) =>
      name.declares === "var" &&
      enclosing(name).some(
        (outer) =>
          outer.kind === "handler" && outer.head.some((each) => each.kind === "name" && each.name === name.name),
      ),
  ),
);

const superCalls = remembered((home: FunctionNode): Node[] =>
  findAll(home, "call").filter(({ callee }) => callee.kind === "name" && callee.name === "super"),
);

/** Which of `this`, `arguments`, `super` and `new.target` this code takes from its function. */
export function ownNames(statements: Statement[]): string[] {
  return statements.flatMap(implicitIn);
}

const implicitIn = remembered((statement: Statement): string[] => {
  const names: string[] = [];
  walk(statement, (node) => {
    if (node.kind === "name" && /^(this|arguments|super|new\.target)$/.test(node.name)) names.push(node.name);
    return node.kind !== "function" || node.form === "arrow";
  });
  return names;
});

/** Whether a copy would differ from the variable: it throws when used too early or set again, or `arguments` may set it. */
export function resistsCopying({ references, isCaptured }: Binding, home: FunctionNode, range: Range): boolean {
  const declaration = references.find(({ declares }) => declares);
  const keyword = declaration?.declares;
  if (keyword !== "var" && keyword !== "function" && (declaration?.start ?? 0) >= range.end) return true;
  if (keyword === "const") return references.filter(changes).length > 1;
  const isAliased = ({ parent }: Name): boolean => parent?.kind === "assign" || parent?.kind === "bind";
  return keyword === "parameter" && argumentsIn(home).some((name) => isCaptured || isAliased(name));
}

const argumentsIn = remembered((home: FunctionNode): Name[] =>
  ownNames(home.body.statements).includes("arguments")
    ? findAll(home, "name").filter(({ name }) => name === "arguments")
    : [],
);

/** Whether a closure and the moved code would stop seeing one and the same variable. */
export function sharesWithClosure(local: Binding, statements: Statement[], range: Range): boolean {
  if (!local.isCaptured) return false;
  const { references, scope } = local;
  const isRepeated = isInLoop(statements[0] as Statement, local);
  if (references.every((name) => contains(range, name))) return isRepeated;
  const isInClosure = (name: Name): boolean =>
    ancestors(name).find(({ kind }) => kind === "function" || kind === "lambda" || kind === "class") !== scope.node;
  const writes = references.filter(changes);
  if (writes.some((name) => contains(range, name) || isInClosure(name))) return true;
  // The copy is as good as the variable while the caller waits, but a closure outlives the call.
  const isKept = references.some((name) => contains(range, name) && isInClosure(name));
  return isKept && writes.some((name) => name.start > range.start || (isRepeated && isInLoop(name, local)));
}

/** Whether the variable is still undefined, for certain, when the statement starts. */
export function isUnsetBefore(statement: Statement, local: Binding): boolean {
  const givesValue = (name: Name): boolean => changes(name) && !isBareDeclaration(name);
  const isSet = local.references.some(
    (name) => name.declares === "function" || (givesValue(name) && name.start < statement.start),
  );
  return !isSet && !local.isCaptured && !isInLoop(statement, local);
}

export function suspensionIn(statements: Statement[], home: FunctionNode, exit: Exit): Cut["suspends"] | "unfit" {
  const isOwn = (node: Node): boolean =>
    ancestors(node).find(({ kind }) => kind === "function" || kind === "lambda") === home;
  if (!suspends(home)) return undefined;
  const forms = statements.flatMap((each) => [
    ...findAll(each, "suspend")
      .filter(isOwn)
      .map(({ form }) => form),
    ...findAll(each, "loop").flatMap((loop) => (loop.isAsync && isOwn(loop) ? "await" : [])),
  ]);
  if (forms.length === 0) return undefined;
  if (!home.isAsync) return "yield";
  // One more `await` lets other tasks in before the code after the cut, so there must be none.
  const last = statements.at(-1) as Statement;
  const isLast = exit.form === "result" || (exit.form === "next" && tailExit(last) === "return");
  const isGuarded = enclosing(last).some(({ kind }) => kind === "try");
  const isGenerator = findAll(home, "suspend").some((node) => node.form === "yield" && isOwn(node));
  return isLast && !isGuarded && !isGenerator ? "await" : "unfit";
}

const suspends = remembered(
  (home: FunctionNode): boolean => home.isAsync || some(home, ({ kind }) => kind === "suspend"),
);

/** In a loop that keeps the variable from one turn to the next. */
function isInLoop(node: Node, { within, scope }: Binding): boolean {
  return enclosing(node).some(
    (outer) => outer.kind === "loop" && contains(within ?? scope.node, outer) && !(outer === within && outer.target),
  );
}
