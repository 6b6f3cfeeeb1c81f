import type { Parameter } from "../../probing/inputs.ts";
import { Slot } from "../../probing/slots.ts";
import type { Walker } from "../../probing/usage/index.ts";
import type { Shapes } from "../../probing/usage/shapes.ts";
import type { Hint } from "../../probing/usage/survey.ts";
import { argumentsUse, parameterName, parametersIn } from "./declarations.ts";
import { inDialect } from "./dialect.ts";
import { child, type Es, idOf, isClass, list } from "./estree.ts";
import type { Types } from "./types.ts";

interface Knowledge {
  /** The module's functions and classes, by id. */
  nodes: Map<number, Es>;
  walker: Walker;
  types: Types;
  shapes: Shapes;
}

/** What the function or class with a given id takes. */
export function parameterReader({ nodes, walker, types, shapes }: Knowledge): (id: number | undefined) => Parameter[] {
  const rest = (name: string, slot: Slot, hint?: Hint | null): Parameter => {
    const args = hint ? (hint.name === "list" ? hint.args : [hint]) : [];
    const shape = inDialect(shapes.of(slot, name, hint?.name === "tuple" ? hint : { name: "list", args }));
    return { name, shape: { ...shape, forms: shape.forms.slice(0, 1) }, optional: true, passed: "rest" };
  };
  return (id) => {
    const node = functionOf(nodes, id);
    // A function that is not the module's own may take anything.
    if (!node) return nodes.has(id ?? 0) ? [] : [rest("args", new Slot())];
    const slots = walker.functions.get(idOf(node))?.parameters;
    const use = argumentsUse(node);
    const listed = parametersIn(node).map((parameter, index): Parameter => {
      const name = parameterName(parameter, index);
      const { type } = child(parameter, "parameter") ?? parameter;
      const slot = slots?.get(name) ?? new Slot();
      const { hint, optional } = types.ofParameter(name, index, node);
      if (type === "RestElement") return rest(name, slot, hint);
      const isOptional =
        optional ||
        Boolean(child(parameter, "parameter")?.optional) ||
        type === "AssignmentPattern" ||
        (!hint && (slot.marks.has("nullable") || (index > 0 && slot.marks.has("tested")))) ||
        (use !== undefined && (index > 0 || use === "count"));
      return { name, shape: inDialect(shapes.of(slot, name, hint)), optional: isOptional, passed: "positional" };
    });
    const takesMore = use === "values" && listed.at(-1)?.passed !== "rest";
    const more = slots?.get("arguments") ?? new Slot();
    const isByPosition = listed.length === 0 && more.parts.has("#0") && !more.parts.has("item");
    return takesMore ? [...listed, rest("args", more, isByPosition ? { name: "tuple" } : null)] : listed;
  };
}

/** A class stands for its constructor, or for the one that it inherits. */
export function functionOf(nodes: Map<number, Es>, id: number | undefined): Es | undefined {
  const node = nodes.get(id ?? 0);
  if (!node || !isClass(node)) return node;
  const own = list(child(node, "body"), "body").findLast(({ kind }) => kind === "constructor");
  const name = child(node, "superClass")?.name;
  const base = [...nodes.values()].find(
    (other) => name && other.start < node.start && child(other, "id")?.name === name,
  );
  return child(own, "value") ?? (base && functionOf(nodes, idOf(base)));
}
