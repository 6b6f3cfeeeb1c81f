import { Slot } from "../slots.ts";
import { type CallSite, libraryCall } from "./library.ts";
import { largeInteger, literalValue } from "./literals.ts";
import { methodCall } from "./methods.ts";
import { combine, compare } from "./operators.ts";
import { childrenOf, dottedName, type Py, textOf } from "./tree.ts";
import { guessFromName, isBuiltinAttribute } from "./uses.ts";
import type { Walker } from "./walker.ts";

const COLLECTIONS: Record<string, string> = {
  List: "list",
  Set: "set",
  Tuple: "tuple",
  ListComp: "list",
  SetComp: "set",
  GeneratorExp: "list",
};

/** Notes what an expression asks of its parts, and gives the slot of its value. */
export function evaluate(node: Py | null | undefined, walker: Walker): Slot {
  if (!node) return new Slot();
  const of = (inner: Py | null | undefined): Slot => evaluate(inner, walker);
  const literal = node.type === "Constant" || node.type === "UnaryOp" ? literalValue(node) : undefined;
  if (literal)
    return literal.kind === "none" ? new Slot() : walker.use(new Slot().holds(literal), `is ${literal.kind}`);
  const large = largeInteger(node);
  if (large)
    return [-1n, 0n, 1n].reduce(
      (slot, step) => slot.holds({ kind: "code", atom: String(BigInt(large) + step) }),
      walker.use(new Slot(), "is int"),
    );
  switch (node.type) {
    case "Name": {
      // In either version, a handler of TypeError is there for values that its `try` cannot take.
      const slot = walker.read(node.id ?? "");
      return walker.isGuarded("TypeError") ? slot.mark("type guarded") : slot;
    }
    case "Attribute":
      return attribute(of(node.value), node.attr ?? "", "reads", walker);
    case "Subscript":
      return subscript(node, walker);
    case "Call":
      return call(node, walker);
    case "BinOp":
      return combine(node.op ?? "", node.left, node.right, walker);
    case "Compare":
      return compare(node, walker);
    case "UnaryOp":
      if (node.op !== "Not") return new Slot().like(walker.use(of(node.operand), "number"));
      walker.test(node.operand);
      return walker.use(new Slot(), "is bool");
    case "BoolOp": {
      const sides = (node.values ?? []).map((side) => walker.test(side));
      // `tags or []`, but not `tags or count > 0`
      const isFallback = node.op === "Or" && !sides.some((side) => side.kin.uses.has("is bool"));
      return isFallback ? sides.reduce((all, side) => all.unify(side)) : new Slot();
    }
    case "IfExp":
      walker.test(node.test);
      return of(node.left).unify(of(node.right));
    case "List":
    case "Set":
    case "Tuple":
      return display(node, walker);
    case "Dict":
      return dictionary(node, walker);
    case "ListComp":
    case "SetComp":
    case "GeneratorExp":
    case "DictComp":
      return comprehension(node, walker);
    case "JoinedStr":
      for (const part of node.values ?? []) formatted(part, walker);
      return walker.use(new Slot(), "is text");
    case "Lambda":
      return walker.define(node);
    case "NamedExpr":
      return walker.assign(node.target, of(node.value));
    case "Await":
      return walker.mark(of(node.value), "awaited");
    case "Starred":
      return walker.itemOf(of(node.value));
    case "Yield":
    case "YieldFrom":
      walker.yields(node.type === "Yield" ? of(node.value) : walker.itemOf(of(node.value)));
      return new Slot();
    default:
      for (const child of childrenOf(node)) of(child);
      return new Slot();
  }
}

function attribute(on: Slot, name: string, verb: string, walker: Walker): Slot {
  if (!on.marked("class ").length) walker.use(on, `${verb} ${name}`);
  return verb === "reads" ? named(on.part(`.${name}`), name) : on.part(`.${name}`);
}

export function named(slot: Slot, name: string): Slot {
  const guess = guessFromName(name);
  slot.mark(`name ${name}`);
  return guess ? slot.use(`named ${guess}`, 0.8) : slot;
}

