import type { Value } from "../../../../src/languages/probing/inputs.ts";

const MOST_ITEMS = 24;
const LONGEST_TEXT = 2000;

/** The keys of a table in which one was looked up. */
export class Keys {
  constructor(readonly table: object) {}
}

/** The other side of a comparison, which may be a pattern to match or a table to be found in. */
export function encodeSought(value: unknown): Value | undefined {
  if (value instanceof RegExp) return { kind: "code", atom: String(value), name: "regexp" };
  if (!(value instanceof Keys)) return encode(value);
  const { table } = value;
  const keys = Array.isArray(table)
    ? table.slice(0, 1000)
    : table instanceof Map || table instanceof Set
      ? [...table.keys()]
      : Object.keys(table);
  const stride = Math.ceil(keys.length / MOST_ITEMS);
  return keys.length > 0 ? encode(keys.filter((_, index) => index % stride === 0)) : undefined;
}

/** A value in the form in which the search holds it, so that an output can be an input. */
export function encode(value: unknown, depth = 0): Value | undefined {
  if (typeof value === "string")
    return value.length <= LONGEST_TEXT && !value.includes("/xiyou-") ? { kind: "text", atom: value } : undefined;
  if (typeof value === "bigint") return encode(Number(value));
  if (typeof value === "boolean") return { kind: "bool", atom: value };
  if (typeof value === "number")
    return Math.abs(value) < 2 ** 53 ? { kind: Number.isInteger(value) ? "int" : "float", atom: value } : undefined;
  if (value === null || value === undefined) return { kind: "none" };
  if (value instanceof Date)
    return Number.isNaN(value.getTime()) ? undefined : { kind: "datetime", atom: value.getTime() / 1000 };
  if (typeof value !== "object" || depth > 5) return undefined;
  const isList = Array.isArray(value);
  if (!isList && Object.getPrototypeOf(value) !== Object.prototype) return undefined;
  const members = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, { enumerable }]) => enumerable);
  if (members.length > MOST_ITEMS) return undefined;
  const items = members.map(([name, member]) => {
    const item = member.get ? undefined : encode(member.value, depth + 1);
    return item && !isList ? { ...item, name } : item;
  });
  return items.every((item) => item !== undefined) ? { kind: isList ? "list" : "stub", items } : undefined;
}
