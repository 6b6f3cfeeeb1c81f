import { asCode } from "../../../probing/forms.ts";
import type { Catalog, Form, Value } from "../../../probing/inputs.ts";
import { itemsOf, specialValues } from "../../../probing/special-values.ts";
import { childrenOf, descendants, isFunction, type Py, textOf } from "../../../probing/usage/tree.ts";

const ODD_FLOATS: string[] = ['float("nan")', "-0.0", 'float("inf")', 'float("-inf")'];
/** These compare what they are given. */
const CHOOSES: RegExp = /^(min|max|bisect(_left|_right)?)$/;
/** These ask about their argument, and not about its items. */
const ASKS_OF_WHOLE: RegExp = /^(len|isinstance|bool|abs|float|int|round|str)$/;

/** The special values to try in what the changed conditions of a Python module read. */
export function specialIn(versions: Py[]): Catalog["special"] {
  const nodesOf = (version: number): readonly Py[] => descendants(versions[version] as Py);
  if (versions.length < 2) return undefined;
  return specialValues<Py>({
    conditionsIn: (version) =>
      nodesOf(version)
        .flatMap(conditionsOf)
        .map((node) => [JSON.stringify(node, (field, value: unknown) => (field === "line" ? 0 : value)), node]),
    flowsIn: (version) => flowsIn(nodesOf(version)),
    readsOf,
    oddNumbersOf,
  });
}

/** No `int` is NaN, so it takes an annotation or the docs to say that a number is a float. */
function oddNumbersOf({ kind, doubtful, look }: Form): Value[] {
  if (look === "numeral") return ["nan", "inf"].map((atom) => ({ kind, atom }));
  return kind === "float" && !doubtful ? ODD_FLOATS.map(asCode) : [];
}

function conditionsOf(node: Py): Py[] {
  if (node.type === "Compare" || CHOOSES.test(calleeOf(node))) return [node];
  const asked = [node.test, node.subject, ...(node.ifs ?? []), ...(node.type === "BoolOp" ? (node.values ?? []) : [])];
  // What is left out counts by itself.
  return [...asked, node.op === "Not" ? node.operand : undefined].filter(
    (part): part is Py => part !== undefined && !/^(Compare|BoolOp)$/.test(part.type) && part.op !== "Not",
  );
}

function readsOf(node: Py | undefined): string[] {
  if (!node) return [];
  if (node.type === "Name" || node.type === "Attribute") return [node.id ?? node.attr ?? ""];
  if (node.type === "Subscript") return entryOf(node.value, node.slice);
  if (node.type !== "Call") return node.elt ? readsOf(node.elt) : childrenOf(node).flatMap(readsOf);
  const [callee, { args = [], keywords = [], func }] = [calleeOf(node), node];
  if (/^(get|pop|setdefault)$/.test(callee)) return [...entryOf(func?.value, args[0]), ...readsOf(args[1])];
  const given = [...[...args, ...keywords].flatMap(readsOf), ...readsOf(func?.value)];
  // The items of a callback are its replies.
  return ASKS_OF_WHOLE.test(callee) ? given : [...given, callee].flatMap((name) => [name, itemsOf(name)]);
}

function entryOf(holder: Py | undefined, key: Py | undefined): string[] {
  const field = textOf(key);
  return field === undefined ? readsOf(holder).map(itemsOf) : [field];
}

function flowsIn(nodes: readonly Py[]): [target: string, source: Py][] {
  const functions = new Map(nodes.filter(isFunction).map((node) => [node.name, node]));
  const flow = (targets: (string | undefined)[], source: Py | undefined): [string, Py][] =>
    targets.flatMap((name): [string, Py][] => (name && source ? [[name, source]] : []));
  const itemOf = (value: Py | undefined): Py => ({ type: "Subscript", value });
  return nodes.flatMap((node) => {
    const { target, targets = target ? [target] : [], value, args = [], keywords = [] } = node;
    if (node.iter) return flow(readsOf(target), itemOf(node.iter));
    if (targets.length > 0)
      return targets.flatMap((each) => flow(readsOf(each), each.elts && !value?.elts ? itemOf(value) : value));
    if (node.keys) return node.keys.flatMap((key, index) => flow([textOf(key)], node.values?.[index]));
    if (isFunction(node))
      return descendants(node).flatMap((part) =>
        /^(Return|Yield)$/.test(part.type) ? flow([node.name], part.value) : [],
      );
    if (node.type !== "Call") return [];
    const { posonlyargs = [], args: rest = [] } = functions.get(calleeOf(node))?.parameters ?? {};
    const parameters = [...posonlyargs, ...rest].filter(({ arg }) => arg !== "self" && arg !== "cls");
    return [
      ...parameters.flatMap(({ arg }, index) => flow([arg], args[index])),
      ...keywords.flatMap((keyword) => flow([keyword.arg], keyword.value)),
      ...(/^(append|add)$/.test(calleeOf(node)) ? flow(readsOf(node.func?.value).map(itemsOf), args[0]) : []),
    ];
  });
}

function calleeOf({ func }: Py): string {
  return func?.id ?? func?.attr ?? "";
}