export function subscript(node: Py, walker: Walker): Slot {
  const on = walker.mark(evaluate(node.value, walker), "reread");
  walker.mark(on, "indexed");
  const index = node.slice ?? node;
  if (node.ctx !== "Load") walker.use(on, "store");
  if (index.type === "Slice") {
    for (const bound of childrenOf(index)) walker.use(evaluate(bound, walker), "whole");
    return walker.use(on, "slice");
  }
  const { kind, atom } = literalValue(index) ?? {};
  if (kind === "int")
    return Number(atom) < 0 ? walker.itemOf(walker.use(on, "sized")) : walker.use(on, "position").part(`#${atom}`);
  if (kind === "text") {
    const field = named(walker.use(on, "field").part(`[${atom}]`), String(atom));
    if (node.ctx !== "Store") walker.mark(on, `${walker.isGuarded("KeyError") ? "lacks" : "has"} ${atom}`);
    return field;
  }
  walker
    .use(on, "index")
    .part("key")
    .unify(walker.usesAsKey(evaluate(index, walker)));
  return on.part("value");
}

function call(node: Py, walker: Walker): Slot {
  const { func, args = [], keywords = [] } = node;
  const name = walker.libraryName(func);
  if (name === "isinstance") return walker.testsType(args[0], args[1]);
  const site: CallSite = {
    args: args.map((arg) => evaluate(arg, walker)),
    texts: args.map(textOf),
    keywords: new Map(keywords.map(({ arg, value }) => [arg ?? "**", evaluate(value, walker)])),
  };
  const [first = new Slot()] = site.args;
  if (name === "super") return walker.self ?? new Slot();
  if ((name === "getattr" || name === "hasattr") && site.texts[1]) {
    const member = first.part(`.${site.texts[1]}`);
    if (name === "hasattr" || site.args[2]) walker.mark(first, `perhaps ${site.texts[1]}`);
    return name === "hasattr" ? walker.use(new Slot(), "is bool") : member.unify(site.args[2]);
  }
  if (name && /(item|attr)getter$/.test(name)) return getter(name, args[0], walker);
  if (name) return libraryCall(name, site, walker) ?? escapes(site, walker);
  if (func?.type !== "Attribute") return apply(walker.use(evaluate(func, walker), "call"), site, node, walker);
  const on = walker.mark(evaluate(func.value, walker), "reread");
  const method = attribute(on, func.attr ?? "", "calls", walker).use("call");
  // Built-in methods of these names take no keywords, so it is somebody's own object.
  if (/^(get|items|keys|values|append|add|pop|write|read)$/.test(func.attr ?? "") && keywords.length > 0)
    walker.use(on, "is object");
  const isOwn = on.marked("class ").length > 0;
  if (func.attr === "get" && site.texts[0] && !isOwn)
    walker.mark(named(on.part(`[${site.texts[0]}]`), site.texts[0]), "optional");
  if (/^(get|setdefault|pop)$/.test(func.attr ?? "") && site.texts[0])
    walker.mark(on, `${func.attr === "pop" && args.length === 1 ? "has" : "lacks"} ${site.texts[0]}`);
  const builtin = isOwn ? undefined : methodCall(on, func.attr ?? "", site, walker);
  if (!builtin)
    return isOwn || !isBuiltinAttribute(func.attr ?? "") ? apply(method, site, node, walker) : method.part("()");
  if (site.texts[0] === undefined && !method.parts.has("()")) method.parts.set("()", builtin);
  return builtin;
}

function apply(callee: Slot, { args, keywords }: CallSite, node: Py, walker: Walker): Slot {
  // `Base.method(self, x)` passes the receiver by hand.
  const skipped = node.args?.[0]?.id === "self" && /^_?[A-Z]\w*\.\w+$/.test(dottedName(node.func) ?? "") ? 1 : 0;
  const starred = node.args?.findIndex((arg) => arg.type === "Starred") ?? -1;
  const given = [...args.slice(skipped, starred < 0 ? undefined : starred).entries(), ...keywords].filter(
    ([label]) => label !== "**",
  );
  const isKnown = callee.marks.has("defined here") && !walker.isInside(callee);
  for (const [label, argument] of given) {
    const parameter = callee.part(`(${label})`);
    if (isKnown) walker.calls.push({ argument, parameter });
    else parameter.unify(argument);
  }
  const returned = callee.part("()");
  if (!isKnown || returned.marked("class ").length > 0) return returned;
  const result = new Slot();
  walker.returns.push({ returned, result });
  return result;
}

