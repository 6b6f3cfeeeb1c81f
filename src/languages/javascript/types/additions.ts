import type TS from "typescript";
import { ancestorsOf, nodesIn, ts } from "./compiler.ts";

export type HelperNode = TS.FunctionDeclaration | TS.MethodDeclaration | TS.ArrowFunction | TS.FunctionExpression;

/** A function or a constant that a rewrite added. */
export interface Addition {
  /** The same in each version of the text. */
  key: string;
  name: string;
  node: TS.FunctionDeclaration | TS.MethodDeclaration | TS.VariableDeclaration;
  /** Absent for a constant that is no function. */
  helper?: HelperNode;
  /** `name`, or `owner.name` for a member. */
  uses: TS.Expression[];
}

export function declaredIn(source: TS.SourceFile): Set<string> {
  return new Set(nodesIn(source, isDeclaration).map(keyOf));
}

export function additionsIn(source: TS.SourceFile, old: Set<string>): Addition[] {
  const names = nodesIn(source, ts.isMemberName);
  return nodesIn(source, isDeclaration)
    .filter((node) => !old.has(keyOf(node)))
    .map((node) => {
      const name = node.name?.getText() ?? "";
      const isMember = ts.isMethodDeclaration(node);
      const home = isMember ? node.parent : source;
      const uses = names
        .filter((each) => each.text === name && each !== node.name && ancestorsOf(each).includes(home))
        .flatMap((each): TS.Expression[] => {
          const access =
            ts.isPropertyAccessExpression(each.parent) && each.parent.name === each ? each.parent : undefined;
          if (isMember) return access ? [access] : [];
          return access ? [] : [each];
        });
      return { key: keyOf(node), name, node, helper: helperOf(node), uses };
    });
}

export function callsOf({ uses }: Addition): TS.CallExpression[] {
  return uses.flatMap((use) => callOf(use) ?? []);
}

/** `helper(...)` or `helper.call(this, ...)`. */
export function callOf(use: TS.Expression): TS.CallExpression | undefined {
  const callee = ts.isPropertyAccessExpression(use.parent) && use.parent.name.text === "call" ? use.parent : use;
  return ts.isCallExpression(callee.parent) && callee.parent.expression === callee ? callee.parent : undefined;
}

/** What a call hands over as `this`, then as each parameter. */
export function handedBy({ expression, arguments: given }: TS.CallExpression): (TS.Expression | undefined)[] {
  const lendsReceiver = ts.isPropertyAccessExpression(expression) && expression.name.text === "call";
  return lendsReceiver ? [...given] : [undefined, ...given];
}

/** The expression with its `await`, `yield*` and brackets. */
export function settled(node: TS.Expression): TS.Expression {
  const { parent } = node;
  const isAround = ts.isAwaitExpression(parent) || ts.isParenthesizedExpression(parent) || ts.isYieldExpression(parent);
  return isAround ? settled(parent) : node;
}

function isDeclaration(node: TS.Node): node is Addition["node"] {
  if (ts.isVariableDeclaration(node)) return ts.isIdentifier(node.name) && (isTopLevel(node) || !!helperOf(node));
  return ts.isFunctionDeclaration(node) || (ts.isMethodDeclaration(node) && ts.isClassLike(node.parent));
}

function helperOf(node: Addition["node"]): HelperNode | undefined {
  if (!ts.isVariableDeclaration(node)) return node;
  const value = node.initializer;
  return value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) ? value : undefined;
}

function isTopLevel(node: TS.Node): boolean {
  return !ancestorsOf(node).some(ts.isFunctionLike);
}

/** A nested function is known by its bare name, since it moves with the code around it. */
function keyOf(node: Addition["node"]): string {
  const nesting = isTopLevel(node) ? "" : "*";
  const owner = ts.isClassLike(node.parent) ? (node.parent.name?.text ?? "class") : nesting;
  return `${owner}.${node.name?.getText()}`;
}
