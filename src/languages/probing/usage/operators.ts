import { Slot } from "../slots.ts";
import { literalValue } from "./literals.ts";
import { type Py, textOf } from "./tree.ts";
import type { Walker } from "./walker.ts";

const PLACEHOLDER = /%(?:\(\w+\))?[-+ #0]*(?:\d+|\*)?(?:\.\d+)?([a-zA-Z%])/g;

export function combine(op: string, leftNode: Py | undefined, rightNode: Py | undefined, walker: Walker): Slot {
  const template = op === "Mod" ? textOf(leftNode) : undefined;
  if (template !== undefined) return percentFormat(template, rightNode, walker);
  return combineSlots(op, walker.evaluate(leftNode), walker.evaluate(rightNode), walker);
}

export function combineSlots(op: string, left: Slot, right: Slot, walker: Walker): Slot {
  const is = (slot: Slot, ...kinds: string[]): boolean => kinds.some((kind) => slot.kin.uses.has(`is ${kind}`));
  const both = (use: string): Slot => {
    walker.use(left, use);
    return walker.use(right, use);
  };
  const result = new Slot();
  // What meets a float in arithmetic may well be one.
  if (/^(Add|Sub|Mult|Div)$/.test(op) && (is(left, "float") || is(right, "float")))
    for (const side of [left, right]) walker.mark(side, "fractional");
  if (op === "Add" || op === "Sub") {
    const [span, other] = is(right, "duration") ? [right, left] : [left, right];
    if (is(span, "duration") && !is(other, "duration")) return result.like(walker.use(other, "moment"));
    if (is(left, "list", "tuple", "set") || is(right, "list", "tuple", "set"))
      return walker.mark(left.unify(right), "reread");
    left.like(both(op === "Add" ? "add" : "subtract"));
    // The gap between two moments is not a moment, and `.days` on it tells what they were.
    if (op === "Sub")
      walker.afterwards(() =>
        isSpan(result) || is(left, "date", "datetime") ? walker.use(left, "moment") : result.like(left),
      );
    return op === "Sub" ? result : result.like(left);
  }
  if (op === "Mult") {
    const [repeated, count] = is(right, "text", "bytes", "list", "tuple") ? [right, left] : [left, right];
    if (is(repeated, "text", "bytes", "list", "tuple")) {
      walker.use(count, "whole");
      return repeated;
    }
    walker.afterwards(() => (is(left, "text") || is(right, "text") ? undefined : both("number")));
    if (is(left, "decimal") || is(right, "decimal")) return result.like(left.like(right));
    return walker.use(result, "number");
  }
  if (op === "Div" && (is(left, "path") || is(right, "text"))) return result.like(walker.use(left, "is path"));
  if (op === "Mod" && is(left, "text", "bytes")) return result.like(left);
  if (/^Bit(And|Or|Xor)$/.test(op)) return left.unify(both("bits"));
  const use = op === "Div" || op === "Pow" ? "number" : "whole";
  both(use);
  return walker.use(result, use);
}

export function compare({ left: first, ops = [], comparators = [] }: Py, walker: Walker): Slot {
  let [leftNode, left] = [first, walker.evaluate(first)];
  ops.forEach((op, index) => {
    const rightNode = comparators[index];
    const right = walker.evaluate(rightNode);
    if (literalValue(rightNode)?.kind === "none") walker.testsForNone(leftNode, left);
    else if (op === "In" || op === "NotIn") membership(leftNode, left, right, walker);
    else if (leftNode?.func?.id === "type") walker.testsType(leftNode.args?.[0], rightNode);
    else if (op.startsWith("Is"))
      walker.mark(left, literalValue(rightNode)?.kind === "bool" ? "maybe bool" : "compared");
    else {
      left.like(right);
      if (!op.endsWith("Eq")) walker.use(left, "ordered");
      if (left.marked("class ").length || right.marked("class ").length) left.unify(right);
    }
    [leftNode, left] = [rightNode, right];
  });
  return walker.use(new Slot(), "is bool");
}

function membership(soughtNode: Py | undefined, sought: Slot, within: Slot, walker: Walker): void {
  walker.mark(walker.use(within, "contains"), "reread");
  const text = textOf(soughtNode);
  if (text !== undefined) {
    within.kin.fragments.add(text);
    if (!/^\w+$/.test(text)) walker.use(within, "contains text");
    walker.mark(within, `lacks ${text}`);
  }
  if (within.kin.uses.has("is text") && text === undefined) {
    walker.use(sought, "textual");
    for (const { atom } of within.kin.constants.values()) {
      for (const character of String(atom).slice(0, 12)) sought.holds({ kind: "text", atom: character });
    }
  } else {
    within.part("member").unify(sought);
    walker.afterwards(
      () => (within.kin.uses.has("is set") || within.kin.uses.has("is map")) && walker.usesAsKey(sought),
    );
    if (within.kin.uses.has("is tuple") || within.kin.uses.has("is list") || within.kin.uses.has("is set"))
      sought.like(within.part("item"));
  }
}

function percentFormat(template: string, valuesNode: Py | undefined, walker: Walker): Slot {
  const values = (valuesNode?.type === "Tuple" ? (valuesNode.elts ?? []) : [valuesNode]).map((node) =>
    walker.evaluate(node),
  );
  const letters = [...template.matchAll(PLACEHOLDER)].map((match) => match[1] ?? "").filter((letter) => letter !== "%");
  if (letters.length === values.length && !template.includes("%(")) {
    values.forEach((value, index) => {
      const letter = letters[index] ?? "";
      if ("feg".includes(letter)) walker.mark(walker.use(value, "fraction"), "fractional");
      else if ("dixX".includes(letter)) walker.use(value, "number");
    });
  }
  return walker.use(new Slot(), "is text");
}

function isSpan(slot: Slot): boolean {
  return ["reads days", "reads seconds", "calls total_seconds", "is duration"].some((use) => slot.kin.uses.has(use));
}
