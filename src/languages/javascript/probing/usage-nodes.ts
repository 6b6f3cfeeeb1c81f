import type { Py } from "../../probing/usage/tree.ts";

export function named(id: string): Py {
  const [first = "", ...rest] = id.split(".");
  return rest.reduce(attribute, { type: "Name", id: first, ctx: "Load" } as Py);
}

export function attribute(value: Py, attr: string): Py {
  return { type: "Attribute", value, attr, ctx: "Load" };
}

/** A property of the program's own. The `$` keeps `name` or `count` from being taken for a built-in method. */
export function property(value: Py, name: string): Py {
  return attribute(value, `$${name}`);
}

export function call(func: Py, args: Py[]): Py {
  return { type: "Call", func, args, keywords: [] };
}

export function method(on: Py, name: string, args: Py[] = []): Py {
  return call(attribute(on, name), args);
}

export function constant(value: unknown): Py {
  if (typeof value === "string") return { type: "Constant", kind: "str", literal: value };
  if (typeof value === "boolean") return { type: "Constant", kind: "bool", literal: value };
  if (typeof value !== "number") return { type: "Constant", kind: "NoneType" };
  return { type: "Constant", kind: Number.isInteger(value) ? "int" : "float", literal: value };
}

export function assign(target: Py, value: Py): Py {
  return { type: "Assign", targets: [{ ...target, ctx: "Store" }], value };
}

export function isNothing(value: Py): Py {
  return { type: "Compare", left: value, ops: ["Is"], comparators: [constant(undefined)] };
}

/** Asks whether `value` has `key`, so a caller may leave that out. */
export function presence(value: Py, key: Py): Py {
  const found =
    key.kind === "str"
      ? isNothing(property(value, String(key.literal)))
      : { type: "Subscript", ctx: "Load", value, slice: key };
  return { type: "Unknown", values: [found, attribute(value, "__asked")] };
}

/** `value`, which may be missing, or else `fallback`. */
export function orElse(value: Py, fallback: Py): Py {
  return { type: "IfExp", test: isNothing(value), left: fallback, right: value };
}
