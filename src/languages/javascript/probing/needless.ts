import { bare, child, descendants, dotted, type Es, isFunction, keyOf, list } from "./estree.ts";

/** Code that need not be reached: whole statements, and the outcome of a test that only leads to them. */
interface Needless {
  statements: Set<Es>;
  outcomes: Map<Es, "true" | "false">;
}

/** The rethrow of errors that both versions let pass alike, and the last case that the types say cannot happen. */
export function needlessIn(program: Es, other: Es | undefined): Needless {
  const needless: Needless = { statements: new Set(), outcomes: new Map() };
  const nodes = descendants(program);
  const theirs = other ? descendants(other).filter(handlesErrors) : [];
  for (const handler of other ? nodes.filter(({ type }) => type === "CatchClause") : []) {
    const own = filterOf(handler);
    // A handler over there that takes other errors would part from this one on just those that are passed on here.
    if (!own || theirs.some((each) => filterOf(each)?.caught !== own.caught)) continue;
    needless.statements.add(own.rethrow);
    needless.outcomes.set(own.test, own.outcome);
  }
  const refusers = nodes.filter((node) => isFunction(node) && isNever(list(node, "params")[0]));
  const names = new Set(refusers.map((node) => child(node, "id")?.name));
  const marksNever = (node: Es | undefined): boolean => {
    const value = child(node, "argument") ?? child(node, "expression");
    const isRefusal = value?.type === "CallExpression" && names.has(dotted(child(value, "callee")) ?? "");
    return (
      isRefusal ||
      isNever(child(list(node, "declarations")[0], "id")) ||
      (value?.type === "TSSatisfiesExpression" && isNever(value))
    );
  };
  for (const node of nodes) {
    const block = [...list(node, "body"), ...list(node, "consequent")];
    const start = block.findIndex(marksNever);
    for (const statement of start < 0 ? [] : block.slice(start)) needless.statements.add(statement);
    const last = marksNever(only(child(node, "alternate"), 0)) ? node : block[start - 1];
    if (last?.type === "IfStatement" && (last === node || !last.alternate))
      needless.outcomes.set(last.test as Es, "false");
  }
  for (const node of refusers) needless.statements.add(node);
  return needless;
}

interface Filter {
  caught: string;
  test: Es;
  outcome: "true" | "false";
  rethrow: Es;
}

/** A handler that does nothing at all with an error that is not of one class, but throw it on. */
function filterOf(handler: Es): Filter | undefined {
  const [name, [first, second]] = [child(handler, "param")?.name, list(child(handler, "body"), "body")];
  const test = child(first, "test");
  if (!name || first?.type !== "IfStatement" || !test) return undefined;
  const isNegated = test.operator === "!";
  const check = isNegated ? child(test, "argument") : test;
  const caught = dotted(child(check, "right"));
  const rethrow = only(isNegated ? child(first, "consequent") : (child(first, "alternate") ?? second), 0);
  const fallsThrough =
    !isNegated &&
    !first.alternate &&
    !/^(Return|Throw|Continue|Break)/.test(only(child(first, "consequent"), -1)?.type ?? "");
  const isRethrow = rethrow?.type === "ThrowStatement" && bare(child(rethrow, "argument"))?.name === name;
  if (check?.operator !== "instanceof" || child(check, "left")?.name !== name || !caught || !isRethrow || fallsThrough)
    return undefined;
  return { caught, test, rethrow, outcome: isNegated ? "true" : "false" };
}

function handlesErrors(node: Es): boolean {
  if (node.type === "TryStatement" && node.finalizer)
    return descendants(node.finalizer as Es).some(({ type }) => /^(Return|Throw|Break|Continue)Statement$/.test(type));
  const method = keyOf(bare(child(node, "callee"))) ?? "";
  return (
    node.type === "CatchClause" ||
    /^(catch|allSettled|any)$/.test(method) ||
    (method === "then" && list(node, "arguments").length > 1)
  );
}

/** One statement of a block, or the statement that stands in place of a block. */
function only(node: Es | undefined, index: number): Es | undefined {
  return node?.type === "BlockStatement" ? list(node, "body").at(index) : node;
}

function isNever(node: Es | undefined): boolean {
  return (child(node, "typeAnnotation", "typeAnnotation") ?? child(node, "typeAnnotation"))?.type === "TSNeverKeyword";
}
