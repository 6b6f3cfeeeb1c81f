import { oneOf } from "../../probing/forms.ts";
import type { Form } from "../../probing/inputs.ts";

const SOURCES: Record<string, string[]> = {
  RegExp: ["/\\w+/", "/(\\d+)/g", "/a/i", "/[a-z]/g"],
  symbol: ['Symbol("a")', "Symbol.iterator"],
  Error: ['new Error("failed")', 'new TypeError("failed")', 'new RangeError("")'],
  TypeError: ['new TypeError("failed")'],
  RangeError: ['new RangeError("failed")'],
  SyntaxError: ['new SyntaxError("failed")'],
  URL: ['new URL("https://example.com/a/b?x=1&x=2#top")', 'new URL("http://example.org:8080")'],
  URLSearchParams: ['new URLSearchParams("a=1&b=x+y&a=2")', "new URLSearchParams()"],
  AbortSignal: ["new AbortController().signal", "AbortSignal.abort()"],
  Promise: ["Promise.resolve(1)", 'Promise.resolve("a")'],
  WeakMap: ["new WeakMap()"],
  WeakSet: ["new WeakSet()"],
};

/** The forms of the language's own types that have no counterpart in the search. */
export function builtinForms(type: string): Form[] | undefined {
  if (Object.hasOwn(SOURCES, type)) return [oneOf(SOURCES[type] ?? [])];
  if (type === "bigint") return [{ kind: "int", flavour: "bigint", weight: 1 }];
  return /^(Buffer|ArrayBuffer|DataView|Uint8Array)$/.test(type)
    ? [{ kind: "bytes", flavour: type, weight: 1 }]
    : undefined;
}

export function isTypedArray(type: string): boolean {
  return /^(Float|Int|Uint)\d+(Clamped)?Array$/.test(type);
}
