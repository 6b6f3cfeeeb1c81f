import { bare, child, descendants, dotted, type Es, keyOf, list } from "./estree.ts";

const TYPES: Record<string, string> = {
  string: "str",
  number: "float",
  boolean: "bool",
  function: "callable",
  object: "dict",
  array: "list",
  date: "datetime",
  bigint: "bigint",
  symbol: "symbol",
};

export interface TypeTest {
  value: Es | undefined;
  /** As the usage tree names it. Absent in a test for `undefined`. */
  type: string | undefined;
  isNegated: boolean;
}

/** The question that an expression asks about a value's type, in any of the ways of asking it. */
export function typeTestOf(wrapped: Es | undefined): TypeTest | undefined {
  const node = bare(wrapped);
  if (node?.operator === "!") {
    const inner = typeTestOf(child(node, "argument"));
    return inner && { ...inner, isNegated: !inner.isNegated };
  }
  const [left, right] = [bare(child(node, "left")), bare(child(node, "right"))];
  if (node?.operator === "instanceof") return { value: left, type: typeNamed(dotted(right) ?? ""), isNegated: false };
  const asked = /(?:^|\.)is(Array|Buffer)$/.exec(
    node?.type === "CallExpression" ? (dotted(child(node, "callee")) ?? "") : "",
  )?.[1];
  if (asked) return { value: list(node, "arguments")[0], type: typeNamed(asked), isNegated: false };
  if (!/^[!=]==?$/.test(node?.operator ?? "")) return undefined;
  const [question, answer] = typeof left?.value === "string" ? [right, left] : [left, right];
  const value = subjectOf(question);
  if (!value || typeof answer?.value !== "string") return undefined;
  const name = answer.value.replace(/^\[object (.*)\]$/, "$1");
  return {
    value,
    type: /^(undefined|null)$/i.test(name) ? undefined : typeNamed(name),
    isNegated: Boolean(node?.operator?.startsWith("!")),
  };
}

/** Lets `type === "string"` be read as the test that it is, after `var type = typeof value`. */
export function noteTypeVariables(program: Es): void {
  for (const block of descendants(program)) {
    for (const declarator of list(block, "body").flatMap((statement) => list(statement, "declarations"))) {
      const [name, subject] = [child(declarator, "id")?.name, subjectOf(child(declarator, "init"))];
      if (name && subject) for (const node of descendants(block)) if (node.name === name) subjects.set(node, subject);
    }
  }
}

const subjects = new WeakMap<Es, Es>();

function subjectOf(node: Es | undefined): Es | undefined {
  if (node?.operator === "typeof") return child(node, "argument");
  const callee = child(node, "callee");
  const isTag =
    keyOf(callee) === "call" && /tostr/i.test(keyOf(child(callee, "object")) ?? child(callee, "object")?.name ?? "");
  return isTag ? list(node, "arguments")[0] : node && subjects.get(node);
}

function typeNamed(name: string): string {
  return Object.hasOwn(TYPES, name.toLowerCase()) ? (TYPES[name.toLowerCase()] ?? name) : name;
}
