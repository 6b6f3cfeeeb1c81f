import {
  bare,
  child,
  childrenOf,
  descendants,
  dotted,
  type Es,
  isFunction,
  keyOf,
  list,
  type Parsed,
} from "./estree.ts";

const READS =
  /^(has|get|includes|indexOf|hasOwnProperty|test|slice|join|map|filter|find|some|every|forEach|concat|reduce)$/;

/** The functions that only wrap a module, as in UMD. Their bodies are its top level. */
export function wrappersOf(program: Es): Set<Es> {
  const found = new Set([program]);
  for (const wrapper of found) {
    for (const statement of statementsOf(wrapper)) {
      const whole = child(statement, "expression") ?? child(list(statement, "declarations")[0], "init");
      const call = bare(child(whole, "right") ?? child(whole, "argument") ?? whole);
      if (call?.type !== "CallExpression") continue;
      const callee = bare(child(call, "callee"));
      const called = /^(call|apply)$/.test(keyOf(callee) ?? "") ? child(callee, "object") : callee;
      if (!called || !isFunction(called)) continue;
      for (const part of [called, ...list(call, "arguments")])
        if (isFunction(part) && child(part, "body")?.type === "BlockStatement") found.add(part);
    }
  }
  found.delete(program);
  return found;
}

function topStatements(program: Es): Es[] {
  return [program, ...wrappersOf(program)].flatMap(statementsOf).map((node) => child(node, "declaration") ?? node);
}

/** Whether one call may leave something changed for the next: a function does more than read a variable of the module. */
export function keepsState({ program }: Parsed): boolean {
  const declarators = topStatements(program).flatMap((node) => list(node, "declarations"));
  const values = new Map(declarators.map((each) => [child(each, "id")?.name ?? "", bare(child(each, "init"))]));
  const wrappers = wrappersOf(program);
  const isChangeable = (name = ""): boolean => {
    const value = values.get(name);
    if (!value || value.regex) return /[gy]/.test(value?.regex?.flags ?? "");
    return /^(Object|Array|New|Call)Expression$/.test(value.type) && dotted(child(value, "callee")) !== "require";
  };
  const changes = (node: Es): boolean => {
    const isWrite = /^(Assignment|Update)Expression$/.test(node.type) || node.operator === "delete";
    if (isWrite && values.has(rootOf(child(node, "left") ?? child(node, "argument")) ?? "")) return true;
    const callee = child(node, "callee");
    if (callee?.type === "MemberExpression" && isChangeable(rootOf(callee)))
      if (values.get(rootOf(callee) ?? "")?.regex || !READS.test(keyOf(callee) ?? "")) return true;
    // Handed on whole, it may be changed under another name.
    return childrenOf(node).some(
      ([field, { name }]) => !/^(object|property|key|callee)$/.test(field) && isChangeable(name),
    );
  };
  const isClassField = (node: Es): boolean =>
    node.type === "PropertyDefinition" &&
    Boolean(node.static) &&
    !(node.readonly && child(node, "value")?.type === "Literal");
  const visit = (node: Es): boolean =>
    isFunction(node) && !wrappers.has(node)
      ? descendants(node).some(changes)
      : isClassField(node) || childrenOf(node).some(([, inner]) => visit(inner));
  return visit(program);
}

/** The `a` of `a.b[c]`. */
export function rootOf(node: Es | undefined): string | undefined {
  return bare(node)?.type === "MemberExpression" ? rootOf(child(bare(node), "object")) : bare(node)?.name;
}

function statementsOf(node: Es): Es[] {
  return list(node.type === "Program" ? node : child(node, "body"), "body");
}
