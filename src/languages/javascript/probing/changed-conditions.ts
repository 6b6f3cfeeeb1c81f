import { bare, child, childrenOf, descendants, type Es, isFunction, keyOf, list, type Parsed } from "./estree.ts";

const COMPARES: RegExp = /^([<>]=?|[!=]==?)$/;

/**
 * The variables and fields whose values may end up in a condition that the versions do not share. `rows[]` stands for
 * the items of `rows`. It goes by names alone, and so finds too many rather than too few.
 */
export function readByChangedConditions([before, after]: Parsed[]): Set<string> {
  if (!before || !after) return new Set();
  const surplus = new Map<string, { count: number; node: Es }>();
  const versions = [before, after].map(({ program, text }, index) => {
    const nodes = descendants(program);
    for (const [role, node] of nodes.flatMap(conditionsOf)) {
      const key = role + text.slice(node.start, node.end).replace(/\s/g, "").replaceAll("'", '"');
      surplus.set(key, { count: (surplus.get(key)?.count ?? 0) + (index === 0 ? 1 : -1), node });
    }
    return nodes;
  });
  const names = new Set([...surplus.values()].flatMap(({ count, node }) => (count === 0 ? [] : readsOf(node))));
  const flows = names.size > 0 ? versions.flatMap(flowsIn) : [];
  for (const name of names) {
    const suffix = name.endsWith("[]") ? "[]" : "";
    for (const [target, source] of flows)
      if (target + suffix === name)
        for (const read of readsOf(source)) names.add(read.endsWith("[]") ? read : read + suffix);
  }
  return names;
}

/** Each with how it is asked: `a || b` and `a ?? b` ask different things of `a`. */
function conditionsOf(node: Es): [role: string, node: Es][] {
  const { type, operator = "" } = node;
  if (type === "BinaryExpression") return COMPARES.test(operator) ? [["", node]] : [];
  const field = { LogicalExpression: "left", AssignmentPattern: "left", SwitchStatement: "discriminant" }[type];
  const asked = child(
    node,
    field ?? (operator === "!" ? "argument" : /^(\|\||&&|\?\?)=$/.test(operator) ? "left" : "test"),
  );
  if (!asked) return [];
  const role = operator.startsWith("??") ? "??" : field && !operator ? type : "?";
  return operandsOf(asked).map((operand) => [role, operand]);
}

/** Comparisons are left out: they count by themselves. */
function operandsOf(node: Es): Es[] {
  if (node.type === "LogicalExpression") return childrenOf(node).flatMap(([, inner]) => operandsOf(inner));
  return node.operator === "!" || COMPARES.test(node.operator ?? "") ? [] : [node];
}

function readsOf(wrapped: Es | undefined): string[] {
  const node = bare(wrapped);
  if (!node || isFunction(node) || node.type === "ObjectExpression") return [];
  if (node.type === "Identifier") return [node.name ?? ""];
  if (node.type === "CallExpression")
    return [child(node, "callee", "object"), ...list(node, "arguments")].flatMap(readsOf);
  if (node.type !== "MemberExpression") return childrenOf(node).flatMap(([, inner]) => readsOf(inner));
  const [key, owners] = [keyOf(node), readsOf(child(node, "object"))];
  if (key === undefined) return owners.map((owner) => (owner.endsWith("[]") ? owner : `${owner}[]`));
  return key === "length" || key === "size" ? owners : [key];
}

/** Each name, with an expression that it takes its value from. */
function flowsIn(nodes: Es[]): [target: string, source: Es][] {
  const functions = new Map(
    nodes.flatMap((node): [string | undefined, Es][] => {
      const made = [node, child(node, "init"), child(node, "value")].find(isFunction);
      return made ? [[child(node, "id")?.name ?? keyOf(node), made]] : [];
    }),
  );
  functions.delete(undefined);
  const flow = (target: Es | undefined, source: Es | undefined): [string, Es][] =>
    source
      ? readsOf(target?.type === "AssignmentPattern" ? child(target, "left") : target).map((name) => [name, source])
      : [];
  const itemOf = (object: Es | undefined): Es | undefined =>
    object && { type: "MemberExpression", start: 0, end: 0, computed: true, object };
  return nodes.flatMap((node) => {
    const [left, right, key, value] = ["left", "right", "key", "value"].map((field) => child(node, field));
    if (node.type === "VariableDeclarator") return flow(child(node, "id"), child(node, "init"));
    if (node.type === "AssignmentExpression") return flow(left, right);
    if (node.type === "ForOfStatement") return flow(left, itemOf(right));
    // Both ways, since a pattern takes from the key what an object gives to it.
    if (node.type === "Property")
      return [
        ...flow(key, value),
        ...(value?.type === "Identifier" || value?.type === "AssignmentPattern" ? flow(value, key) : []),
      ];
    const [callee, given] = [child(node, "callee"), list(node, "arguments")];
    const parameters = list(functions.get(callee?.name ?? keyOf(callee)), "params");
    return [
      ...parameters.flatMap((parameter, index) => flow(parameter, given[index])),
      ...list(given[0], "params").flatMap((parameter) => flow(parameter, itemOf(child(callee, "object")))),
    ];
  });
}
