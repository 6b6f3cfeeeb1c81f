import { expect, it } from "vitest";
import { possibleFaults } from "../../src/judge/strength/faults.ts";
import { languageOf } from "../../src/languages/syntax-of.ts";

function faulty(text: string, file = "a.py") {
  const language = languageOf(file);
  return possibleFaults(language.parse(text), language.name).map(
    ({ start, end, text: now }) => text.slice(0, start) + now + text.slice(end),
  );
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

it.each([
  ["x = a === b && !c;", ["x = a === b || !c;", "x = a !== b && !c;", "x = a === b && (c);"]],
  ["x %= a ?? (b in c);", ["x %= a || (b in c);"]],
  ["const x: L<1> = [true, `a`];", ["const x: L<1> = [false, `a`];", "const x: L<1> = [true, `Xa`];"]],
  ["while (a) log(b);", ["while (!(a)) log(b);", "while (a) ;"]],
  ["for (;;) x += a;", ["for (;;) x -= a;"]],
  ['"use strict"; import a from "a"; const b = require("b");', []],
])("seeds faults into the TypeScript %s", (text, expected) => {
  expect(faulty(text, "a.ts")).toEqual(expected);
});
