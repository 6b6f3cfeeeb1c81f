import type { Hint } from "../../probing/usage/survey.ts";
import { builtinForms, isTypedArray } from "./builtins.ts";

export const ANY: Hint = { name: "Any" };
const GENERICS: Record<string, string> = {
  Array: "list",
  ReadonlyArray: "list",
  Iterable: "Iterable",
  Record: "dict",
  Object: "dict",
  Map: "Map",
  ReadonlyMap: "Map",
  Set: "set",
  ReadonlySet: "set",
  Promise: "Awaitable",
  Date: "datetime",
  ArrayLike: "list",
  Iterator: "Iterator",
  IterableIterator: "Iterator",
  Generator: "Iterator",
  AsyncIterable: "AsyncIterable",
  AsyncIterator: "AsyncIterable",
  AsyncIterableIterator: "AsyncIterable",
  AsyncGenerator: "AsyncIterable",
  PromiseLike: "Awaitable",
  Function: "Callable",
};

/** What one of TypeScript's own generic types makes of its arguments. */
export function builtin(name: string, first: Hint, second: Hint): Hint {
  const fields = Object.entries(first.fields ?? {});
  if (name === "Readonly") return first;
  if (name === "Awaited") return first.name === "Awaitable" ? (first.args?.[0] ?? ANY) : first;
  if (name === "NonNullable") return union(optionsOf(first).filter((option) => !isNothing(option)));
  if (name === "Exclude" || name === "Extract")
    return union(
      optionsOf(first).filter(
        (option) => optionsOf(second).some((other) => fits(option, other)) === (name === "Extract"),
      ),
    );
  if (/^(Upper|Lower)case$|^Capitalize$/.test(name)) return { name: "str" };
  if (!first.fields && (name === "Pick" || name === "Omit"))
    return first.name === "Union" ? union(optionsOf(first).map((option) => builtin(name, option, second))) : ANY;
  if (name === "Partial" || name === "Required")
    return first.fields
      ? {
          ...first,
          fields: Object.fromEntries(fields.map(([key, hint]) => [key, { ...hint, optional: name === "Partial" }])),
        }
      : first;
  if (name === "Pick" || name === "Omit")
    return {
      ...first,
      fields: Object.fromEntries(fields.filter(([key]) => keysIn(second).includes(key) === (name === "Pick"))),
    };
  if (name === "Record" && first.values)
    return { name: "Protocol", fields: Object.fromEntries(keysIn(first).map((key) => [key, second])) };
  if (name !== "Promise" && (builtinForms(name) || isTypedArray(name))) return { name };
  return Object.hasOwn(GENERICS, name)
    ? { name: GENERICS[name] ?? "", args: name === "Object" && second === ANY ? [] : [first, second] }
    : ANY;
}

export function keysIn({ values = [] }: Hint): string[] {
  return values.filter((value) => /^["\d]/.test(value) && !value.endsWith("n")).map((value) => `$${JSON.parse(value)}`);
}

/** A brand, as in `string & { __brand: "id" }`, is not there at run time. */
export function intersection(one: Hint, other: Hint): Hint {
  if (one.name === "Union") return union((one.args ?? []).map((option) => intersection(option, other)));
  if (other.name === "Union") return intersection(other, one);
  if (one.fields && other.fields) return { name: "Protocol", fields: { ...one.fields, ...other.fields } };
  return one === ANY || (one.fields && other !== ANY) ? other : one;
}

export function union(options: Hint[]): Hint {
  if (options.length === 0 || options.includes(ANY)) return ANY;
  const literals = options.filter((option) => option.values && !isNothing(option));
  const merged = [
    ...(literals.length > 0 ? [{ name: "Literal", values: literals.flatMap(({ values = [] }) => values) }] : []),
    ...options.filter((option) => !literals.includes(option)),
  ];
  return merged.length === 1 ? (merged[0] as Hint) : { name: "Union", args: merged };
}

function isNothing({ values }: Hint): boolean {
  return /^(null|undefined)$/.test(values?.join() ?? "");
}

function optionsOf(hint: Hint): Hint[] {
  if (hint.name === "Union") return (hint.args ?? []).flatMap(optionsOf);
  return hint.values?.map((value) => ({ name: "Literal", values: [value] })) ?? [hint];
}

function fits(option: Hint, wanted: Hint): boolean {
  if (option.values && wanted.values) return option.values.every((value) => wanted.values?.includes(value));
  return (
    option.name === wanted.name &&
    Object.entries(wanted.fields ?? {}).every(([key, field]) => fits(option.fields?.[key] ?? ANY, field))
  );
}
