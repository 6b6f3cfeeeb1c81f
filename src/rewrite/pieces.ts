import { complexity, excess } from "../languages/syntax/complexity.ts";
import type { FunctionNode, Node, Source, Statement } from "../languages/syntax/tree.ts";
import { functionsIn, type NamedFunction, ungrouped } from "../languages/syntax/walk.ts";

/** A function that holds this many others, and does little itself, is a module in all but name. */
const FEWEST_IN_A_MODULE = 4;

/** Code that can be parsed and improved by itself. */
export interface Piece {
  node: Statement;
  /** The dotted name of what holds it, with a final dot; or empty. */
  prefix: string;
  functions: NamedFunction[];
}

/** In Python, each function and method. With braces, each statement of the module or of a wrapper around it. */
export function piecesOf({ root, hasBraces }: Source): Piece[] {
  if (hasBraces) return root.statements.flatMap((statement) => piecesIn(statement, ""));
  return functionsIn(root).map((each) => ({
    node: each.node,
    prefix: each.scope.slice(0, -each.node.name.name.length),
    functions: [each],
  }));
}

/** Whether a function runs as the module loads, to give it a scope of its own: `(function () {})()`, or a UMD factory. */
export function isWrapper(node: FunctionNode): boolean {
  if (node.form === "declaration" || node.form === "method") return false;
  let user: Node | undefined = node.parent?.parent;
  while (user?.kind === "group" || (user?.kind === "member" && /^(call|apply)$/.test(user.name))) user = user.parent;
  if (user?.kind !== "call") return false;
  const callee = ungrouped(
    user.callee.kind === "member" && user.callee.name === "call" ? user.callee.object : user.callee,
  );
  return callee.children[0]?.kind === "function" || (callee.kind === "name" && callee.name === "define");
}

function piecesIn(statement: Statement, prefix: string): Piece[] {
  const functions = functionsIn({ ...statement, children: [statement] }, prefix);
  const outermost = functions.filter(
    ({ node }, index) => !functions.slice(0, index).some((each) => each.node.end >= node.end),
  );
  const modules = outermost.filter(({ node }) => isModule(node));
  if (modules.length === 0) return functions.length > 0 ? [{ node: statement, prefix, functions }] : [];
  // What else such a statement holds is the boilerplate that finds a module system.
  const isBoilerplate = ({ node }: NamedFunction): boolean => isModule(node) || isWrapper(node);
  if (!outermost.every(isBoilerplate)) return [{ node: statement, prefix, functions }];
  return modules.flatMap(({ node, scope }) =>
    node.body.statements.flatMap((each) => piecesIn(each, node.name.name ? `${scope}.` : prefix)),
  );
}

function isModule(node: FunctionNode): boolean {
  const [score, held] = [complexity(node), functionsIn(node.body).length];
  if (node.form === "method") return false;
  return isWrapper(node) ? held > 0 && excess(score) === 0 : held >= FEWEST_IN_A_MODULE && score <= 2;
}