/** Code that cannot be seen may do anything with them. */
function escapes({ args, keywords }: CallSite, walker: Walker): Slot {
  for (const arg of [...args, ...keywords.values()]) walker.mark(arg, "reread");
  return new Slot();
}

function getter(name: string, key: Py | undefined, walker: Walker): Slot {
  const made = new Slot();
  const { kind, atom } = literalValue(key) ?? {};
  const from = made.part("(0)");
  if (name.endsWith("attrgetter")) made.part("()").unify(attribute(from, String(atom), "reads", walker));
  else if (kind === "int") made.part("()").unify(walker.use(from, "position").part(`#${atom}`));
  else if (kind === "text")
    made.part("()").unify(walker.mark(walker.use(from, "field"), `has ${atom}`).part(`[${atom}]`));
  return made;
}

function display(node: Py, walker: Walker): Slot {
  const made = walker.use(new Slot(), `is ${COLLECTIONS[node.type]}`);
  const elements = node.elts ?? [];
  const isUniform = elements.every(
    (element) => element.type === elements[0]?.type && element.kind === elements[0]?.kind,
  );
  const isTable = isUniform && /^(Constant|Tuple|Attribute)$/.test(elements[0]?.type ?? "");
  elements.forEach((element, index) => {
    const slot = evaluate(element, walker);
    if (node.type !== "Tuple" || element.type === "Starred") made.part("item").unify(slot);
    else {
      made.part(`#${index}`).unify(slot);
      if (isTable) made.part("item").unify(slot);
    }
  });
  return made;
}

function dictionary({ keys = [], values = [], attributePrefix }: Py, walker: Walker): Slot {
  const made = walker.use(new Slot(), "is map");
  if (attributePrefix && (keys.length === 0 || keys.lastIndexOf(null) > 0)) walker.mark(made, "may be empty");
  const isTable =
    values.length > 1 &&
    values.every((value) => value.type === values[0]?.type && value.kind === values[0]?.kind && value.type !== "Name");
  for (const [index, key] of keys.entries()) {
    const value = evaluate(values[index], walker);
    const text = textOf(key);
    if (!key) made.unify(value);
    else if (text === undefined || isTable) {
      made.part("key").unify(walker.usesAsKey(evaluate(key, walker)));
      made.part("value").unify(value);
    }
    if (text !== undefined && keys.length <= 30) made.part(`[${text}]`).unify(value);
    if (text !== undefined && attributePrefix && !isTable) made.part(`.${attributePrefix}${text}`).unify(value);
  }
  return made;
}

function comprehension(node: Py, walker: Walker): Slot {
  return walker.inScope(() => {
    for (const clause of node.generators ?? []) {
      walker.iterate(clause);
      for (const condition of clause.ifs ?? []) walker.test(condition);
    }
    const made = walker.use(new Slot(), `is ${COLLECTIONS[node.type] ?? "map"}`);
    if (node.elt) made.part("item").unify(evaluate(node.elt, walker));
    else {
      made.part("key").unify(walker.usesAsKey(evaluate(node.key, walker)));
      made.part("value").unify(evaluate(node.value, walker));
    }
    if (node.type === "SetComp") walker.usesAsKey(made.part("item"));
    return made;
  });
}

function formatted(part: Py, walker: Walker): void {
  if (part.type !== "FormattedValue") return;
  const slot = evaluate(part.value, walker);
  const spec = (part.format_spec?.values ?? []).map((piece) => textOf(piece) ?? "").join("");
  for (const width of part.format_spec?.values ?? [])
    if (width.value) walker.use(evaluate(width.value, walker), "whole");
  if (/%[a-zA-Z]/.test(spec)) walker.use(slot, "moment");
  else if (/[feg%]$/.test(spec)) walker.mark(walker.use(slot, "fraction"), "fractional");
  else if (/[dxXb]$/.test(spec)) walker.use(slot, "whole");
  else if (spec.endsWith(",")) walker.use(slot, "number");
}
