import type { Member } from "../../../../sandbox/probes/javascript/probe/survey.ts";
import { child, descendants, dotted, type Es, idOf, keyOf, list } from "./estree.ts";

/** The public methods that a class ties to each instance: arrow functions in fields, and those that it binds. */
export function boundMethodsOf(node: Es | undefined, methods: Member[]): Member[] {
  if (!node) return [];
  const arrows = list(child(node, "body"), "body").flatMap((field): Member[] => {
    const [name, value] = [keyOf(field), child(field, "value")];
    const isPublic = /^(public)?$/.test(field.accessibility ?? "") && child(field, "key")?.type === "Identifier";
    const isArrow = value?.type === "ArrowFunctionExpression" && !field.static;
    return name && isArrow && isPublic && !name.startsWith("_") ? [{ name, kind: "function", id: idOf(value) }] : [];
  });
  const bound = descendants(node).flatMap((part) => {
    const target = dotted(child(part, "left"));
    return target && dotted(child(part, "right", "callee")) === `${target}.bind` ? target : [];
  });
  return [...arrows, ...methods.filter(({ name }) => bound.includes(`this.${name}`))];
}
