import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { comments, imports, measure, placeholders, undefinedNames } from "../../src/languages/questions.ts";
import { def, python } from "../rewrite/expectations.ts";

describe("measure", () => {
  it.each([
    ["if a:\n    pass\nelif b:\n    pass\nelse:\n    pass", 3],
    ["if a:\n    pass\nelse:\n    if b:\n        pass", 4],
    ["for x in xs:\n    while a and b and x or x:\n        pass\nelse:\n    pass", 6],
    ["try:\n    pass\nexcept E:\n    g(1 if a else 2)", 3],
    ["return [x for x in xs if x if a]", 3],
    ["def g():\n    return lambda: 1 if a else 2", 3],
    ["match a:\n    case 1 if b:\n        if b:\n            pass", 3],
    ['return f"{a or b}"', 1],
  ])("scores %j", (body, score) => expect(measure("a.py", def(body)).complexity).toBe(score));

  it("counts repeated lines, whatever their layout", () => {
    const first = def("a(1)\nb(2)\nif a:\n    b(' ')").replace("def f", "def g");
    expect(measure("a.py", first + def("a( 1 )  # note\nb(2)\nif a:\n    b(' ')"))).toMatchObject({
      lines: 10,
      duplicatedLines: 8,
    });
    expect(measure("a.py", first + def("a(1)\nb(2)\nif a:\n    b('')")).duplicatedLines).toBe(0);
  });
});

it.each([
  ["class C:\n    n = 1\n    def m(self): return n", ["n"]],
  ["class C:\n    n = [1]\n    m = [x for x in n]\n    k = [n for x in m]", ["n"]],
  ["[x for x in ()]\nx", ["x"]],
  ["[y := x for x in ()]\ny", []],
  ["def f():\n    global g\n    g = 1\ng", []],
  ["def f():\n    n = 1\n    def g():\n        nonlocal n\n        n += 1\n        return n\nn", ["n"]],
  ["def f(a, /, b=a, *c, d, **e): return a, b, c, d, e", ["a"]],
  ["import a.b, c as d\na, b, c, d", ["b", "c"]],
  ["try: pass\nexcept OSError as e: e\nwith (open(1) as f, f as (g, *h)): g, h", []],
  ["match 1:\n    case P(a, k=[b, *c]) | {Q.k: d, **e} as g: a, b, c, d, e, g, k", ["P", "Q", "k"]],
  ["print(f'{a!r:{w}}', key=len.attribute)", ["a", "w"]],
  ["def f[T](x: T) -> T: pass\ntype A[U] = list[U]\nA", []],
  ["class C[T: Bound]: pass", ["Bound"]],
  ["type(x).field = 1", ["x"]],
  ["from os import *\nanything", []],
])("finds the undefined names of %j", (text, names) => {
  expect(undefinedNames("a.py", text).map(({ name }) => name)).toEqual(names);
});

it("lists comments, and not a # in a string", () => {
  expect(comments("a.py", "x = '😀 # no'  # 是\r\n# two\r\n")).toEqual([
    { text: "# 是", line: 1 },
    { text: "# two", line: 2 },
  ]);
});

it("lists imports at any depth", () => {
  expect(imports("a.py", "import a.b as c\ndef f():\n    from ..d import e as g, h\n")).toEqual([
    { module: "a.b", level: 0, names: [], line: 1 },
    { module: "d", level: 2, names: ["e", "h"], line: 3 },
  ]);
});

it("finds placeholders", () => {
  const text = python`
    class C:
        @property
        def a(self):
            """Doc."""
            raise NotImplementedError()
        def b(self):
            go()
            # ... rest of the code unchanged
    def c(): ...
    def d():
        return 1  # one
  `;
  expect(placeholders("a.py", text)).toEqual([
    { scope: "C.a", line: 3 },
    { scope: "C.b", line: 6 },
    { scope: "c", line: 9 },
  ]);
});

it("answers for damaged code without throwing", () => {
  const whole = python`
    from .a import b as c
    @d(1)
    async def f[T](a, b: int = 1, *c, **d) -> T:
        x: int = [y async for y in a if (z := y.k)]; x += 1
        with a as (p, q), b: del p[1:2]
        try: print(f"{a!r:{b}}", k=lambda v=1: v if a else not b)
        except* E as e: raise X from e
        match a:
            case P(k=[1, *r]) | {"a": s} as t if a < b or c: return
        for i in a:
            if i: pass
            elif a: yield
    class C(B): type A[U] = list[U]
  `;
  const place = fc.nat(whole.length);
  const damage = fc.tuple(place, fc.nat(12), fc.constantFrom("", "", "(", ")", ":", "\n", " = ", '"', ".", " if "));
  for (const [at, length, text] of fc.sample(damage, { seed: 3, numRuns: 400 })) {
    const damaged = whole.slice(0, at) + text + whole.slice(at + length);
    expect(
      () => [measure, undefinedNames, imports, placeholders].map((ask) => ask("a.py", damaged)),
      damaged,
    ).not.toThrow();
  }
});
