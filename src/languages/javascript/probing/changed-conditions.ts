import { asCode } from "../../probing/forms.ts";
import type { Catalog } from "../../probing/inputs.ts";
import { itemsOf, specialValues } from "../../probing/special-values.ts";
import {
  bare,
  COMPARISONS,
  child,
  childrenOf,
  descendants,
  type Es,
  isFunction,
  keyOf,
  list,
  type Parsed,
} from "./estree.ts";

const ODD_NUMBERS: string[] = ["NaN", "-0", "Infinity", "-Infinity"];

/** The special values to try in what the changed conditions of a JavaScript module read. */
export function specialIn(versions: Parsed[]): Catalog["special"] {
  if (versions.length < 2) return undefined;
  const nodes = versions.map(({ program }) => descendants(program));
  const spelling = (version: number, { start, end }: Es): string =>
    (versions[version]?.text ?? "").slice(start, end).replace(/\s/g, "").replaceAll("'", '"');
  return specialValues<Es>({
    conditionsIn: (version) =>
      (nodes[version] ?? []).flatMap(conditionsOf).map(([role, node]) => [role + spelling(version, node), node]),
    flowsIn: (version) => flowsIn(nodes[version] ?? []),
    readsOf,
    oddNumbersOf: ({ kind }) => (kind === "int" || kind === "float" ? ODD_NUMBERS.map(asCode) : []),
  });
}

/** Each with how it is asked: `a || b` and `a ?? b` ask different things of `a`. */
function conditionsOf(node: Es): [role: string, node: Es][] {
  const { type, operator = "" } = node;
  if (type === "BinaryExpression") return COMPARISONS.test(operator) ? [["", node]] : [];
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
  return node.operator === "!" || COMPARISONS.test(node.operator ?? "") ? [] : [node];
}

function readsOf(wrapped: Es | undefined): string[] {
  const node = bare(wrapped);
  if (!node || isFunction(node) || node.type === "ObjectExpression") return [];
  if (node.type === "Identifier") return [node.name ?? ""];
  if (node.type === "CallExpression")
    return [child(node, "callee", "object"), ...list(node, "arguments")].flatMap(readsOf);
  if (node.type !== "MemberExpression") return childrenOf(node).flatMap(([, inner]) => readsOf(inner));
  const [key, owners] = [keyOf(node), readsOf(child(node, "object"))];
  if (key === undefined) return owners.map(itemsOf);
  return key === "length" || key === "size" ? owners : [key];
}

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
