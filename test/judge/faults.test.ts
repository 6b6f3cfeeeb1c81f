import { expect, it } from "vitest";
import { possibleFaults } from "../../src/judge/strength/faults.ts";
import { parse } from "../../src/languages/python/syntax/parse.ts";

function faulty(text: string) {
  return possibleFaults(parse(text)).map(({ start, end, text: now }) => text.slice(0, start) + now + text.slice(end));
}

it.each([
  ["x = a + b", ["x = a - b"]],
  ["x += a", ["x -= a"]],
  ["x = a < b is not c", ["x = a <= b is not c", "x = a < b is c"]],
  ["x = a and not b", ["x = a or not b", "x = a and (b)"]],
  ["x = 9, 0.5, True", ["x = 10, 0.5, True", "x = 9, 1.5, True", "x = 9, 0.5, False"]],
  ["x = r'a'", ["x = r'Xa'"]],
  ["while a: log(b)", ["while not (a): log(b)", "while a: pass"]],
  ["def f(a: L[1] = 2) -> L[3]:\n  'Doc.'", ["def f(a: L[1] = 3) -> L[3]:\n  'Doc.'"]],
])("seeds faults into %s", (text, expected) => {
  expect(faulty(text)).toEqual(expected);
});
